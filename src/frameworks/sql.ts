// The tables and routines that code names: in the text of a query, in a model's mapping, or to a query builder.
import type { KeyKind } from '../syntax/keys/facts.js';
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { Lines } from '../syntax/lines.js';
import { EVERY_LANGUAGE } from './shared/common.js';

// As in PostgreSQL, all beyond ASCII is a letter. Unicode's own classes take five times as long to compile.
const PART = String.raw`(?:\[[^[\]\n]{1,128}\]|\\?"[^"\\\n]{1,128}\\?"|\x60[^\x60\n]{1,128}\x60|[a-zA-Z_#\xa1-\uffff][\w$#\xa1-\uffff]*)`;
/** A name with its schema. Its one group is the last part. */
export const SQL_NAME = String.raw`(?:${PART}\.{1,2}){0,3}(${PART})`;

const TABLE = new RegExp(
  String.raw`\b(?:from|join|into|update|table|view|references|truncate|using|insert|delete|merge|copy|like|(?:index|trigger|policy)\b[^;()]{0,200}?\bon)\s+` +
    String.raw`(?:(?:only|lateral|if|not|exists|from|into|table|ignore|or|replace|set)\s+)*${SQL_NAME}`,
  'dgi',
);
const NEXT_TABLE = new RegExp(String.raw`(?:\s+(?:as\s+)?\w+)?\s*,\s*${SQL_NAME}`, 'diy');
const ROUTINE = new RegExp(
  String.raw`\b(?:call|exec|execute)\s+(?:@\w+\s*=\s*)?(?!function\b|procedure\b)${SQL_NAME}|(?<![\w$#\xa1-\uffff])(${PART})\(`,
  'dgi',
);
const NO_ROUTINE =
  /^(?:values|in|as|on|exists|key|unique|check|over|any|count|sum|min|max|cast|coalesce|now|n?(?:var)?char|decimal|numeric|\w*int)$/;
const QUERY =
  /^[\w@$]{0,3}["'`#\s(]*(?:--[^\n]*\n\s*)*(?:select\s[^]*?\bfrom\s|select\s+[\w.]+\(|insert\s+(?:\w+\s+){0,2}into\s|update\s+\S+\s+(?:\w+\s+){0,2}set\s|delete\s+from\s|merge\s+into\s|with\s+\w+[^]{0,200}?\bas\s*\(|(?:create|alter|drop|truncate)\s+(?:unique\s+)?(?:table|index|view)\s)/i;
/** A piece of a query that is put together. Only capitals tell it from prose. */
const CLAUSE = /(?:^[\w@$]{0,3}["'`\s]+(?:FROM|CALL|EXEC|EXECUTE)|\bJOIN)\s/;

/** SQL's names are the same in any case, and with any quotes. */
export const sqlKey = (name: string): string => name.replace(/^\\?["`[]|\\?["`\]]$/g, '').toLowerCase();

/** Each name that may be a table's or a routine's. One that no schema defines leads nowhere. */
export function namesInSql(code: string): { kind: KeyKind; name: string; at: number }[] {
  const found = new Map<number, { kind: KeyKind; name: string; at: number }>();
  const add = (kind: KeyKind, match: RegExpExecArray): void => {
    const group = match[1] ? 1 : 2;
    const [name, at] = [sqlKey(match[group]!), match.indices![group]![0]];
    if (kind === 'table' || !NO_ROUTINE.test(name)) found.set(at, { kind, name, at });
  };
  for (const match of code.matchAll(ROUTINE)) add('rpc', match);
  for (const first of code.matchAll(TABLE)) {
    const isSource = /^(?:from|join)/i.test(first[0]);
    if (isSource && code[first.index + first[0].length] === '(') continue;
    for (let match: RegExpExecArray | null = first; match; match = isSource ? NEXT_TABLE.exec(code) : null) {
      add('table', match);
      NEXT_TABLE.lastIndex = match.index + match[0].length;
    }
  }
  return [...found.values()];
}

function useTable(name: Form | undefined, file: KeyReader, at: { line: number } | undefined = name): void {
  const table = /^(?:\w+\.)?(\w+)(?: +(?:as +)?\w+)?$/i.exec(name?.literal ?? '')?.[1];
  if (table && at) file.consume('table', sqlKey(table), at);
}

const byFirstArgument: CallRule = ({ args }, file) => useTable(args[0], file);

export const sql: Framework = {
  id: 'sql',
  languages: EVERY_LANGUAGE,
  longText(node, file) {
    const { text } = node;
    if (!QUERY.test(text) && !CLAUSE.test(text)) return;
    const lines = new Lines(text);
    // The string's own quotes must not pair up with those of a name.
    const code = text.replace(/^[\w@$]{0,3}["'`]+|["'`]$/g, (quotes) => ' '.repeat(quotes.length));
    for (const { kind, name, at } of namesInSql(code))
      file.consume(kind, name, { line: node.line + lines.lineAt(at) - 1 });
  },
  calls: {
    'table Table ToTable knex selectFrom insertInto updateTable deleteFrom innerJoin leftJoin pgTable mysqlTable sqliteTable':
      byFirstArgument,
    'from From into Into': (call, file) =>
      !/Array$|^Buffer$|^String$/.test(call.receiver?.name ?? 'Array') && useTable(call.args[0], file),
    'rpc callproc': ({ args: [name] }, file) => void (name?.literal && file.consume('rpc', sqlKey(name.literal), name)),
  },
  decorators: {
    'Table Entity TableName': (decorator, model, file) =>
      useTable(decorator.option('name', 'tableName', 'value') ?? decorator.args[0], file, model),
  },
  assignments: {
    '__tablename__ db_table table_name $table table tableName': (_, value, file) =>
      useTable(value, file, file.declarations.around(value.node)?.owner),
  },
};
