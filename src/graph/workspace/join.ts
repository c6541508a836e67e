import type { ProjectIndex } from '../../snapshot/project-index.js';
import type { CallContext } from '../../platform/call-context.js';
import { defineService } from '../../platform/services.js';
import type { Location, Root } from '../../files/location.js';
import { mountNamed } from '../model/mounts.js';
import { MountedIndex, Mount } from './mounted-index.js';
import { Links, type Question } from './links.js';
import { WorkspacePackages } from './packages.js';

const mounted = defineService({ create: () => new WeakMap<ProjectIndex, Mount>() });

/** A repository's index with those of the siblings that a question reaches; undefined if it reaches none. */
export async function joinWithSiblings(
  { root, relativePath, index }: Location & { index: ProjectIndex },
  siblings: Root[],
  reach: Question,
  context: CallContext,
): Promise<MountedIndex | undefined> {
  const packages = await WorkspacePackages.of([root, ...siblings], context);
  const links = new Links(root, siblings, packages, reach, context);
  await links.openProviders(index, relativePath);
  if (reach.follows === 'imports and users') await links.openUsers();
  if (links.indexes.size === 0) return undefined;

  const known = context.services.get(mounted);
  const mounts = [...links.indexes].map(([{ name }, other]) => {
    if (known.get(other)?.folder !== mountNamed(name)) known.set(other, new Mount(name, other));
    return known.get(other)!;
  });
  const published = [root, ...links.indexes.keys()].flatMap((each) => {
    const top = each === root ? '' : mountNamed(each.name);
    return packages.publishedBy(each).map(({ path }) => [top, path].filter(Boolean).join('/'));
  });
  return new MountedIndex(index, mounts, new Set(published));
}
