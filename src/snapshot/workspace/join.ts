import type { Location, Root } from '../../files/location.js';
import type { Member } from '../../model/snapshot.js';
import type { Tree } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { topOf } from '../../sources/data-sources.js';
import { Links, type Question } from './links.js';
import { WorkspacePackages } from './packages.js';

/** A repository with those of its siblings that a question reaches; undefined if it reaches none. */
export async function joinWithSiblings(
  { root, relativePath }: Location,
  home: Tree,
  siblings: Root[],
  reach: Question,
  context: CallContext,
): Promise<Member[] | undefined> {
  const packages = await WorkspacePackages.of([root, ...siblings], context);
  const links = new Links(root, siblings, packages, reach, context);
  await links.openProviders(home, relativePath);
  if (reach.follows === 'imports and users') await links.openUsers();
  await links.openPeers(home);
  if (links.trees.size === 0) return undefined;

  const publishedBy = (each: Root): string[] => packages.publishedBy(each).map(({ path }) => path);
  const others = [...links.trees].sort(([a], [b]) => (a.name < b.name ? -1 : 1));
  return [
    { tree: home, published: publishedBy(root) },
    ...others.map(([each, tree]) => ({ tree, location: topOf(each), published: publishedBy(each) })),
  ];
}
