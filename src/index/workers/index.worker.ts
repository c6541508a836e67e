import { getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { type Content, readContent } from '../file-content.js';
import { type FileRow, FILES_SCHEMA } from '../indexed-file.js';
import { sign, type Signed, UNKNOWN_CONTENT } from '../narrowing/grams.js';
import { SIGNATURES_SCHEMA } from '../narrowing/signatures.js';
import type { Database } from '../part.js';
import { parts } from '../parts.js';
import { reasonToSkipPath } from '../skip-rules.js';
import { prepareStore, withConnection } from '../store.js';
import { analyse, skipped } from './analyse.js';
import type { BatchFile, BatchResult, ParsedFile, Tasks, Tree } from './tasks.js';

const NICENESS = 5;

// On Linux alone this lowers one thread and not the process, which keeps requests ahead of indexing.
if (process.platform === 'linux') setPriority(Math.min(19, getPriority() + NICENESS));

interface FileRecord {
  row: FileRow;
  signed: Signed;
  /** One for each part; none for a skipped file. */
  partRows?: unknown[];
}

async function recordOf(tree: Tree, file: BatchFile, content: Content | undefined): Promise<FileRecord> {
  const { id, path } = file;
  const reason = reasonToSkipPath(path, tree.top);
  const { text, facts, problem }: ParsedFile = reason
    ? { problem: skipped(reason) }
    : await analyse(tree, file, content);
  const isIndexed = text !== undefined && problem?.kind !== 'skipped';
  return {
    row: {
      id,
      path,
      size: content?.size ?? 0,
      hash: content?.hash ?? 0,
      stamp: content?.stamp ?? NaN,
      language: facts?.language ?? null,
      symbols: facts?.symbols.length ?? 0,
      problem: problem?.kind ?? null,
      reason: problem?.reason ?? null,
    },
    signed: content ? sign(content.bytes, content.size) : UNKNOWN_CONTENT,
    partRows: isIndexed ? parts.map((part) => part.extract({ path, text, facts })) : undefined,
  };
}

/** One transaction, so that a file is stored whole or not at all. Writing a batch twice does no harm. */
function write(
  database: Database,
  records: FileRecord[],
  restamped: BatchResult['restamped'],
  deletedIds: number[],
): void {
  database.exec('BEGIN IMMEDIATE');
  const writers = parts.map((part) => part.openWriter(database));
  const deleteFile = database.prepare('DELETE FROM files WHERE id = ?');
  const deleteSignature = database.prepare('DELETE FROM signatures WHERE id = ?');
  for (const id of [...deletedIds, ...records.map(({ row }) => row.id)]) {
    if (deleteFile.run(id).changes === 0) continue;
    deleteSignature.run(id);
    for (const writer of writers) writer.remove(id);
  }
  const insertFile = database.prepare(
    'INSERT INTO files VALUES (:id, :path, :size, :hash, :stamp, :language, :symbols, :problem, :reason)',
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
  database.exec('COMMIT');
}

export const prepare: Tasks['prepare'] = (request) =>
  prepareStore(request, [FILES_SCHEMA, SIGNATURES_SCHEMA, ...parts.map(({ schema }) => schema)]);

export const indexBatch: Tasks['indexBatch'] = async ({ tree, files, cursor, folder, deletedIds, stop }) => {
  const records: FileRecord[] = [];
  const restamped: BatchResult['restamped'] = [];
  for (const [position, file] of files.entries()) {
    if (Atomics.load(stop, 0) === 1) break;
    Atomics.store(cursor, 0, position);
    const content = readContent(join(tree.root, file.path));
    if (content && content.hash === file.hash) restamped.push({ id: file.id, stamp: content.stamp });
    else records.push(await recordOf(tree, file, content));
  }
  Atomics.store(cursor, 0, -1);
  withConnection(folder, (database) => write(database, records, restamped, deletedIds));
  return { written: records.map(({ row, signed }) => ({ row, signed })), restamped };
};

export const parseFile: Tasks['parseFile'] = ({ tree, files: [file], cursor }) => {
  Atomics.store(cursor, 0, 0);
  return analyse(tree, file!, readContent(join(tree.root, file!.path)));
};

// Piscina loads the default export when it starts a thread.
export default parseFile;
