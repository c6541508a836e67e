// The one way from a manifest's text to what it declares.
import { countWhile } from '../platform/collections.js';
import { childPath, nameOf, parentPath, pathBelow } from '../files/paths.js';
import { npm } from './javascript.js';
import { dotnetProject, dotnetSolution, gradle, maven, sbt } from './managed.js';
import type { Manifest, ManifestKind, ManifestPlace } from './manifest.js';
import { autotools, bazel, cabal, cargo, cmake, goModule, make, meson, swiftPackage, zigBuild } from './native.js';
import { pipfile, pyproject, requirements, setupCfg, setupPy } from './python.js';
import { composer, gemfile, gemspec, mix, pubspec, rockspec } from './scripting.js';

/** Of those in one folder that claim the same files, the first names the package. */
// prettier-ignore
const kinds: ManifestKind[] = [
  npm, pyproject, setupCfg, setupPy, goModule, cargo, maven, gradle, sbt, dotnetSolution, dotnetProject, gemspec,
  gemfile, composer, mix, pubspec, rockspec, swiftPackage, zigBuild, cabal, cmake, meson, autotools, bazel, make,
];

/** They say what is required, and declare no package or build. Each is matched against a whole path. */
const lists = [requirements, pipfile];

export interface FoundManifest extends Manifest {
  path: string;
  folder: string;
  kind: ManifestKind;
}

export function manifestKindOf(path: string): ManifestKind | undefined {
  const name = nameOf(path);
  return kinds.find(({ fileName }) => fileName.test(name));
}

const readerOf = (path: string): ManifestKind | undefined =>
  manifestKindOf(path) ?? lists.find(({ fileName }) => fileName.test(path));

export const ecosystemOf = (path: string): string | undefined => readerOf(path)?.ecosystem;

/** Those nearer the top first. */
export function byPrecedence(a: FoundManifest, b: FoundManifest): number {
  return a.path.split('/').length - b.path.split('/').length || kinds.indexOf(a.kind) - kinds.indexOf(b.kind);
}

/** The files around a manifest, in path order. Its tasks, commands and exports depend on them. */
interface Surroundings {
  files: readonly { path: string }[];
  rootName: string;
}

function placeOf(path: string, { files, rootName }: Surroundings): ManifestPlace {
  const folder = parentPath(path);
  const firstFrom = (start: string): number => countWhile(files.length, (at) => files[at]!.path < start);
  const has = (other: string): boolean => files[firstFrom(other)]?.path === other;
  const hasFrom = (from: string, name: string): boolean =>
    has(childPath(from, name)) || (from !== '' && hasFrom(parentPath(from), name));
  return {
    fileName: nameOf(path),
    folderName: nameOf(folder) || rootName,
    isNested: folder !== '',
    hasAround: (name) => hasFrom(folder, name),
    filesMatching(pattern) {
      const prefix = childPath(folder, '');
      const start = firstFrom(prefix);
      const count = countWhile(files.length - start, (at) => files[start + at]!.path.startsWith(prefix));
      const below = files.slice(start, start + count).map((file) => pathBelow(folder, file.path));
      return below.filter((each) => pattern.test(each));
    },
  };
}

/** Undefined for a file that is no manifest, or cannot be read or parsed. */
export function manifestAt(
  path: string,
  text: string | undefined,
  around: Surroundings = { files: [], rootName: '' },
  kind = readerOf(path),
): FoundManifest | undefined {
  if (!kind || text === undefined) return undefined;
  try {
    return { ...kind.read(text, placeOf(path, around)), path, folder: parentPath(path), kind };
  } catch {
    return undefined;
  }
}
