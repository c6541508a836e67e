// Ripgrep searches a copy of each file that holds secrets, so that no match can depend on one.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import { Interruption } from '../../platform/errors.js';
import { defineService } from '../../platform/services.js';
import { renameWhenFree } from '../../platform/rename.js';
import { type Cache, cache, type CacheEntry } from '../cache/cache.js';
import { maskedBlocks } from '../reading/masked-blocks.js';
import { type FilePaths, writtenBlocksOf } from '../reading/written-text.js';
import type { Verdict } from '../secret-holders.js';
import { markOf } from '../secrets.js';

/** It fills the room of a secret's mark, so columns agree with what is shown, and a search for "token" finds no mark. */
export const FILLER = '\x1a';

class MaskedCopies {
  #entry?: Promise<CacheEntry | undefined>;
  /** A verdict is replaced when its file changes. */
  readonly #written = new WeakMap<Verdict, string>();

  constructor(private readonly store: Cache) {}

  /** The absolute path of a copy in UTF-8. */
  async copyOf(file: FilePaths, verdict: Verdict, signal: AbortSignal, encoding?: string): Promise<string> {
    const known = this.#written.get(verdict);
    if (known && existsSync(known)) return known;
    const entry = await (this.#entry ??= this.store.claim('masked-copies', 'shared'));
    if (!entry) {
      this.#entry = undefined;
      throw new Interruption('The cache was being emptied during the search.');
    }
    const copy = join(entry.folder, hash('sha256', [file.absolutePath, file.relativePath, encoding].join('\0')));
    const draft = `${copy}.${randomUUID()}`;
    const blocks = writtenBlocksOf(file.absolutePath, signal, encoding)?.() ?? [];
    mkdirSync(entry.folder, { recursive: true, mode: 0o700 });
    try {
      await writeFile(
        draft,
        maskedBlocks(blocks, file.relativePath, (secret) => FILLER.repeat(markOf(secret).length)),
      );
      await renameWhenFree(draft, copy);
    } finally {
      await rm(draft, { force: true });
    }
    this.#written.set(verdict, copy);
    return copy;
  }

  async close(): Promise<void> {
    (await this.#entry)?.release();
  }
}

const copies = defineService({
  create: (services) => new MaskedCopies(services.get(cache)),
  close: (instance) => instance.close(),
});

export function maskedCopyOf(
  file: FilePaths,
  verdict: Verdict,
  context: CallContext,
  encoding?: string,
): Promise<string> {
  return context.services.get(copies).copyOf(file, verdict, context.signal, encoding);
}
