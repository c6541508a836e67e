// A thousand repositories cannot all have their stores open, so what ranking reads of each is held in memory.
import type { HeldPostings } from '../model/terms.js';
import type { SegmentEntries } from '../model/posting-list.js';
import type { Pace } from '../platform/pace.js';
import type { Database } from '../store/part.js';
import { ResidentSegment } from '../store/terms/resident-segment.js';
import { blockId } from '../store/terms/segment.js';
import type { StoredFile } from '../store/stored-file.js';
import { fileOfDocument, type StoredDocument, TermReader } from '../store/terms/term-reader.js';

export class HeldTerms implements HeldPostings {
  readonly ids: HeldPostings['ids'];
  readonly #inOrder: ResidentSegment[];

  private constructor(
    readonly documents: readonly StoredDocument[],
    /** By id, in the order of their documents. */
    private readonly segments: Map<number, ResidentSegment>,
    private readonly words: string,
    private readonly files: ReadonlyMap<number, StoredFile>,
  ) {
    this.#inOrder = [...segments.values()];
    this.ids = { first: this.#inOrder[0]?.firstDocument ?? 0, last: this.#inOrder.at(-1)?.lastDocument ?? 0 };
  }

  /** Call it within a transaction. `earlier`, from the same store, hands on the segments that still stand. */
  static async read(
    database: Database,
    files: ReadonlyMap<number, StoredFile>,
    earlier: HeldTerms | undefined,
    pace: Pace,
  ): Promise<HeldTerms> {
    const rows = database
      .prepare('SELECT id, first_document AS first, last_document AS last FROM term_segments ORDER BY first_document')
      .all() as { id: number; first: number; last: number }[];
    const select = database.prepare('SELECT data FROM term_blocks WHERE id >= ? AND id < ? ORDER BY id');
    const blocksOf = (id: number): Uint8Array[] =>
      (select.all(blockId(id, 0), blockId(id + 1, 0)) as { data: Uint8Array }[]).map(({ data }) => data);
    const segments = new Map<number, ResidentSegment>();
    for (const { id, first, last } of rows) {
      segments.set(id, earlier?.segments.get(id) ?? new ResidentSegment(first, last, blocksOf(id)));
      if (pace.isDue) await pace.rest();
    }
    const reader = new TermReader(database);
    return new HeldTerms(await reader.documents(pace), segments, reader.nameWords(), files);
  }

  fileOf(document: StoredDocument): StoredFile | undefined {
    return fileOfDocument(this.files, document);
  }

  entriesOf(key: number): SegmentEntries[] {
    const entries: SegmentEntries[] = [];
    for (const segment of this.#inOrder) {
      const bytes = segment.entriesOf(key);
      if (bytes) entries.push({ firstDocument: segment.firstDocument, bytes });
    }
    return entries;
  }

  nameWords(): string {
    return this.words;
  }
}
