import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, type TomlError } from 'smol-toml';
import { type ConfigFormat, type EntryPath, lineBreakOf, tryParse } from './config-format.js';

/** A table header, a key with its value, a comment or a blank line. */
interface Statement {
  text: string;
  isHeader: boolean;
  /** The full key that it sets or opens; empty for a comment or a blank line. */
  key: string[];
  value?: unknown;
}

export const tomlFormat: ConfigFormat = {
  parse(text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      // The rest of the message quotes the file, which may hold keys.
      const { message, line } = error as TomlError;
      throw new Error(`${message.split('\n')[0]} at line ${line}`, { cause: error });
    }
  },

  setFields(text, path, fields) {
    const lineBreak = lineBreakOf(text);
    const lineFor = (key: string, value: unknown): string => stringify({ [key]: value }).trimEnd() + lineBreak;
    const statements = statementsOf(text && !text.endsWith('\n') ? text + lineBreak : text);
    let header = statements.find(({ isHeader, key }) => isHeader && isDeepStrictEqual(key, path));
    if (!header) {
      header = { text: `${text && lineBreak}[${path.join('.')}]${lineBreak}`, isHeader: true, key: path };
      statements.push(header);
    }
    for (const [field, value] of Object.entries(fields)) {
      const known = statements.find(({ key }) => isDeepStrictEqual(key, [...path, field]));
      if (!known) header.text += lineFor(field, value);
      else if (!isDeepStrictEqual(known.value, value)) known.text = lineFor(field, value);
    }
    return statements.map((statement) => statement.text).join('');
  },

  removeEntry(text, path) {
    const statements = statementsOf(text);
    const isGapAbove = (position: number): boolean =>
      !statements[position]?.text.trim() && belongsTo(statements[position + 1], path);
    return statements
      .filter((statement, position) => !belongsTo(statement, path) && !isGapAbove(position))
      .map((statement) => statement.text)
      .join('');
  },
};

function belongsTo(statement: Statement | undefined, path: EntryPath): boolean {
  return isDeepStrictEqual(statement?.key.slice(0, path.length), path);
}

/** A statement is the fewest lines that parse, so a header-like line inside a long string is never taken for one. */
function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let table: string[] = [];
  let pending = '';
  for (const line of text.split(/(?<=\n)/)) {
    pending += line;
    const settings = tryParse(tomlFormat, pending);
    if (!settings) continue;
    const isHeader = pending.trimStart().startsWith('[');
    const { key, value } = onlyKeyOf(settings);
    if (isHeader) table = key;
    statements.push({ text: pending, isHeader, key: isHeader || key.length === 0 ? key : [...table, ...key], value });
    pending = '';
  }
  return statements;
}

/** Follows nested tables for as long as each holds one key. */
function onlyKeyOf(value: unknown, key: string[] = []): { key: string[]; value: unknown } {
  const [only, another] = typeof value === 'object' && !Array.isArray(value) ? Object.entries(value ?? {}) : [];
  return only && !another ? onlyKeyOf(only[1], [...key, only[0]]) : { key, value };
}
