import { lstatSync, type Stats } from 'node:fs';

export interface Entry {
  /** From the root, with forward slashes. */
  path: string;
  name: string;
  /** A link is never followed. `other` is a pipe, socket or device. */
  type: 'file' | 'folder' | 'link' | 'other';
  /** Its name starts with a dot and no `!` rule keeps it, so ripgrep passes over it without `--hidden`. */
  hidden: boolean;
  /** Git's ignore rules match it or a folder above it, but git tracks it, or something in it. */
  isForced?: boolean;
  size: number;
  mode: number;
  modifiedMs: number;
  /** Differs after any write. NaN, which equals nothing, while the entry is too new for that to be sure. */
  stamp: number;
}

// File times advance in ticks, so a second write within a tick leaves them unchanged.
const FINE_TICK_MS = 25;
const COARSE_TICK_MS = 2000;

/** `seenAt` is a time no later than the `stat` call. The change time is used because no tool can set it back. */
export function stampOf({ ctimeMs, mtimeMs, size, ino }: Stats, seenAt: number): number {
  const tick = ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  if (Math.abs(seenAt - ctimeMs) < tick) return NaN;
  return ctimeMs + (mtimeMs % 65_521) * 7 + size * 131 + (ino % 1_000_003) * 8191;
}

function typeOf(stats: Stats): Entry['type'] {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'other';
}

/** Undefined if nothing is there, or nothing that may be looked at. */
export function readEntry(root: string, path: string, name: string): Entry | undefined {
  const seenAt = Date.now();
  try {
    const stats = lstatSync(`${root}/${path}`, { throwIfNoEntry: false });
    if (!stats) return undefined;
    const { size, mode, mtimeMs } = stats;
    return {
      path,
      name,
      type: typeOf(stats),
      hidden: name.startsWith('.'),
      size,
      mode,
      modifiedMs: mtimeMs,
      stamp: stampOf(stats, seenAt),
    };
  } catch {
    return undefined;
  }
}
