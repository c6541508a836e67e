import { posix } from 'node:path';
import { type Location, pathWithin } from '../files/location.js';

/** A path or its start, written from `folder`, as the index spells it. It need not exist. */
export function fromRoot(path: string, folder: Location): string {
  return (
    (path.startsWith(folder.root.path) && pathWithin(folder.root.path, path)) ||
    posix.join(folder.relativePath, path.replaceAll('\\', '/')).replace(/^\.(\/|$)/, '')
  );
}
