import { join } from 'node:path';
import { readContent } from '../file-content.js';
import { FILES_SCHEMA } from '../stored-file.js';
import { SIGNATURES_SCHEMA } from '../signatures/signatures.js';
import { parts } from '../parts.js';
import { prepareStore } from '../store.js';
import { analyse, decode } from './analyse.js';
import { readBatch } from './read-batch.js';
import type { Tasks } from './tasks.js';
import { writeBatch } from './write-batch.js';

export const prepare: Tasks['prepare'] = (request) =>
  prepareStore(request, [FILES_SCHEMA, SIGNATURES_SCHEMA, ...parts.map(({ schema }) => schema)]);

export const indexBatch: Tasks['indexBatch'] = async (task) => {
  const { records, restamped } = await readBatch(task);
  writeBatch(task.folder, { records, restamped, deletedIds: task.deletedIds });
  return { written: records.map(({ row, signed }) => ({ row, signed })), restamped };
};

export const parseFile: Tasks['parseFile'] = ({ tree, files: [file], cursor }) => {
  Atomics.store(cursor, 0, 0);
  return analyse(tree, file!.path, decode(file!, readContent(join(tree.root, file!.path))));
};

// Piscina loads the default export when it starts a thread.
export default parseFile;
