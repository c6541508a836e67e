import type { Snapshot } from '../model/snapshot.js';
import { foldersUp } from '../graph/model/project.js';
import { countWhile } from '../platform/collections.js';
import { childPath, nameOf, parentPath, pathBelow } from '../files/paths.js';
import { npm } from './javascript.js';
import { dotnetProject, dotnetSolution, gradle, maven, sbt } from './managed.js';
import type { Manifest, ManifestKind, ManifestPlace } from './manifest.js';
import { autotools, bazel, cabal, cargo, cmake, goModule, make, meson, swiftPackage, zigBuild } from './native.js';
import { pyproject, setupCfg, setupPy } from './python.js';
import { composer, gemfile, gemspec, mix, pubspec, rockspec } from './scripting.js';

/** Of those in one folder that claim the same files, the first names the package. */
// prettier-ignore
const kinds: ManifestKind[] = [
  npm, pyproject, setupCfg, setupPy, goModule, cargo, maven, gradle, sbt, dotnetSolution, dotnetProject, gemspec,
  gemfile, composer, mix, pubspec, rockspec, swiftPackage, zigBuild, cabal, cmake, meson, autotools, bazel, make,
];

export interface FoundManifest extends Manifest {
  path: string;
  folder: string;
  kind: ManifestKind;
}

export function manifestKindOf(path: string): ManifestKind | undefined {
  const name = nameOf(path);
  return kinds.find(({ fileName }) => fileName.test(name));
}

/** Those nearer the top first. */
export function byPrecedence(a: FoundManifest, b: FoundManifest): number {
  return foldersUp(a.folder).length - foldersUp(b.folder).length || kinds.indexOf(a.kind) - kinds.indexOf(b.kind);
}

function placeOf(path: string, index: Snapshot, rootName: string): ManifestPlace {
  const folder = parentPath(path);
  return {
    fileName: nameOf(path),
    folderName: nameOf(folder) || rootName,
    isNested: folder !== '',
    hasAround: (name) => foldersUp(folder).some((each) => index.file(childPath(each, name))),
    filesMatching(pattern) {
      const [files, prefix] = [index.files(), childPath(folder, '')];
      const start = countWhile(files.length, (at) => files[at]!.path < prefix);
      const count = countWhile(files.length - start, (at) => files[start + at]!.path.startsWith(prefix));
      const below = files.slice(start, start + count).map((file) => pathBelow(folder, file.path));
      return below.filter((each) => pattern.test(each));
    },
  };
}

/** Undefined for a file that cannot be read or parsed. */
export function readManifest(path: string, index: Snapshot, rootName: string): FoundManifest | undefined {
  const kind = manifestKindOf(path)!;
  const text = index.text(index.file(path)!);
  if (text === undefined) return undefined;
  try {
    return { ...kind.read(text, placeOf(path, index, rootName)), path, folder: parentPath(path), kind };
  } catch {
    return undefined;
  }
}
