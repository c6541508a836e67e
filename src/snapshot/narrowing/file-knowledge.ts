import type { Listing } from '../../files/listing/listing.js';
import type { FileKnowledge } from '../../files/secret-holders.js';
import type { CallContext } from '../../platform/call-context.js';
import { heldTrees } from '../held-trees.js';
import { indexes } from '../indexes.js';

/** Which of a listing's files the index has read, as they are now, and found nothing to mask in. It never waits. */
export function knowledgeOf(listing: Listing, { services }: Pick<CallContext, 'services'>): FileKnowledge | undefined {
  const index = services.get(indexes).peek(listing)?.index ?? services.get(heldTrees).peek(listing);
  if (!index) return undefined;
  return (path) => {
    const file = index.file(path);
    if (!file || file.stamp !== listing.entry(path)?.stamp) return undefined;
    return file.isClean ? 'clean' : file.problem?.reason === 'binary' ? 'binary' : undefined;
  };
}
