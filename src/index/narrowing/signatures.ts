import { Pace } from '../../workspace/listing/pace.js';
import type { Database } from '../part.js';
import { hasBit, type Signed } from './grams.js';
import type { Requirement } from './required-words.js';

export const SIGNATURES_SCHEMA =
  'CREATE TABLE signatures (id INTEGER PRIMARY KEY, needsWalk INTEGER NOT NULL, signature BLOB NOT NULL)';

const ROWS_PER_READ = 500;
const CHUNK_BYTES = 2 ** 20;

interface Row {
  id: number;
  needsWalk: number;
  signature: Uint8Array;
}

/** A signature, as part of a larger buffer. */
interface Slot {
  bytes: Uint8Array;
  offset: number;
  length: number;
  needsWalk: boolean;
}

function meets(slot: Slot, { bits, choices }: Requirement): boolean {
  for (const bit of bits) if (!hasBit(slot.bytes, slot.offset, slot.length, bit)) return false;
  for (const options of choices) if (!options.some((option) => meets(slot, option))) return false;
  return true;
}

export function mayMatch({ signature, needsWalk }: Signed, requirement: Requirement): boolean {
  return meets({ bytes: signature, offset: 0, length: signature.length, needsWalk }, requirement);
}

/** Every file's signature, in memory. They share large buffers, since a buffer of its own costs more than most hold. */
export class Signatures {
  readonly #slots: (Slot | undefined)[] = [];
  #chunk = new Uint8Array(0);
  #used = 0;
  #state: 'unread' | 'loading' | 'loaded' = 'unread';

  constructor(
    private readonly database: Database,
    private readonly closed: AbortSignal,
  ) {}

  get areLoaded(): boolean {
    return this.#state === 'loaded';
  }

  /** Only text search needs them, so they are read when it first asks. */
  async load(): Promise<void> {
    if (this.#state !== 'unread') return;
    this.#state = 'loading';
    const select = this.database.prepare(`SELECT * FROM signatures WHERE id > ? ORDER BY id LIMIT ${ROWS_PER_READ}`);
    const pace = new Pace(this.closed);
    for (let rows: Row[], last = 0; (rows = select.all(last) as Row[]).length > 0; last = rows.at(-1)!.id) {
      for (const { id, signature, needsWalk } of rows) this.set(id, { signature, needsWalk: needsWalk === 1 });
      if (pace.isDue) await pace.rest();
    }
    this.#state = 'loaded';
  }

  set(id: number, { signature, needsWalk }: Signed): void {
    if (this.#state === 'unread') return;
    const { length } = signature;
    const old = this.#slots[id];
    const slot = old?.length === length ? { ...old, needsWalk } : this.#allocate(length, needsWalk);
    slot.bytes.set(signature, slot.offset);
    while (this.#slots.length < id) this.#slots.push(undefined);
    this.#slots[id] = slot;
  }

  delete(id: number): void {
    if (this.#slots[id]) this.#slots[id] = undefined;
  }

  /** The ids of the files that may match, each with whether it needs a walk. */
  candidates(requirement: Requirement): { id: number; needsWalk: boolean }[] {
    const found = [];
    for (let id = 0; id < this.#slots.length; id++) {
      const slot = this.#slots[id];
      if (slot && meets(slot, requirement)) found.push({ id, needsWalk: slot.needsWalk });
    }
    return found;
  }

  #allocate(length: number, needsWalk: boolean): Slot {
    if (this.#used + length > this.#chunk.length) {
      this.#chunk = new Uint8Array(CHUNK_BYTES);
      this.#used = 0;
    }
    this.#used += length;
    return { bytes: this.#chunk, offset: this.#used - length, length, needsWalk };
  }
}
