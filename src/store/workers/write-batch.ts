import { FactsTable, type PackedFacts } from '../facts/facts-table.js';
import type { FileRow } from '../stored-file.js';
import type { Signed } from '../signatures/grams.js';
import type { Database } from '../part.js';
import { parts } from '../parts.js';
import type { BatchResult } from './tasks.js';

export interface FileRecord {
  row: FileRow;
  signed: Signed;
  facts?: PackedFacts;
  /** One for each part; none for a skipped file. */
  partRows?: unknown[];
}

export interface Batch {
  records: FileRecord[];
  restamped: BatchResult['restamped'];
  deletedIds: number[];
}

/** One transaction over both stores, so that a file is stored whole or not at all. Writing a batch twice does no harm. */
export function writeBatch(database: Database, { records, restamped, deletedIds }: Batch): void {
  database.exec('BEGIN IMMEDIATE');
  const writers = parts.map((part) => part.openWriter(database));
  const factsTable = new FactsTable(database);
  const deleteFile = database.prepare('DELETE FROM files WHERE id = ? RETURNING facts');
  const deleteSignature = database.prepare('DELETE FROM signatures WHERE id = ?');
  for (const id of [...deletedIds, ...records.map(({ row }) => row.id)]) {
    const [old] = deleteFile.all(id) as Pick<FileRow, 'facts'>[];
    if (!old) continue;
    if (old.facts) factsTable.release(old.facts);
    deleteSignature.run(id);
    for (const writer of writers) writer.remove(id);
  }
  const insertFile = database.prepare(
    `INSERT INTO files
    VALUES (:id, :path, :size, :content, :stamp, :clean, :facts, :language, :symbols, :problem, :reason, :retry, :lines)`,
  );
  const insertSignature = database.prepare('INSERT INTO signatures VALUES (?, ?, ?)');
  for (const { row, signed, facts, partRows } of records.toSorted((a, b) => a.row.id - b.row.id)) {
    row.facts = facts ? factsTable.put(facts) : null;
    insertFile.run(row);
    insertSignature.run(row.id, Number(signed.needsWalk), signed.signature);
    partRows?.forEach((partRow, position) => writers[position]!.insert(row.id, partRow));
  }
  const restamp = database.prepare('UPDATE files SET stamp = :stamp WHERE id = :id');
  for (const change of restamped) restamp.run(change);
  for (const writer of writers) writer.flush?.();
  database.exec('COMMIT');
}
