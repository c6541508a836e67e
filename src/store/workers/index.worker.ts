import { join } from 'node:path';
import { messageOf, ToolError } from '../../platform/errors.js';
import { connect } from '../connection.js';
import { collectFacts } from '../facts/facts-store.js';
import { readContent } from '../file-content.js';
import { prepareStores } from '../prepare.js';
import { sealForGood } from '../seal.js';
import { analyse, decode } from './analyse.js';
import { readBatch } from './read-batch.js';
import { REFUSAL, type Tasks } from './tasks.js';
import { writeBatch } from './write-batch.js';

/** An error loses its class on the way from a worker, and keeps its cause. */
function passOn(error: unknown): never {
  throw error instanceof ToolError ? new Error(messageOf(error), { cause: REFUSAL }) : error;
}

export const prepare: Tasks['prepare'] = prepareStores;

export const seal: Tasks['seal'] = sealForGood;

export const collect: Tasks['collect'] = ({ facts, mostSpareBytes }) => collectFacts(facts, mostSpareBytes);

// Loaded only where there is a cluster.
export const importParcel: Tasks['importParcel'] = async (task) =>
  (await import('../facts/parcel.js')).importParcel(task);
export const describeFiles: Tasks['describeFiles'] = async (task) =>
  (await import('./describe.js')).describeFiles(task).catch(passOn);

export const indexBatch: Tasks['indexBatch'] = async (task) => {
  const database = connect(task.stores);
  try {
    const { records, restamped } = await readBatch(task, database).catch(passOn);
    writeBatch(database, { records, restamped, deletedIds: task.deletedIds });
    const reused = records.filter(({ facts }) => facts?.isReused).length;
    const parsed = records.filter(({ partRows }) => partRows).length - reused;
    return { written: records.map(({ row, signed }) => ({ row, signed })), restamped, parsed, reused };
  } finally {
    database.close();
  }
};

export const parseFile: Tasks['parseFile'] = ({ folder, files: [file], cursor }) => {
  Atomics.store(cursor, 0, 0);
  return analyse(folder, file!.path, decode(file!, readContent(join(folder.root, file!.path)))).catch(passOn);
};

// Piscina loads the default export when it starts a thread.
export default parseFile;
