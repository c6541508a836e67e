import { LRUCache } from 'lru-cache';
import type { FileRow } from '../stored-file.js';
import type { Signed } from '../signatures/grams.js';
import type { Database } from '../part.js';
import { parts } from '../parts.js';
import { connect } from '../store.js';
import type { BatchResult } from './tasks.js';

export interface FileRecord {
  row: FileRow;
  signed: Signed;
  /** One for each part; none for a skipped file. */
  partRows?: unknown[];
}

export interface Batch {
  records: FileRecord[];
  restamped: BatchResult['restamped'];
  deletedIds: number[];
}

// Kept between batches: the binding holds a closed connection's files until its statements are garbage collected.
const connections = new LRUCache<string, Database>({
  max: 4,
  memoMethod: connect,
  dispose: (database) => database.close(),
});

function write(database: Database, { records, restamped, deletedIds }: Batch): void {
  const writers = parts.map((part) => part.openWriter(database));
  const deleteFile = database.prepare('DELETE FROM files WHERE id = ?');
  const deleteSignature = database.prepare('DELETE FROM signatures WHERE id = ?');
  for (const id of [...deletedIds, ...records.map(({ row }) => row.id)]) {
    if (deleteFile.run(id).changes === 0) continue;
    deleteSignature.run(id);
    for (const writer of writers) writer.remove(id);
  }
  const insertFile = database.prepare(
    'INSERT INTO files VALUES (:id, :path, :size, :content, :stamp, :clean, :language, :symbols, :problem, :reason)',
  );
  const insertSignature = database.prepare('INSERT INTO signatures VALUES (?, ?, ?)');
  for (const { row, signed, partRows } of records.toSorted((a, b) => a.row.id - b.row.id)) {
    insertFile.run(row);
    insertSignature.run(row.id, Number(signed.needsWalk), signed.signature);
    partRows?.forEach((partRow, position) => writers[position]!.insert(row.id, partRow));
  }
  const restamp = database.prepare('UPDATE files SET stamp = :stamp WHERE id = :id');
  for (const change of restamped) restamp.run(change);
  for (const writer of writers) writer.flush?.();
}

/** One transaction, so that a file is stored whole or not at all. Writing a batch twice does no harm. */
export function writeBatch(store: string, batch: Batch): void {
  const database = connections.memo(store);
  database.exec('BEGIN IMMEDIATE');
  try {
    write(database, batch);
    database.exec('COMMIT');
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}
