import { isRemoteTarget } from '../../sources/remote/spec.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';

/** How to name a place in a downloaded source, whose path in the cache is long and may not last. */
export function remoteAddress(root: Root, relativePath = ''): string | undefined {
  if (!isRemoteTarget(root.name)) return undefined;
  return relativePath ? formatIdentifier(root, relativePath) : root.name;
}
