import { FILE_ROLES } from '../../files/roles.js';
import type { SegmentEntries } from '../../model/posting-list.js';
import type { TermDocument } from '../../model/terms.js';
import type { Pace } from '../../platform/pace.js';
import type { Database } from '../part.js';
import type { StoredFile } from '../stored-file.js';
import { findEntries, MAX_BLOCK_BITS } from './segment.js';

const DOCUMENTS_PER_READ = 1000;

export interface StoredDocument extends TermDocument {
  factsId: number | null;
}

type DocumentRow = Omit<StoredDocument, 'role'> & { role: number };

/** Undefined if the file is in another version than the document, as it is for a moment during an update. */
export function fileOfDocument(
  files: ReadonlyMap<number, StoredFile>,
  document: StoredDocument,
): StoredFile | undefined {
  const file = files.get(document.fileId);
  return (file?.factsId ?? null) === document.factsId ? file : undefined;
}

/**
 * Reads the term tables of one store. A document keeps its id through every merge, so entries that are read later
 * still fit a list of documents that was read earlier.
 */
export class TermReader {
  readonly #sql;
  #documents: readonly StoredDocument[] = [];

  constructor(database: Database) {
    this.#sql = {
      count: database.prepare('SELECT total(live_documents) AS count FROM term_segments'),
      documentIds: database.prepare(
        'SELECT json_group_array(id) AS json FROM (SELECT id FROM term_documents ORDER BY id)',
      ),
      documentsAfter: database.prepare(`SELECT id, file AS fileId, role, length, unit_lengths AS unitLengths,
        (SELECT facts FROM files WHERE files.id = file) AS factsId
        FROM term_documents WHERE id > ? ORDER BY id LIMIT ${DOCUMENTS_PER_READ}`),
      // `blockId` and `blockOf`, in one statement, so that no merge can come between the segments and their blocks.
      blocks: database.prepare(`SELECT first_document AS firstDocument, data FROM term_segments AS segment
        CROSS JOIN term_blocks AS block ON block.id = (segment.id << ${MAX_BLOCK_BITS}) + (? >> (32 - block_bits))`),
      // An ORDER BY within the aggregate would sort what is in order already.
      nameWords: database.prepare(
        'SELECT group_concat(word, char(10)) AS words FROM (SELECT word FROM term_name_words ORDER BY word)',
      ),
    };
  }

  /** Those that stand, by rising id. It reads only the ones that are new since the last time. */
  async documents(pace: Pace): Promise<readonly StoredDocument[]> {
    let documents = this.#documents.slice();
    for (let rows: DocumentRow[]; (rows = this.#sql.documentsAfter.all(documents.at(-1)?.id ?? 0)).length > 0;) {
      for (const { id, fileId, factsId, role, length, unitLengths } of rows)
        documents.push({ id, fileId, factsId, role: FILE_ROLES[role]!, length, unitLengths });
      if (pace.isDue) await pace.rest();
    }
    if (documents.length !== this.#sql.count.get().count) {
      const live: number[] = JSON.parse(this.#sql.documentIds.get().json);
      let next = 0;
      documents = documents.filter(({ id }) => id === live[next] && ++next);
    }
    return (this.#documents = documents);
  }

  entriesOf(key: number): SegmentEntries[] {
    const blocks: { firstDocument: number; data: Uint8Array }[] = this.#sql.blocks.all(key >>> 0);
    return blocks
      .sort((a, b) => a.firstDocument - b.firstDocument)
      .flatMap(({ firstDocument, data }) => {
        const bytes = findEntries(data, key);
        return bytes ? { firstDocument, bytes } : [];
      });
  }

  nameWords(): string {
    return this.#sql.nameWords.get().words ?? '';
  }
}
