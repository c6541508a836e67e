import { defineService } from '../../platform/services.js';
import type { FileFacts } from '../../syntax/facts.js';

/** By the folder of each excerpt that is in use: the facts that came with its files, without their `uses`. */
export const excerptOutlines = defineService({
  create: () => new Map<string, (path: string) => FileFacts | undefined>(),
});
