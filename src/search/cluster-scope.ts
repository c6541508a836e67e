// A scope as conditions on the cluster's files. They may let more through, and `filterOf` has the last word.
import { extname } from 'node:path/posix';
import { MAX_PREFIX_CHARS, startingWith } from '../cluster/file-records.js';
import type { Selection } from '../cluster/selection.js';
import { clusterSource } from '../cluster/names.js';
import { ToolError } from '../platform/errors.js';
import { GLOB_SIGN, isNameOf, type Scope, splitScopedPath } from './scope.js';

/** Each takes up to four of the 1,024 clauses that OpenSearch allows a query. */
const MAX_FILTERS = 100;

const MAX_PART_CHARS = 40;

const anyOf = (should: object[]): object => (should.length > 0 ? { bool: { should } } : { match_none: {} });
const withExtension = (ending: string): object => ({ term: { extension: extname(`name${ending}`).toLowerCase() } });

function globFilters(glob: string): object[] {
  const folder = glob.slice(0, glob.lastIndexOf('/', glob.search(/[*?{[\\]/)) + 1).replace(/^\.?\//, '');
  const ending = /\*(\.\w{1,20})$/.exec(glob)?.[1];
  // A glob that fits a folder takes all below it, whatever their extensions.
  const inFolder = { wildcard: { path: `*${ending}/*` } };
  return glob.startsWith('!')
    ? []
    : [...startingWith(folder), ...(ending ? [anyOf([withExtension(ending), inFolder])] : [])];
}

function pathFilter(text: string, { repositories }: Selection): object {
  const { source, start } = splitScopedPath(text);
  const named = repositories.filter(
    ({ name, current }) => source && isNameOf(source, clusterSource(name, current.sha)),
  );
  const inSource = source ? [{ terms: { repository: named.map(({ id }) => id) } }] : [];
  return { bool: { filter: [...inSource, ...(GLOB_SIGN.test(start) ? globFilters(start) : startingWith(start))] } };
}

export function scopeFilters(scope: Scope, selection: Selection): object[] {
  const { paths, endings, otherEndings = [], prefix = '', filePattern = '', exclude = [] } = scope;
  if ((paths?.length ?? 0) + (endings?.length ?? 0) + exclude.length > MAX_FILTERS)
    throw new ToolError(
      'too_large',
      `A search of ${selection.label} takes at most ${MAX_FILTERS} paths and extensions.`,
    );
  // One part only, since the cluster may take minutes over a pattern of many.
  const [part] = filePattern.split('*').sort((a, b) => b.length - a.length);
  const wildcard = `*${part!.slice(0, MAX_PART_CHARS).replace(/[?\\]/g, '\\$&')}*`;
  const unwanted = [
    ...otherEndings.filter((ending) => ending.lastIndexOf('.') === 0).map(withExtension),
    ...exclude.flatMap((folder) => (folder && folder.length < MAX_PREFIX_CHARS ? startingWith(`${folder}/`) : [])),
  ];
  return [
    ...(paths ? [anyOf(paths.map((path) => pathFilter(path, selection)))] : []),
    ...(endings ? [anyOf(endings.map(withExtension))] : []),
    ...startingWith(prefix),
    ...(part ? [{ wildcard: { path: { value: wildcard, case_insensitive: true } } }] : []),
    ...(unwanted.length > 0 ? [{ bool: { must_not: unwanted } }] : []),
  ];
}
