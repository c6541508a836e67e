// What the server and its SQL processes say to each other.
import type { Cell, EntityName } from './schema.js';

export interface WriteTask {
  kind: 'write';
  database: string;
  entity: EntityName;
  repository: string;
  /** The files whose old rows go. */
  removed: string[];
  /** In the order of the schema's columns. */
  rows: Cell[][];
}

export interface SelectTask {
  kind: 'select';
  database: string;
  statement: string;
  milliseconds: number;
}

export type Task = WriteTask | SelectTask;

export interface Selection {
  columns: string[];
  rows: Cell[][];
  /** Whether the statement has more rows than these. */
  hasMore: boolean;
  /** How many texts were shortened. */
  cutCells: number;
}

/** A `mistake` is the statement's, and says how to mend it. */
export type Outcome = { selection?: Selection; mistake?: string; fault?: string };
