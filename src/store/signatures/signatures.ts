import { Pace } from '../../platform/pace.js';
import type { Database } from '../part.js';
import type { Signed } from './grams.js';
import { SignatureTable } from './signature-table.js';

export const SIGNATURES_SCHEMA =
  'CREATE TABLE signatures (id INTEGER PRIMARY KEY, needsWalk INTEGER NOT NULL, signature BLOB NOT NULL)';

const ROWS_PER_READ = 500;

interface Row {
  id: number;
  needsWalk: number;
  signature: Uint8Array;
}

/** An index's signatures. Only text search needs them, so they are read from the store when it first asks. */
export class Signatures extends SignatureTable {
  areLoaded = false;
  #loading?: Promise<void>;

  constructor(
    private readonly database: Database,
    private readonly closed: AbortSignal,
  ) {
    super();
  }

  load(): Promise<void> {
    return (this.#loading ??= this.#read());
  }

  async #read(): Promise<void> {
    const select = this.database.prepare(`SELECT * FROM signatures WHERE id > ? ORDER BY id LIMIT ${ROWS_PER_READ}`);
    const pace = new Pace(this.closed);
    for (let rows: Row[], last = 0; (rows = select.all(last) as Row[]).length > 0; last = rows.at(-1)!.id) {
      for (const { id, signature, needsWalk } of rows) super.set(id, { signature, needsWalk: needsWalk === 1 });
      if (pace.isDue) await pace.rest();
    }
    this.areLoaded = true;
  }

  override set(id: number, signed: Signed): void {
    if (this.#loading) super.set(id, signed);
  }
}
