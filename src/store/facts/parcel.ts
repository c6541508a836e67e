// Takes in the facts that came with a repository from the cluster, so that its files need no parsing.
import { createReadStream, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { type Content, unsqueezed } from '../../cluster/contents.js';
import { codeOf } from '../../platform/errors.js';
import type { FileFacts } from '../../syntax/facts.js';
import { withConnection } from '../connection.js';
import { FactsTable, type PackedFacts, packFacts } from './facts-table.js';

const FILES_A_TRANSACTION = 200;

function packedFrom(line: string): PackedFacts {
  const { factsKey, outline, uses } = JSON.parse(line) as Content;
  const facts: FileFacts = { ...unsqueezed<FileFacts>(outline!), uses: uses ? unsqueezed(uses) : undefined };
  return packFacts(facts, Buffer.from(factsKey!, 'base64'));
}

/** `parcel` is a file with one content a line. It is deleted, and another server may have done that already. */
export async function importParcel(task: { parcel: string; facts: string }): Promise<void> {
  const waiting: PackedFacts[] = [];
  const store = (): void =>
    withConnection({ facts: task.facts }, (database) => {
      database.exec('BEGIN IMMEDIATE');
      const table = new FactsTable(database);
      for (const packed of waiting.splice(0)) table.put(packed);
      database.exec('COMMIT');
    });
  try {
    for await (const line of createInterface(createReadStream(task.parcel)))
      if (waiting.push(packedFrom(line)) === FILES_A_TRANSACTION) store();
    store();
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  } finally {
    // A damaged one too, so that the next try parses the files.
    rmSync(task.parcel, { force: true });
  }
}
