import { sumOf } from '../../platform/collections.js';
import type { FileTerms } from '../../syntax/terms/extract-terms.js';
import { FILE_ROLES } from '../../files/roles.js';
import type { Database, PartWriter } from '../part.js';
import { type SegmentSize, segmentsToMerge } from './merge-policy.js';
import { blockId } from './segment.js';
import { buildSegment, mergeSegments, type Segment } from './segment-writer.js';

interface StoredSegment extends SegmentSize {
  id: number;
  firstDocument: number;
  lastDocument: number;
}

const STATEMENTS = {
  addDocument: 'INSERT INTO term_documents (file, role, length, unit_lengths) VALUES (?, ?, ?, ?)',
  removeDocument: 'DELETE FROM term_documents WHERE file = ? RETURNING id',
  documentsBetween: 'SELECT id FROM term_documents WHERE id BETWEEN ? AND ? ORDER BY id',
  countRemoval: `UPDATE term_segments SET live_documents = live_documents - 1
    WHERE ? BETWEEN first_document AND last_document`,
  segments: `SELECT id, first_document AS firstDocument, last_document AS lastDocument, documents,
    live_documents AS liveDocuments, bytes FROM term_segments ORDER BY first_document`,
  addSegment: `INSERT INTO term_segments (first_document, last_document, documents, live_documents, block_bits, bytes)
    VALUES (?, ?, ?, ?, ?, ?)`,
  removeSegment: 'DELETE FROM term_segments WHERE id = ?',
  addBlock: 'INSERT INTO term_blocks VALUES (?, ?)',
  takeBlocks: 'DELETE FROM term_blocks WHERE id >= ? AND id < ? RETURNING id, data',
  addNameWords: 'INSERT OR IGNORE INTO term_name_words SELECT value FROM json_each(?)',
};

type Statements = Record<keyof typeof STATEMENTS, ReturnType<Database['prepare']>>;

/** Writes the files of one transaction as one segment, and merges segments as they pile up. */
export class TermWriter implements PartWriter<FileTerms> {
  readonly #sql: Statements;
  #added: { document: number; terms: FileTerms }[] = [];

  constructor(database: Database) {
    const prepared = Object.entries(STATEMENTS).map(([name, sql]) => [name, database.prepare(sql)]);
    this.#sql = Object.fromEntries(prepared) as Statements;
  }

  insert(file: number, terms: FileTerms): void {
    const { role, length, unitLengths } = terms;
    const { lastInsertRowid } = this.#sql.addDocument.run(file, FILE_ROLES.indexOf(role), length, unitLengths);
    this.#added.push({ document: Number(lastInsertRowid), terms });
  }

  remove(file: number): void {
    for (const { id } of this.#sql.removeDocument.all(file) as { id: number }[]) this.#sql.countRemoval.run(id);
  }

  flush(): void {
    const added = this.#added;
    this.#added = [];
    const documents = added.map(({ document }) => document);
    if (added.length > 0) this.#store(buildSegment(added), documents);
    this.#sql.addNameWords.run(JSON.stringify([...new Set(added.flatMap(({ terms }) => terms.nameWords))]));

    for (;;) {
      const run = segmentsToMerge(this.#sql.segments.all() as unknown as StoredSegment[]);
      if (run.length === 0) return;
      this.#merge(run);
    }
  }

  #merge(run: StoredSegment[]): void {
    const rows = this.#sql.documentsBetween.all(run[0]!.firstDocument, run.at(-1)!.lastDocument) as { id: number }[];
    const live = rows.map(({ id }) => id);
    const segments = run.map(({ id, firstDocument }) => ({ firstDocument, blocks: this.#take(id) }));
    const liveBytes = run.reduce(
      (sum, { bytes, liveDocuments, documents }) => sum + (bytes * liveDocuments) / documents,
      0,
    );
    if (live.length > 0) this.#store(mergeSegments(segments, live, liveBytes), live);
  }

  /** Removes a segment, and returns its blocks in order. */
  #take(segment: number): Uint8Array[] {
    this.#sql.removeSegment.run(segment);
    const rows = this.#sql.takeBlocks.all(blockId(segment, 0), blockId(segment + 1, 0)) as {
      id: number;
      data: Uint8Array;
    }[];
    return rows.sort((a, b) => a.id - b.id).map(({ data }) => data);
  }

  #store({ blockBits, blocks }: Segment, documents: number[]): void {
    const [first, count] = [documents[0]!, documents.length];
    const bytes = sumOf(blocks, (block) => block.length);
    const segment = Number(
      this.#sql.addSegment.run(first, documents.at(-1)!, count, count, blockBits, bytes).lastInsertRowid,
    );
    blocks.forEach((block, position) => {
      if (block.length > 0) this.#sql.addBlock.run(blockId(segment, position), block);
    });
  }
}
