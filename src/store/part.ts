import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import type { FileFacts } from '../syntax/facts.js';

export type Database = DatabaseSyncInstance;

export interface SourceFile {
  path: string;
  /** Decoded, with secrets masked. */
  text: string;
  facts: FileFacts | undefined;
}

export interface PartWriter<Row> {
  /** Ids rise within a transaction, and come after all its removals. */
  insert(id: number, row: Row): void;
  /** The id may have no row. */
  remove(id: number): void;
  /** Called last, before the commit. */
  flush?(): void;
}

/** Tables that are derived from each text file, in the same worker pass and the same transaction as its facts. */
export interface IndexPart<Row> {
  schema: string;
  /** It reads no `uses`, so it can wait until the whole batch is parsed. */
  canWait?: boolean;
  /** Runs outside the transaction, so the costly work belongs here. */
  extract(file: SourceFile): Row;
  openWriter(database: Database): PartWriter<Row>;
}
