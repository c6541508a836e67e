import { join } from 'node:path';
import { type Content, readContent } from '../file-content.js';
import { FILES_SCHEMA } from '../indexed-file.js';
import { sign, UNKNOWN_CONTENT } from '../narrowing/grams.js';
import { SIGNATURES_SCHEMA } from '../narrowing/signatures.js';
import { parts } from '../parts.js';
import { reasonToSkipPath } from '../skip-rules.js';
import { prepareStore } from '../store.js';
import { analyse, skipped } from './analyse.js';
import type { BatchFile, BatchResult, ParsedFile, Tasks, Tree } from './tasks.js';
import { type FileRecord, writeBatch } from './write-batch.js';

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
  writeBatch(folder, { records, restamped, deletedIds });
  return { written: records.map(({ row, signed }) => ({ row, signed })), restamped };
};

export const parseFile: Tasks['parseFile'] = ({ tree, files: [file], cursor }) => {
  Atomics.store(cursor, 0, 0);
  return analyse(tree, file!, readContent(join(tree.root, file!.path)));
};

// Piscina loads the default export when it starts a thread.
export default parseFile;
