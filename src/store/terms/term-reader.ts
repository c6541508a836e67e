import { LRUCache } from 'lru-cache';
import { FILE_ROLES, type FileRole } from '../../files/roles.js';
import type { Database } from '../part.js';
import { PostingList, type SegmentEntries, type SlotTable } from './posting-list.js';
import { blockId, blockOf, findEntries } from './segment.js';

const CACHED_POSTING_BYTES = 96_000_000;

/** One version of one file. */
export interface TermDocument {
  id: number;
  fileId: number;
  role: FileRole;
  length: number;
  unitLengths: Uint8Array;
}

interface SegmentRow {
  id: number;
  firstDocument: number;
  blockBits: number;
}

type DocumentRow = Omit<TermDocument, 'role'> & { role: number };

/** The terms as of one commit. A new object stands for each commit, so it can key a cache. */
export class TermSnapshot {
  readonly #slots: SlotTable;
  readonly #lists = new LRUCache<number, PostingList>({
    maxSize: CACHED_POSTING_BYTES,
    sizeCalculation: (list) => list.size,
  });
  #nameWords?: string;

  constructor(
    /** A document's position here is its slot. */
    readonly documents: readonly TermDocument[],
    private readonly stored: { entriesOf(key: number): SegmentEntries[]; nameWords(): string },
  ) {
    const firstId = documents[0]?.id ?? 0;
    const slots = new Int32Array((documents.at(-1)?.id ?? 0) - firstId + 1).fill(-1);
    documents.forEach(({ id }, slot) => (slots[id - firstId] = slot));
    this.#slots = { firstId, slots };
  }

  postings(key: number): PostingList {
    let list = this.#lists.get(key);
    if (!list) {
      list = new PostingList(this.stored.entriesOf(key), this.#slots);
      this.#lists.set(key, list);
    }
    return list;
  }

  /** The stems of all names, sorted, each between two line breaks. Some may be of names that are gone. */
  get nameWords(): string {
    return (this.#nameWords ??= `\n${this.stored.nameWords()}\n`);
  }
}

/** Reads the term tables of one index, on the thread that serves requests. */
export class TermReader {
  readonly #sql;
  #stamp = '';
  #snapshot?: TermSnapshot;

  constructor(private readonly database: Database) {
    this.#sql = {
      segments: database.prepare(`SELECT json_group_array(json_object('id', id, 'firstDocument', first_document,
        'blockBits', block_bits, 'live', live_documents) ORDER BY first_document) AS json FROM term_segments`),
      documentIds: database.prepare('SELECT json_group_array(id) AS json FROM term_documents'),
      documentsAfter: database.prepare(`SELECT id, file AS fileId, role, length, unit_lengths AS unitLengths
        FROM term_documents WHERE id > ? ORDER BY id`),
      block: database.prepare('SELECT data FROM term_blocks WHERE id = ?'),
      nameWords: database.prepare('SELECT group_concat(word, char(10) ORDER BY word) AS words FROM term_name_words'),
    };
  }

  /** Runs `action` in one read transaction, so that a merge cannot take blocks from under it. */
  read<Result>(action: (snapshot: TermSnapshot) => Result): Result {
    this.database.exec('SAVEPOINT terms');
    try {
      return action(this.#current());
    } finally {
      this.database.exec('RELEASE terms');
    }
  }

  #current(): TermSnapshot {
    const { json } = this.#sql.segments.get() as { json: string };
    if (!this.#snapshot || json !== this.#stamp) {
      const segments = JSON.parse(json) as SegmentRow[];
      this.#snapshot = new TermSnapshot(this.#liveDocuments(), {
        entriesOf: (key) => segments.flatMap((segment) => this.#entriesIn(segment, key) ?? []),
        nameWords: () => (this.#sql.nameWords.get() as { words: string | null }).words ?? '',
      });
      this.#stamp = json;
    }
    return this.#snapshot;
  }

  #entriesIn({ id, firstDocument, blockBits }: SegmentRow, key: number): SegmentEntries | undefined {
    const block = this.#sql.block.get(blockId(id, blockOf(key, blockBits))) as { data: Uint8Array } | undefined;
    const bytes = block && findEntries(block.data, key);
    return bytes && { firstDocument, bytes };
  }

  /** Loads only the documents that are new since the last snapshot. */
  #liveDocuments(): TermDocument[] {
    const known = this.#snapshot?.documents ?? [];
    const live = new Set(JSON.parse((this.#sql.documentIds.get() as { json: string }).json) as number[]);
    const added = this.#sql.documentsAfter.all(known.at(-1)?.id ?? 0) as unknown as DocumentRow[];
    return [
      ...known.filter(({ id }) => live.has(id)),
      ...added.map((row) => ({ ...row, role: FILE_ROLES[row.role]! })),
    ];
  }
}
