import { FILE_ROLES } from '../../files/roles.js';
import type { Pace } from '../../platform/pace.js';
import type { Database } from '../part.js';
import type { SegmentEntries } from '../../model/posting-list.js';
import { type TermDocument, Terms } from '../../model/terms.js';
import type { FileRef } from '../../model/tree.js';
import { blockId, blockOf, findEntries } from './segment.js';

const DOCUMENTS_PER_SLICE = 1000;

interface SegmentRow {
  id: number;
  firstDocument: number;
  lastDocument: number;
  blockBits: number;
  live: number;
}

type DocumentRow = Omit<TermDocument, 'role'> & { role: number };

/** Reads the term tables of one index, on the thread that serves requests. */
export class TermReader {
  readonly #sql;
  #stamp = '';
  #terms?: Terms;
  /** Those read so far, by rising id. Some may be gone. */
  #documents: TermDocument[] = [];

  constructor(
    private readonly database: Database,
    private readonly fileById: (id: number) => FileRef | undefined,
  ) {
    this.#sql = {
      segments: database.prepare(`SELECT json_group_array(json_object('id', id, 'firstDocument', first_document,
        'lastDocument', last_document, 'blockBits', block_bits, 'live', live_documents)
        ORDER BY first_document) AS json FROM term_segments`),
      documentIds: database.prepare(
        'SELECT json_group_array(id) AS json FROM (SELECT id FROM term_documents ORDER BY id)',
      ),
      documentsAfter: database.prepare(`SELECT id, file AS fileId, role, length, unit_lengths AS unitLengths
        FROM term_documents WHERE id > ? ORDER BY id LIMIT ?`),
      block: database.prepare('SELECT data FROM term_blocks WHERE id = ?'),
      nameWords: database.prepare('SELECT group_concat(word, char(10) ORDER BY word) AS words FROM term_name_words'),
    };
  }

  /** Reads the documents in slices, ahead of the first `read`. */
  async load(pace: Pace): Promise<void> {
    while (!this.#terms && this.#readDocuments(DOCUMENTS_PER_SLICE) > 0) if (pace.isDue) await pace.rest();
  }

  /** Runs `action` in one read transaction, so that a merge cannot take blocks from under it. */
  read<Result>(action: (terms: Terms) => Result): Result {
    this.database.exec('SAVEPOINT terms');
    try {
      return action(this.#current());
    } finally {
      this.database.exec('RELEASE terms');
    }
  }

  #current(): Terms {
    const { json } = this.#sql.segments.get() as { json: string };
    if (!this.#terms || json !== this.#stamp) {
      const segments = JSON.parse(json) as SegmentRow[];
      this.#terms = new Terms({
        documents: this.#liveDocuments(segments.reduce((sum, { live }) => sum + live, 0)),
        ids: { first: segments[0]?.firstDocument ?? 0, last: segments.at(-1)?.lastDocument ?? 0 },
        fileOf: ({ fileId }) => this.fileById(fileId),
        entriesOf: (key) => segments.flatMap((segment) => this.#entriesIn(segment, key) ?? []),
        nameWords: () => (this.#sql.nameWords.get() as { words: string | null }).words ?? '',
      });
      this.#stamp = json;
    }
    return this.#terms;
  }

  #entriesIn({ id, firstDocument, blockBits }: SegmentRow, key: number): SegmentEntries | undefined {
    const block = this.#sql.block.get(blockId(id, blockOf(key, blockBits))) as { data: Uint8Array } | undefined;
    const bytes = block && findEntries(block.data, key);
    return bytes && { firstDocument, bytes };
  }

  /** Reads only the documents that are new since the last time. */
  #liveDocuments(count: number): TermDocument[] {
    this.#documents = this.#documents.slice();
    this.#readDocuments(-1);
    if (this.#documents.length === count) return this.#documents;
    const live = JSON.parse((this.#sql.documentIds.get() as { json: string }).json) as number[];
    let next = 0;
    return (this.#documents = this.#documents.filter(({ id }) => id === live[next] && ++next));
  }

  #readDocuments(most: number): number {
    const rows = this.#sql.documentsAfter.all(this.#documents.at(-1)?.id ?? 0, most) as unknown as DocumentRow[];
    for (const { id, fileId, role, length, unitLengths } of rows)
      this.#documents.push({ id, fileId, role: FILE_ROLES[role]!, length, unitLengths });
    return rows.length;
  }
}
