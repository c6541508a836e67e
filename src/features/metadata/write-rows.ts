import { DatabaseSync } from '@photostructure/sqlite';
import { columnsOf, entities, ENTITY_NAMES } from './schema.js';
import type { WriteTask } from './tasks.js';

const BUSY_TIMEOUT_MS = 10_000;

function schema(): string {
  const tables = ENTITY_NAMES.map((entity) => {
    const columns = Object.entries(entities[entity].columns).map(([name, [type]]) => `${name} ${type}`);
    return `CREATE TABLE IF NOT EXISTS ${entity} (${columns.join(', ')});
      CREATE INDEX IF NOT EXISTS ${entity}_by_path ON ${entity} (path, repository);`;
  });
  // SQLite makes a passing index for a join, but scans anew for each row of a correlated subquery.
  return `${tables.join('')} CREATE INDEX IF NOT EXISTS imports_by_target ON imports (target);
    CREATE INDEX IF NOT EXISTS imports_by_identifier ON imports (target_identifier);
    CREATE INDEX IF NOT EXISTS keys_by_name ON keys (name);`;
}

/** One transaction, so a statement sees all of a file's old rows or all of its new ones. */
export function writeRows({ database: path, entity, repository, removed, rows }: WriteTask): void {
  const database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    // The database does not outlive the server, so nothing needs to reach the disk.
    database.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${schema()}`);
    const remove = database.prepare(`DELETE FROM ${entity} WHERE path = ? AND repository = ?`);
    const insert = database.prepare(`INSERT INTO ${entity} VALUES (${columnsOf(entity).fill('?').join(', ')})`);
    for (const file of removed) remove.run(file, repository);
    for (const row of rows) insert.run(...row);
    database.exec('COMMIT');
  } finally {
    database.close();
  }
}
