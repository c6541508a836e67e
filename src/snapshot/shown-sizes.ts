import { join } from 'node:path';
import type { Entry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { maskedSizeOf, unreadBytesOf } from '../files/secret-holders.js';
import type { CallContext } from '../platform/call-context.js';
import { MAX_PARSED_BYTES } from '../store/file-content.js';
import { knowledgeOf } from './narrowing/file-knowledge.js';

/** What one call may read only to tell sizes. The index, and earlier calls, spare it most files. */
const MAX_READ_BYTES = 16 << 20;

export type SizeOf = (entry: Pick<Entry, 'path' | 'type' | 'size'>) => number;

/** Sizes as replies give them. That of a file with secrets is its masked text's, or it would tell their length. */
export function shownSizes(listing: Listing, context: Pick<CallContext, 'services'>): SizeOf {
  const knows = knowledgeOf(listing, context);
  const sizes = new Map<string, number>();
  let room = MAX_READ_BYTES;
  return ({ path, type, size }) => {
    if (type !== 'file' || size > MAX_PARSED_BYTES || knows?.(path)) return size;
    if (!sizes.has(path)) {
      const file = { absolutePath: join(listing.root, path), relativePath: path };
      const unread = unreadBytesOf(file);
      const isAffordable = unread === 0 || (room -= unread) >= 0;
      sizes.set(path, (isAffordable ? maskedSizeOf(file) : undefined) ?? size);
    }
    return sizes.get(path)!;
  };
}
