// A server reads the files that it was not given from the disk, secrets and all. Where an answer draws on such a
// file, the server is given its masked text and asked again.
import { join } from 'node:path';
import type { Listing } from '../files/listing/listing.js';
import { pathWithin } from '../files/location.js';
import { verdictOn } from '../files/secret-holders.js';
import { findSecrets } from '../files/secrets.js';
import type { CallContext } from '../platform/call-context.js';
import { Pace } from '../platform/pace.js';
import { knowledgeOf } from '../snapshot/narrowing/file-knowledge.js';
import type { QueryDocuments } from './documents.js';
import { readWritten } from './source-lines.js';

/** A server may cut a long value short, or join it to another. */
const TELLING_CHARS = 8;

export class SecretsInView {
  constructor(
    private readonly documents: QueryDocuments,
    private readonly listing: Listing,
    private readonly context: CallContext,
  ) {}

  /** Masks those of these files that hold secrets, whose columns would tell a secret's length. True if there were any. */
  async maskFiles(absolutePaths: Iterable<string>): Promise<boolean> {
    const paths = [...new Set(absolutePaths)].flatMap((path) => pathWithin(this.listing.root, path) ?? []);
    return this.#mask(await this.#holdersAmong(paths));
  }

  /** Masks the files whose secrets a hover spells, as a type, a key or a comment. True if there were any. */
  async maskSourcesOf(hover: string): Promise<boolean> {
    const { listing } = this;
    const ignored = listing.omissions(listing.top).filter(({ reason, isFolder }) => reason === 'ignored' && !isFolder);
    const holders = await this.#holdersAmong([...listing.files(listing.top), ...ignored].map(({ path }) => path));
    const shown = hover.toLowerCase();
    const isSpelled = (path: string): boolean => {
      const text = readWritten(join(listing.root, path)) ?? '';
      return findSecrets(text, path).some(({ start, end }) =>
        // An escape may be spelled in another way.
        text
          .slice(start, end)
          .toLowerCase()
          .split(/\\./)
          .some((part) => part !== '' && shown.includes(part.slice(0, TELLING_CHARS))),
      );
    };
    return this.#mask(holders.filter(isSpelled));
  }

  async #holdersAmong(paths: string[]): Promise<string[]> {
    const { documents, listing, context } = this;
    const [knows, pace] = [knowledgeOf(listing, context), new Pace(context.signal)];
    const holders: string[] = [];
    for (const relativePath of paths) {
      if (knows?.(relativePath) || !documents.isSource(relativePath)) continue;
      const absolutePath = join(listing.root, relativePath);
      if (documents.isOpen(absolutePath)) continue;
      const { maskedSize } = await verdictOn({ absolutePath, relativePath }, context.signal);
      if (maskedSize !== undefined) holders.push(relativePath);
      if (pace.isDue) await pace.rest();
    }
    return holders;
  }

  #mask(paths: string[]): boolean {
    for (const path of paths) this.documents.open(join(this.listing.root, path));
    return paths.length > 0;
  }
}
