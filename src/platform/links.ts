import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

const MAX_LINKS = 40;

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;

/** Resolves links as far as the path exists. */
export function resolveLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
}

/** Where a write to a path would land, even through a link whose target is yet to be made. */
export function targetOf(path: string): string {
  let target = resolveLinks(path);
  for (let followed = 0; isLink(target); followed++) {
    if (followed === MAX_LINKS) throw new Error(`${path} is a link that leads in a circle`);
    target = resolveLinks(resolve(dirname(target), readlinkSync(target)));
  }
  return target;
}
