import type { ProjectIndex } from '../../index/project-index.js';
import { type FileRole, roleOfPath } from '../../syntax/terms/file-role.js';
import { nameOf, parentPath } from '../../workspace/listing/entry.js';

/** Below these, folders spell a package's name, in which `example` or `test` means nothing. */
const JVM_SOURCE_ROOT = /(?:^|\/)src\/(?:main|\w+Main)\/(?:java|kotlin|scala|groovy)\//;
const BUILD_SCRIPT =
  /(?:^|\/)(?:[^/]+\.(?:config\.[cm]?[jt]s|gradle\.kts|gemspec|podspec)|(?:setup|noxfile)\.py|(?:Grunt|gulp)file\.js|build\.(?:rs|zig|sc)|mix\.exs|Package(?:@[^/]+)?\.swift|(?:Rake|Gem)file)$|(?:^|\/)(?:buildSrc|build-logic)\//;

/** A path as seen from a folder that holds it. */
export const pathBelow = (folder: string, path: string): string => (folder ? path.slice(folder.length + 1) : path);

/** A Python package's `test` subpackage that holds no tests is a library for writing them. */
function isTestingLibrary(path: string, index: ProjectIndex): boolean {
  const folder = parentPath(path);
  const isPackage = (each: string): boolean => index.file(each ? `${each}/__init__.py` : '__init__.py') !== undefined;
  if (nameOf(folder) !== 'test' || !isPackage(folder) || !isPackage(parentPath(folder))) return false;
  return roleOfPath(nameOf(path)) === 'source';
}

/** What a file is for, to someone who looks at the folder `under`: a sample that is mapped on its own is source. */
export function roleWithin(under: string, path: string, index: ProjectIndex): FileRole {
  const seen = pathBelow(under, path);
  const sourceRoot = JVM_SOURCE_ROOT.exec(seen);
  const judged = sourceRoot ? `${seen.slice(0, sourceRoot.index + 1)}file${/\.\w+$/.exec(seen)?.[0] ?? ''}` : seen;
  const role = roleOfPath(isTestingLibrary(path, index) ? judged.replace(/test\/(?=[^/]+$)/, '') : judged);
  return role === 'source' && BUILD_SCRIPT.test(seen) ? 'tooling' : role;
}
