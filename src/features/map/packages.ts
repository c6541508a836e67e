// Which packages a repository has, and which files are theirs.
import { foldersUp } from '../../graph/model/project.js';
import { groupBy, remembered } from '../../platform/collections.js';
import { childPath, isUnder, nameOf, parentPath } from '../../files/paths.js';
import { type Census, type CodeFile, linesIn, type Subject } from './census.js';
import type { FoundManifest } from '../../manifests/all.js';
import { pyproject } from '../../manifests/python.js';

/** With less of the code around it than this, what is private or has no manifest is only a toolchain. */
const MIN_SHARE = 0.1;

export interface Package {
  name: string;
  manifest: FoundManifest;
  files: CodeFile[];
}

/** The folders with an `__init__.py` that are not inside another. */
export function topPythonPackages(files: CodeFile[]): CodeFile[] {
  const markers = files.filter(({ path }) => nameOf(path) === '__init__.py');
  const folders = new Set(markers.map(({ path }) => parentPath(path)));
  const isInner = (folder: string): boolean =>
    foldersUp(folder)
      .slice(1)
      .some((each) => folders.has(each));
  return markers.filter(({ path }) => !isInner(parentPath(path)));
}

/** The dotted name of a Python package's folder. */
export function pythonName(folder: string, subject: Subject): string {
  const parent = parentPath(folder);
  const isInner = folder !== '' && subject.index.file(childPath(parent, '__init__.py')) !== undefined;
  return isInner ? `${pythonName(parent, subject)}.${nameOf(folder)}` : nameOf(folder) || subject.rootName;
}

/** Python code is a package without any manifest, as it is once installed. */
function impliedManifests(unclaimed: CodeFile[], subject: Subject): FoundManifest[] {
  return topPythonPackages(unclaimed).map(({ path }) => {
    const folder = parentPath(path);
    return { name: pythonName(folder, subject), path, folder, kind: pyproject, tool: 'python', tasks: [] };
  });
}

/** Each file goes to the nearest package of its language. */
function filesByManifest(files: CodeFile[], manifests: FoundManifest[]): Map<FoundManifest | undefined, CodeFile[]> {
  const byFolder = groupBy(
    manifests.filter(({ name }) => name),
    ({ folder }) => folder,
  );
  const around = new Map<string, FoundManifest[]>();
  const manifestsAround = (folder: string): FoundManifest[] =>
    remembered(around, folder, () => foldersUp(folder).flatMap((each) => byFolder.get(each) ?? []));
  return groupBy(files, ({ path, language }) =>
    manifestsAround(parentPath(path)).find(({ kind }) => kind.languages.includes(language)),
  );
}

export function findPackages({ sources, manifests }: Census, subject: Subject): Package[] {
  const declared = filesByManifest(sources, manifests);
  const unclaimed = declared.get(undefined) ?? [];
  const python = unclaimed.filter(({ language }) => language === 'python');
  const isProduct = linesIn(python) >= MIN_SHARE * linesIn(sources);
  const implied = filesByManifest(python, isProduct ? impliedManifests(python, subject) : []);
  const isScaffold = ({ isPrivate, folder }: FoundManifest, files: CodeFile[]): boolean =>
    isPrivate === true && linesIn(files) < MIN_SHARE * linesIn(sources.filter(({ path }) => isUnder(path, folder)));
  return [...declared, ...implied].flatMap(([manifest, files]) =>
    manifest && !isScaffold(manifest, files) ? [{ name: manifest.name!, manifest, files }] : [],
  );
}
