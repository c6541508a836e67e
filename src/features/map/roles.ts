import { posix } from 'node:path';
import type { ProjectIndex } from '../../snapshot/project-index.js';
import { type FileRole, roleOfPath } from '../../syntax/terms/file-role.js';
import { childPath, nameOf, parentPath, pathBelow } from '../../files/paths.js';

/** Below these, folders spell a package's name, in which `example` or `test` means nothing. */
const JVM_SOURCE_ROOT = /(?:^|\/)src\/(?:main|\w+Main)\/(?:java|kotlin|scala|groovy)\//;
const BUILD_SCRIPT =
  /(?:^|\/)(?:[^/]+\.(?:config\.[cm]?[jt]s|gradle\.kts|gemspec|podspec)|(?:setup|noxfile)\.py|(?:Grunt|gulp)file\.js|build\.(?:rs|zig|sc)|mix\.exs|Package(?:@[^/]+)?\.swift|(?:Rake|Gem)file)$|(?:^|\/)(?:buildSrc|build-logic|eng|hack)\//;
/** A folder with one of the words in its name, such as `shop_examples/` or `tests-integration/`. */
const folderNamedWith = (words: string): RegExp => new RegExp(`(?:^|[-_./ ])(?:${words})(?:[-_ ][^/]*)?/`, 'i');

/** What search still ranks as source, but a newcomer would not count as the product. */
const SIDE_ROLES: [FileRole, RegExp][] = [
  ['test', folderNamedWith('tests|fuzz')],
  ['test', /^t\//],
  ['example', folderNamedWith('examples?|samples')],
  ['docs', folderNamedWith('documentation|website')],
];

/** A Python package's `test` subpackage that holds no tests is a library for writing them. */
function isTestingLibrary(path: string, index: ProjectIndex): boolean {
  const folder = parentPath(path);
  const isPackage = (each: string): boolean => index.file(childPath(each, '__init__.py')) !== undefined;
  if (nameOf(folder) !== 'test' || !isPackage(folder) || !isPackage(parentPath(folder))) return false;
  return roleOfPath(nameOf(path)) === 'source';
}

/** What a file is for, to someone who looks at the folder `under`: a sample that is mapped on its own is source. */
export function roleWithin(under: string, path: string, index: ProjectIndex): FileRole {
  const seen = pathBelow(under, path);
  const sourceRoot = JVM_SOURCE_ROOT.exec(seen);
  const judged = sourceRoot ? childPath(seen.slice(0, sourceRoot.index), `code${posix.extname(seen)}`) : seen;
  const role = roleOfPath(isTestingLibrary(path, index) ? judged.replace(/test\/(?=[^/]+$)/, '') : judged);
  if (role !== 'source') return role;
  return SIDE_ROLES.find(([, folder]) => folder.test(judged))?.[0] ?? (BUILD_SCRIPT.test(seen) ? 'tooling' : role);
}
