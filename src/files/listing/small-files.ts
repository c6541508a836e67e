import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { readText } from '../text.js';
import { stampOf } from './entry.js';

const MAX_BYTES = 1 << 20;

/** The text of a settings or rules file; undefined if it is absent, unreadable, huge or not a plain file. */
export function readSmallFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_BYTES ? readText(path) : undefined;
  } catch {
    return undefined;
  }
}

/** 0 if nothing is there. */
export function stampAt(path: string): number {
  const seenAt = Date.now();
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? stampOf(stats, seenAt) : 0;
  } catch {
    return 0;
  }
}

/** The trees of a workspace all poll the same files above them and in the home folder. */
const latestStamps = new LRUCache<string, { stamp: number; takenAt: number }>({ max: 100 });

/** A stamp that was taken after a moment on the clock of `performance`. */
function stampAfter(moment: number, path: string): number {
  let latest = latestStamps.get(path);
  if (!latest || latest.takenAt <= moment)
    latestStamps.set(path, (latest = { takenAt: performance.now(), stamp: stampAt(path) }));
  return latest.stamp;
}

/** Reads files that no watch covers, and tells later whether any of them has changed, appeared or gone. */
export class PolledFiles {
  readonly #seen = new Map<string, { stamp: number; text?: string }>();

  read(path: string): string | undefined {
    const stamp = stampAt(path);
    const text = stamp === 0 ? undefined : readSmallFile(path);
    this.#seen.set(path, { stamp, text });
    return text;
  }

  /** It sees every change that was made before `askedAt`. */
  haveChanged(askedAt = performance.now()): boolean {
    for (const [path, { stamp, text }] of this.#seen) {
      if (stampAfter(askedAt, path) !== stamp && this.read(path) !== text) return true;
    }
    return false;
  }
}
