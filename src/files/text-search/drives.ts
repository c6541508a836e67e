import { join, parse, sep } from 'node:path';
import type { Scope } from './scope.js';

/** Where ripgrep runs, and how paths are written from there. */
export type Ground = Pick<Scope, 'folder' | 'absolutePathOf' | 'fromFolder'>;

export interface Drive<Item> {
  ground: Ground;
  /** By their paths from the drive's top. */
  files: Map<string, Item>;
}

/** Groups files of any repositories so that one ripgrep can read them all. Only Windows has more than one group. */
export function byDrive<Item>(items: Iterable<Item>, absolutePathOf: (item: Item) => string): Drive<Item>[] {
  const drives = new Map<string, Drive<Item>>();
  for (const item of items) {
    const path = absolutePathOf(item);
    const top = sep === '/' ? sep : parse(path).root;
    if (!drives.has(top)) {
      const ground: Ground = { folder: '', absolutePathOf: (inner) => join(top, inner), fromFolder: (inner) => inner };
      drives.set(top, { ground, files: new Map() });
    }
    drives.get(top)!.files.set(path.slice(top.length).replaceAll(sep, '/'), item);
  }
  return [...drives.values()];
}
