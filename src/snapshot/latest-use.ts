import type { Listing } from '../files/listing/listing.js';
import { defineService } from '../platform/services.js';

/** The tree whose index was asked for last, and so the one that the next question is likely about. */
export const latestUse = defineService({ create: (): { listing?: WeakRef<Listing> } => ({}) });
