// The files and types that the rest of the code leans on.
import type { Definition } from '../../graph/model/source-file.js';
import type { Snapshot } from '../../model/snapshot.js';
import { groupBy } from '../../platform/collections.js';
import { bestOf } from '../../search/best-of.js';
import { qualifiedName } from '../../syntax/facts.js';
import { summaryOfFile } from '../../syntax/summary.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';
import type { CodeFile, Subject } from './census.js';
import type { Links } from './links.js';
import type { RepositoryMap } from './repository-map.js';
import { Tally } from './tally.js';

/** Past these, a file that only one other uses is not central. */
const MIN_FILES = 6;
const MAX_FILES = 60;
const TYPES_PER_FILE = 3;

type CentralCode = Pick<RepositoryMap, 'centralFiles' | 'centralTypes'>;

/** Much used and of some substance: a one-line alias or error class explains little. */
export function rankTypes({ typeUsers }: Links): Definition[] {
  const scores = new Tally<Definition>();
  for (const [type, users] of typeUsers) scores.add(type, users * Math.log2(2 + type.endLine - type.line));
  return scores.ranked();
}

/** A file that only hands on names, or holds helpers that need nothing else, is used by all and teaches little. */
function rankFiles(sources: CodeFile[], importers: Tally<CodeFile>, { uses }: Links): CodeFile[] {
  const scored = sources.flatMap((file) => {
    const reach = Math.log2(2 + (uses.get(file)?.size ?? 0));
    const score = (importers.of(file) + 0.5) * Math.sqrt(file.indexed.symbols) * reach;
    return score > 0 ? { file, score } : [];
  });
  const best = (some: typeof scored, count: number): CodeFile[] =>
    bestOf(some, count, (a, b) => a.score > b.score).map(({ file }) => file);
  const shared = scored.filter(({ file }) => importers.of(file) > 1);
  return [...new Set([...best(scored, MIN_FILES), ...best(shared, MAX_FILES)])].slice(0, MAX_FILES);
}

/** From the version of the file that the map began with, since the index may have moved on. */
function describeType(
  type: Definition,
  users: number,
  { indexed }: CodeFile,
  index: Snapshot,
  root: Root,
): CentralCode['centralTypes'] {
  const { path, line, index: at } = type;
  const symbols = index.facts(indexed)?.symbols ?? [];
  if (!symbols[at]) return [];
  const name = qualifiedName(symbols, at);
  return [{ name, kind: symbols[at].kind, path, line, identifier: formatIdentifier(root, path, name), users }];
}

export async function centralCodeOf(
  sources: CodeFile[],
  links: Links,
  { index, pace }: Subject,
  root: Root,
): Promise<CentralCode> {
  const importers = new Tally<CodeFile>();
  for (const used of links.uses.values()) for (const file of used) importers.add(file);
  const files = await pace.step(() => rankFiles(sources, importers, links));
  const typesIn = groupBy(rankTypes(links), ({ path }) => path);
  return {
    centralFiles: await pace.map(files, (file) => ({
      path: file.path,
      importers: importers.of(file),
      summary: summaryOfFile(file.path, index.text(file.indexed) ?? '', index.facts(file.indexed)?.symbols),
    })),
    centralTypes: files.flatMap((file) =>
      (typesIn.get(file.path) ?? [])
        .slice(0, TYPES_PER_FILE)
        .flatMap((type) => describeType(type, links.typeUsers.of(type), file, index, root)),
    ),
  };
}
