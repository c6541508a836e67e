// A scope as conditions on the cluster's files. They may let more through, and `filterOf` has the last word.
import { extname } from 'node:path/posix';
import type { Selection } from '../cluster/selection.js';
import { clusterSource } from '../cluster/names.js';
import { ToolError } from '../platform/errors.js';
import { GLOB_SIGN, isNameOf, type Scope, splitScopedPath } from './scope.js';

/** Each takes up to four of the 1,024 clauses that OpenSearch allows a query. */
const MAX_FILTERS = 100;

const anyOf = (should: object[]): object => (should.length > 0 ? { bool: { should } } : { match_none: {} });
const startingWith = (start: string): object[] => (start ? [{ prefix: { path: start } }] : []);
const withExtension = (ending: string): object => ({ term: { extension: extname(`name${ending}`).toLowerCase() } });

function globFilters(glob: string): object[] {
  const folder = glob.slice(0, glob.lastIndexOf('/', glob.search(/[*?{[\\]/)) + 1).replace(/^\.?\//, '');
  const ending = /\*(\.\w+)$/.exec(glob)?.[1];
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
    throw new ToolError('too_large', `A search of ${selection.label} takes at most ${MAX_FILTERS} paths and extensions.`);
  const parts = filePattern
    .split('*')
    .filter(Boolean)
    .map((part) => part.replace(/[?\\]/g, '\\$&'));
  const unwanted = [
    ...otherEndings.filter((ending) => ending.lastIndexOf('.') === 0).map(withExtension),
    ...exclude.flatMap((folder) => startingWith(folder && `${folder}/`)),
  ];
  return [
    ...(paths ? [anyOf(paths.map((path) => pathFilter(path, selection)))] : []),
    ...(endings ? [anyOf(endings.map(withExtension))] : []),
    ...startingWith(prefix),
    ...(parts.length > 0 ? [{ wildcard: { path: { value: `*${parts.join('*')}*`, case_insensitive: true } } }] : []),
    ...(unwanted.length > 0 ? [{ bool: { must_not: unwanted } }] : []),
  ];
}
