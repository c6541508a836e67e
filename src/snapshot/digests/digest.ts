import { join } from 'node:path';
import { countWhile } from '../../platform/collections.js';
import type { FileFacts } from '../../syntax/facts.js';
import type { Listing } from '../../files/listing/listing.js';
import { Pace } from '../../platform/pace.js';
import { readContent, textOf } from '../../store/file-content.js';
import type { IndexedFile } from '../../store/indexed-file.js';
import { SignatureTable } from '../../store/signatures/signature-table.js';
import { type PackedOutline, unpackOutline } from '../../store/packing.js';
import type { Database } from '../../store/part.js';
import type { ProjectIndex } from '../project-index.js';
import { connect } from '../../store/store.js';
import { blockId } from '../../store/terms/segment.js';
import { type TermDocument, TermReader } from '../../store/terms/term-reader.js';
import { ResidentSegment } from './resident-segment.js';

interface Kept {
  file: IndexedFile;
  outline?: PackedOutline;
}

interface Terms {
  documents: readonly TermDocument[];
  /** By id, in the order of their documents. */
  segments: Map<number, ResidentSegment>;
  nameWords: string;
}

const SELECT_FILE = `SELECT needsWalk, signature, outline FROM signatures LEFT JOIN outlines USING (id) WHERE id = ?`;

/**
 * What the two searches need of one repository's index, in memory and with no file open: terms, outlines and
 * signatures. The call graph's facts stay on disk.
 */
export class Digest {
  /** The listing's version that it holds in full. */
  listingVersion?: number;
  /** Replaced as a whole with every change. */
  terms: Terms = { documents: [], segments: new Map(), nameWords: '' };
  readonly signatures = new SignatureTable();
  /** Files found to differ from their facts without an event. */
  readonly suspects = new Set<string>();
  #files = new Map<number, Kept>();
  #sorted: readonly IndexedFile[] = [];

  constructor(
    readonly listing: Listing,
    /** Of the store that it is taken from. Ids mean nothing in another. */
    readonly folder: string,
  ) {}

  file(path: string): IndexedFile | undefined {
    const file = this.#sorted[countWhile(this.#sorted.length, (at) => this.#sorted[at]!.path < path)];
    return file?.path === path ? file : undefined;
  }

  fileById(id: number): IndexedFile | undefined {
    return this.#files.get(id)?.file;
  }

  /** Decoded anew on each call. */
  facts({ id }: IndexedFile): FileFacts | undefined {
    const outline = this.#files.get(id)?.outline;
    return outline === undefined ? undefined : unpackOutline(outline);
  }

  /** The masked text that the file's facts were computed on. Undefined if it has just changed again. */
  source({ path, hash }: IndexedFile): string | undefined {
    const content = readContent(join(this.listing.root, path));
    if (content?.hash === hash) return content.bytes.length === content.size ? textOf(content, path) : undefined;
    this.suspects.add(path);
    return undefined;
  }

  /** Reads what is new in the index. Searches see the old state until all of it is read. */
  async takeIn(index: ProjectIndex): Promise<void> {
    const { listingVersion } = index;
    const indexed = index.files();
    // A connection of its own, whose transaction can span the rests.
    const database = connect(index.folder);
    try {
      database.exec('BEGIN');
      const pace = new Pace(index.closed);
      const terms = await this.#readTerms(database, pace);
      const select = database.prepare(SELECT_FILE);
      const files = new Map<number, Kept>();
      const signed: [number, { needsWalk: number; signature: Uint8Array }][] = [];
      for (const file of indexed) {
        const known = this.#files.get(file.id);
        const row = known?.file.hash === file.hash && known.file.path === file.path ? undefined : select.get(file.id);
        files.set(file.id, { file, outline: row ? (row.outline ?? undefined) : known?.outline });
        if (row) signed.push([file.id, row]);
        if (pace.isDue) await pace.rest();
      }
      for (const id of this.#files.keys()) if (!files.has(id)) this.signatures.delete(id);
      for (const [id, { signature, needsWalk }] of signed)
        this.signatures.set(id, { signature, needsWalk: needsWalk === 1 });
      [this.#files, this.#sorted, this.terms, this.listingVersion] = [files, indexed, terms, listingVersion];
    } finally {
      database.close();
    }
  }

  async #readTerms(database: Database, pace: Pace): Promise<Terms> {
    const rows = database
      .prepare('SELECT id, first_document AS first, last_document AS last FROM term_segments ORDER BY first_document')
      .all() as { id: number; first: number; last: number }[];
    const select = database.prepare('SELECT data FROM term_blocks WHERE id >= ? AND id < ? ORDER BY id');
    const blocksOf = (id: number): Uint8Array[] =>
      (select.all(blockId(id, 0), blockId(id + 1, 0)) as { data: Uint8Array }[]).map(({ data }) => data);
    const segments = new Map<number, ResidentSegment>();
    for (const { id, first, last } of rows) {
      segments.set(id, this.terms.segments.get(id) ?? new ResidentSegment(first, last, blocksOf(id)));
      if (pace.isDue) await pace.rest();
    }
    return new TermReader(database).read(({ documents, nameWords }) => ({ documents, segments, nameWords }));
  }
}
