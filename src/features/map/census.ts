// Sorts a folder's files into source, tests and manifests.
import { foldersUp } from '../../graph/model/project.js';
import type { FileRef } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { remembered } from '../../platform/collections.js';
import { isType } from '../../syntax/facts.js';
import type { FileRole } from '../../files/roles.js';
import type { Pace } from '../../platform/pace.js';
import { childPath, isUnder, parentPath } from '../../files/paths.js';
import { isParsedLanguage } from '../versions/parser.js';
import { byPrecedence, type FoundManifest, manifestAt, manifestKindOf } from '../../manifests/all.js';
import { roleWithin } from './roles.js';

export interface CodeFile {
  path: string;
  language: string;
  indexed: FileRef;
  lines: number;
  /** The names of its classes, structs and the like. */
  types: string[];
  /** The names of its functions that are no methods. */
  functions: string[];
}

export interface Census {
  fileCount: number;
  sources: CodeFile[];
  tests: FileRef[];
  /** Outside tests and samples, by precedence. */
  manifests: FoundManifest[];
  unreadManifests: string[];
}

/** Kept for each version of a file, so that a map after an edit reads only that file's outline. */
export type CodeFiles = WeakMap<FileRef, CodeFile>;

export interface Subject {
  index: Snapshot;
  /** The folder to map. */
  under: string;
  rootName: string;
  pace: Pace;
}

const isSource = (role: FileRole): boolean => role === 'source' || role === 'legacy';

export const linesIn = (files: CodeFile[]): number => files.reduce((sum, { lines }) => sum + lines, 0);

function describe(indexed: FileRef, index: Snapshot): CodeFile {
  const { lineCount = 0, symbols = [] } = index.facts(indexed) ?? {};
  return {
    path: indexed.path,
    language: indexed.language!.replace('tsx', 'typescript'),
    indexed,
    lines: lineCount,
    types: symbols.filter(({ kind }) => isType(kind)).map(({ name }) => name),
    functions: symbols.filter(({ kind }) => kind === 'function').map(({ name }) => name),
  };
}

async function readManifests(
  files: FileRef[],
  { index, under, rootName, pace }: Subject,
): Promise<Pick<Census, 'manifests' | 'unreadManifests'>> {
  const [manifests, unreadManifests]: [FoundManifest[], string[]] = [[], []];
  for (const file of files) {
    const { path } = file;
    if (pace.isDue) await pace.rest();
    // A manifest has the role of the code beside it.
    if (!manifestKindOf(path) || !isSource(roleWithin(under, childPath(parentPath(path), 'code'), index))) continue;
    const manifest = manifestAt(path, index.text(file), { files: index.files(), rootName });
    if (manifest) manifests.push(manifest);
    else unreadManifests.push(path);
  }
  return { manifests: manifests.sort(byPrecedence), unreadManifests };
}

export async function takeCensus(subject: Subject, known: CodeFiles): Promise<Census> {
  const { index, under, pace } = subject;
  const files = index.files().filter(({ path }) => isUnder(path, under));
  const found = await readManifests(files, subject);
  const projects = new Set(found.manifests.filter(({ name }) => name).map(({ folder }) => folder));
  const isCode = new Map<string, boolean>();
  const [sources, tests, others]: [FileRef[], FileRef[], FileRef[]] = [[], [], []];
  for (const file of files) {
    if (pace.isDue) await pace.rest();
    const { path, language } = file;
    if (!language || !remembered(isCode, language, () => isParsedLanguage(index, path))) continue;
    let role = roleWithin(under, path, index);
    // A package of a monorepo has `docs/` and `scripts/` of its own.
    const project = foldersUp(parentPath(path)).find((folder) => projects.has(folder));
    if (isSource(role) && project && project !== under) role = roleWithin(project, path, index);
    (isSource(role) ? sources : role === 'test' ? tests : others).push(file);
  }

  const described: CodeFile[] = [];
  // A collection of samples, scripts or tests has no other source.
  for (const file of [sources, others, tests].find(({ length }) => length > 0) ?? []) {
    if (pace.isDue) await pace.rest();
    if (!known.has(file)) known.set(file, describe(file, index));
    described.push(known.get(file)!);
  }
  return { fileCount: files.length, sources: described, tests, ...found };
}
