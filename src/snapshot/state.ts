import { setTimeout as sleep } from 'node:timers/promises';
import type { CallContext } from '../platform/call-context.js';
import type { Location } from '../files/location.js';
import { indexedListingOf, indexes } from './indexes.js';
import type { Snapshot } from '../model/snapshot.js';

/** Long enough to open a stored index or take in a few edits. */
const SETTLE_MS = 1000;

export type IndexState =
  | { status: 'none' }
  | { status: 'error'; error: string }
  | { status: 'indexing'; percent: number; done: number; total: number }
  | { status: 'done'; index: Snapshot; /** Of the last update. */ seconds: number };

/** It starts no index, but one that exists is brought up to date: `done` is never said of a stale or half-built one. */
export async function stateOf(location: Location, context: CallContext): Promise<IndexState> {
  const listing = await indexedListingOf(location, context);
  const open = context.services.get(indexes);
  if (!open.peek(listing) && !open.isStored(listing)) return { status: 'none' };
  const keeper = await open.keeperOf(listing);
  const caughtUp = keeper.error ? undefined : keeper.catchUp(listing).catch(() => undefined);
  const index = await Promise.race([caughtUp, sleep(SETTLE_MS, undefined, { ref: false })]);
  if (keeper.error) return { status: 'error', error: keeper.error };
  const { percent = 0, done = 0, total = 0, startedAt = 0, endedAt = startedAt } = keeper.report ?? {};
  if (index) return { status: 'done', index: index.snapshot, seconds: Math.round(endedAt - startedAt) / 1000 };
  return { status: 'indexing', percent: Math.min(99, Math.floor(percent)), done, total };
}
