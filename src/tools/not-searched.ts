import type { LeftOut } from '../snapshot/held-trees.js';
import { ToolError } from '../platform/errors.js';
import { counted } from '../platform/wording.js';

const NAMED = 8;
const MOST_LISTED = 100;
const MAX_ERROR_CHARS = 200;

/** The repositories that an answer about several does not cover. The lists stop at 100; the counts are true. */
export interface NotSearched extends LeftOut {
  notReadyCount: number;
  failedCount: number;
}

export const repositories = (count: number): string => counted(count, 'repository', 'repositories');

function listed(names: string[], count: number): string {
  return names.slice(0, NAMED).join(', ') + (count > NAMED ? ` and ${count - NAMED} more` : '');
}

export function describeNotSearched(left?: NotSearched): string[] {
  if (!left) return [];
  const failures = left.failed.map(({ name, error }, at) => (at === 0 ? `${name} (${error})` : name));
  return [
    left.notReadyCount > 0 &&
      `Not ready, so not searched: ${listed(left.notReady, left.notReadyCount)}. Indexing goes on; call again, or use grep_search, which needs no index.`,
    left.failedCount > 0 && `Failed, so not searched: ${listed(failures, left.failedCount)}.`,
  ].filter((line) => line !== false);
}

/** Undefined if nothing was left out. It throws if all was, since "no match" would then be untrue. */
export function notSearched({ notReady, failed }: LeftOut, searchedCount: number): NotSearched | undefined {
  if (notReady.length + failed.length === 0) return undefined;
  const left = {
    notReady: notReady.slice(0, MOST_LISTED),
    notReadyCount: notReady.length,
    failed: failed.slice(0, MOST_LISTED).map(({ name, error }) => ({ name, error: error.slice(0, MAX_ERROR_CHARS) })),
    failedCount: failed.length,
  };
  if (searchedCount > 0) return left;
  throw new ToolError(notReady.length > 0 ? 'not_ready' : 'unavailable', describeNotSearched(left).join(' '));
}
