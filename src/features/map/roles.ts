import type { Snapshot } from '../../model/snapshot.js';
import { type FileRole, roleOfPath, tellingPath } from '../../files/roles.js';
import { childPath, pathBelow } from '../../files/paths.js';

const BUILD_SCRIPT =
  /(?:^|\/)(?:[^/]+\.(?:config\.[cm]?[jt]s|gradle\.kts|gemspec|podspec)|(?:setup|noxfile)\.py|(?:Grunt|gulp)file\.js|build\.(?:rs|zig|sc)|mix\.exs|Package(?:@[^/]+)?\.swift|(?:Rake|Gem)file)$|(?:^|\/)(?:buildSrc|build-logic|eng|hack)\//;
/** A folder with one of the words in its name, such as `shop_examples/`. */
const folderNamedWith = (words: string): RegExp => new RegExp(`(?:^|[-_./ ])(?:${words})(?:[-_ ][^/]*)?/`, 'i');

/** What search still ranks as source, but a newcomer would not count as the product. */
const SIDE_ROLES: [FileRole, RegExp][] = [
  ['example', folderNamedWith('examples?|samples')],
  ['docs', folderNamedWith('documentation|website')],
];

/** What a file is for, to someone who looks at the folder `under`: a sample that is mapped on its own is source. */
export function roleWithin(under: string, path: string, index: Snapshot): FileRole {
  const seen = pathBelow(under, path);
  const role = roleOfPath(seen, (other) => index.file(childPath(under, other)) !== undefined);
  if (role !== 'source') return role;
  return (
    SIDE_ROLES.find(([, folder]) => folder.test(tellingPath(seen)))?.[0] ?? (BUILD_SCRIPT.test(seen) ? 'tooling' : role)
  );
}
