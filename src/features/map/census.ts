// Sorts a folder's files into source, tests and manifests.
import { foldersUp } from '../../graph/model/project.js';
import type { FileRef } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { remembered, sumOf } from '../../platform/collections.js';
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
}

export interface Census {
  fileCount: number;
  sources: CodeFile[];
  tests: FileRef[];
  /** Outside tests and samples, by precedence. */
  manifests: FoundManifest[];
  unreadManifests: string[];
}

export interface Subject {
  index: Snapshot;
  /** The folder to map. */
  under: string;
  rootName: string;
  pace: Pace;
}

const isSource = (role: FileRole): boolean => role === 'source' || role === 'legacy';

export const linesIn = (files: CodeFile[]): number => sumOf(files, ({ lines }) => lines);

const describe = (indexed: FileRef): CodeFile => ({
  path: indexed.path,
  language: indexed.language!.replace('tsx', 'typescript'),
  indexed,
  lines: indexed.lines,
});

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

export async function takeCensus(subject: Subject): Promise<Census> {
  const { index, under, pace } = subject;
  const files = index.files().filter(({ path }) => isUnder(path, under));
  const found = await readManifests(files, subject);
  const projects = new Set(found.manifests.filter(({ name }) => name).map(({ folder }) => folder));
  const projectOf = new Map<string, string | undefined>();
  const isCode = new Map<string, boolean>();
  const [sources, tests, others]: [FileRef[], FileRef[], FileRef[]] = [[], [], []];
  for (const file of files) {
    if (pace.isDue) await pace.rest();
    const { path, language } = file;
    if (!language || !remembered(isCode, language, () => isParsedLanguage(index, path))) continue;
    let role = roleWithin(under, path, index);
    // A package of a monorepo has `docs/` and `scripts/` of its own.
    const parent = parentPath(path);
    const project = remembered(projectOf, parent, () => foldersUp(parent).find((folder) => projects.has(folder)));
    if (isSource(role) && project && project !== under) role = roleWithin(project, path, index);
    (isSource(role) ? sources : role === 'test' ? tests : others).push(file);
  }

  // A collection of samples, scripts or tests has no other source.
  const described = await pace.map([sources, others, tests].find(({ length }) => length > 0) ?? [], describe);
  return { fileCount: files.length, sources: described, tests, ...found };
}
