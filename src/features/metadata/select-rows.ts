// Runs a caller's statement on a connection that can do nothing but read the documented tables.
import { constants, DatabaseSync } from '@photostructure/sqlite';
import type { Database } from '../../store/part.js';
import { messageOf } from '../../platform/errors.js';
import { adviceOn, ONLY_SELECT, TABLES } from './advice.js';
import { type Cell, ENTITY_NAMES, limits } from './schema.js';
import type { Outcome, Selection, SelectTask } from './tasks.js';

const BUSY_TIMEOUT_MS = 1000;
const MAX_VALUE_BYTES = 2 ** 20;
/** More than the largest reply holds. */
const MAX_RESULT_CHARS = 100_000;
/** White space, comments and empty statements. */
const FILLER = /^(?:[\s;]|--[^\n]*|\/\*[^]*?(?:\*\/|$))*/;
/** SQLite's codes for a fault of the machine or the file, which no other statement would mend. */
const FAULT_CODES = new Set([5, 10, 11, 13, 14, 26]);

function names(database: Database, query: string): Set<string> {
  return new Set(
    database
      .prepare(query)
      .all()
      .map(({ name }) => name),
  );
}

/** Returns what reads the reason for the latest refusal. */
function confine(database: Database): () => string | undefined {
  database.exec('PRAGMA temp_store = MEMORY');
  const functions = names(
    database,
    "SELECT name FROM pragma_function_list WHERE builtin AND name NOT GLOB 'sqlite_*' AND name <> 'load_extension'",
  ).add('regexp');
  const modules = names(database, 'SELECT name FROM pragma_module_list');
  database.function('regexp', { deterministic: true }, (pattern: unknown, text: unknown) =>
    text === null ? null : Number(new RegExp(String(pattern)).test(String(text))),
  );
  Object.assign(database.limits, { length: MAX_VALUE_BYTES, column: limits.columns, attach: 0 });

  const refusalOf = (action: number, first: string, second: string): string | undefined => {
    if (action === constants.SQLITE_SELECT || action === constants.SQLITE_RECURSIVE) return undefined;
    if (action === constants.SQLITE_FUNCTION)
      return functions.has(second) ? undefined : `${second}() is not allowed. Use SQLite's core functions.`;
    if (action !== constants.SQLITE_READ)
      return /^sqlite_/.test(first) ? `Only plain tables can be read. ${TABLES}` : ONLY_SELECT;
    // To count the rows of a WITH clause is to read no column of a table of that name.
    const isClause = !second && !modules.has(first) && !/^(?:sqlite|pragma|jsonb?)_/.test(first);
    return isClause || ENTITY_NAMES.some((name) => name === first) ? undefined : `${first} cannot be read. ${TABLES}`;
  };
  let refusal: string | undefined;
  database.setAuthorizer((action, first, second) => {
    const reason = refusalOf(action, first?.toLowerCase() ?? '', second?.toLowerCase() ?? '');
    refusal ??= reason;
    return reason ? constants.SQLITE_DENY : constants.SQLITE_OK;
  });
  return () => refusal;
}

/** What JSON has no form for becomes text. */
function cellOf(value: unknown): Cell {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  return value instanceof Uint8Array ? `x'${Buffer.from(value).toString('hex')}'` : (value as Cell);
}

function collect(columns: string[], rows: Iterable<unknown[]>): Selection {
  const selection: Selection = { columns, rows: [], hasMore: false, cutCells: 0 };
  const capped = (cell: Cell): Cell => {
    if (typeof cell !== 'string' || cell.length <= limits.cellChars) return cell;
    selection.cutCells++;
    return `${cell.slice(0, limits.cellChars).replace(/[\ud800-\udbff]$/, '')}...`;
  };
  let chars = 0;
  for (const row of rows) {
    if (selection.rows.length === limits.rows || chars > MAX_RESULT_CHARS) return { ...selection, hasMore: true };
    const cells = row.map((value) => capped(cellOf(value)));
    selection.rows.push(cells);
    chars += cells.join().length;
  }
  return selection;
}

function select(database: Database, statement: string): Outcome {
  if (!/^(?:select|with|values)\b/i.test(statement)) return { mistake: ONLY_SELECT };
  const prepared = database.prepare(statement);
  // SQLite compiles the first statement alone, and shows it with NULL in place of each parameter.
  const compiled = prepared.expandedSQL ?? '';
  if (!statement.startsWith(compiled))
    return { mistake: 'Parameters such as ? are not taken. Write each value into the statement.' };
  if (statement.slice(compiled.length).replace(FILLER, ''))
    return { mistake: 'Send one statement a call. Join several with UNION ALL or WITH.' };
  prepared.setReadBigInts(true);
  prepared.setReturnArrays(true);
  return {
    selection: collect(
      prepared.columns().map(({ name }) => name),
      prepared.iterate(),
    ),
  };
}

export function selectRows({ database: path, statement }: SelectTask): Outcome {
  const database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  const refusal = confine(database);
  try {
    return select(database, statement.replace(FILLER, ''));
  } catch (error) {
    if (FAULT_CODES.has((error as { errcode?: number }).errcode! & 0xff)) throw error;
    return { mistake: refusal() ?? adviceOn(messageOf(error), statement) };
  } finally {
    database.close();
  }
}
