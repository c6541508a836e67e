import { matchAt } from '../../platform/patterns.js';
import { namesInSql, SQL_NAME, sqlKey } from '../../frameworks/sql.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { Scanner, type Token } from '../shared/scanner.js';
import { closerOf, type Range, splitOutside } from '../shared/templates/brackets.js';
import { codeOf, routineEnd, statementEnd } from './extent.js';

const KINDS: Record<string, SymbolKind> = {
  table: 'struct',
  view: 'struct',
  type: 'type',
  domain: 'type',
  procedure: 'function',
  proc: 'function',
  function: 'function',
  trigger: 'function',
  event: 'function',
  package: 'class',
  index: 'constant',
  sequence: 'constant',
  policy: 'constant',
  synonym: 'constant',
  schema: 'constant',
};
const MODIFIER = String.raw`or|replace|alter|temp|temporary|global|local|unique|unlogged|materialized|recursive|virtual|foreign|external|transient|secure|constraint|(?:non)?clustered|columnstore|fulltext|spatial|bitmap|(?:non)?editionable|force|sql\s+security\s+\w+|(?:definer|algorithm)\s*=\s*[^\s]*(?:\s*@\s*)?`;
const HEAD = new RegExp(
  String.raw`\b(create|alter)\s+(?:(?:${MODIFIER})\s+){0,8}(${Object.keys(KINDS).join('|')})\s+(?:(?:body|concurrently|if|not|exists|only)\s+)*(?!on\s)${SQL_NAME}`,
  'dgiu',
);
const PACKAGE_MEMBER = new RegExp(String.raw`^[ \t]*((?:procedure|function)\s+)${SQL_NAME}`, 'dgimu');
const COLUMN = new RegExp(
  String.raw`\s*(?!(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|period)\b|(?:key|index)\s*\S*\s*\((?!\d))${SQL_NAME}`,
  'diuy',
);
/** As sqlc and its like name a query. */
const NAMED_QUERY = /^--\s*name:\s*([\w-]+)/dgm;
/** A dump names its tables on every line. */
const MAX_MENTIONS = 200;

function nameAt(match: RegExpExecArray, group: number): Token {
  const isQuoted = /^["`[]/.test(match[group]!);
  return {
    text: isQuoted ? match[group]!.slice(1, -1) : match[group]!,
    at: match.indices![group]![0] + Number(isQuoted),
  };
}

function readColumns(code: string, from: number, out: Scanner): void {
  const open = matchAt(/\s*\(/y, code, from);
  const start = from + (open?.[0].length ?? 0);
  const parts: Range[] = open ? splitOutside(code, [start, closerOf(code, start - 1)], /,/) : [];
  for (const [at, stop] of parts) {
    const column = matchAt(COLUMN, code, at);
    const end =
      at +
      out.text
        .slice(at, stop)
        .replace(/--.*\s*$/, '')
        .trimEnd().length;
    if (column && column.index + column[0].length <= stop)
      out.leaf({ kind: 'property', name: nameAt(column, 1), start: column.indices![1]![0], end });
  }
}

function readPackage(code: string, from: number, out: Scanner): void {
  for (let match, at = from; (match = matchAt(PACKAGE_MEMBER, code, at));) {
    const [name, start] = [nameAt(match, 2), match.indices![1]![0]];
    at = Math.max(name.at, routineEnd(code, name.at, true));
    out.leaf({ kind: 'method', name, start, end: headEnd(code, name.at, at) }, at);
    out.key('provides', 'rpc', sqlKey(name.text), name.at);
  }
}

function headEnd(code: string, from: number, end: number, stop = /\s(?:as|is|begin|language)\b(?![^()]*\))/i): number {
  const length = code.slice(from, Math.min(end, from + 1000)).search(stop);
  return length < 0 ? end : from + length;
}

/** Gives where the statement ends. */
function readDefinition(code: string, head: RegExpExecArray, out: Scanner): number {
  const [sort, name, from] = [head[2]!.toLowerCase(), nameAt(head, 3), head.index + head[0].length];
  const isRoutine = KINDS[sort] === 'function';
  const packageEnd = sort === 'package' ? (matchAt(/\s*^\/[ \t]*\r?$/gm, code, from)?.index ?? code.length) : undefined;
  const end = packageEnd ?? (isRoutine ? routineEnd(code, from) : statementEnd(code, from));
  const statement = code.slice(0, end);
  // SQL Server's `ALTER PROCEDURE` and `ALTER VIEW` give the whole definition.
  const isChange = /^a/i.test(head[1]!) && (sort === 'table' || !/\sas\s/i.test(code.slice(from, end)));
  if (isChange && /\bowner\s+to\b/i.test(code.slice(from, end))) return end;
  const kind = isChange ? 'impl' : KINDS[sort]!;
  const stop = kind === 'struct' ? /\s*\(|\sas\b/i : kind === 'impl' || kind === 'type' ? /;/ : undefined;
  out.open({ kind, name, start: head.index, end: headEnd(code, from, end, stop) });
  if (kind === 'struct' || kind === 'function') out.provide(kind === 'struct' ? 'table' : 'rpc', sqlKey(name.text));
  if (sort === 'table' && !isChange) readColumns(statement, from, out);
  if (sort === 'package') readPackage(statement, from, out);
  out.close(end);
  return end;
}

export function scanSql(text: string, lines: Lines): Scan {
  const out = new Scanner('sql', text, lines, /^\s*(?:--|\/?\*)/);
  const code = codeOf(text);
  const heads = [...code.matchAll(HEAD), ...text.matchAll(NAMED_QUERY)].sort((a, b) => a.index - b.index);
  let end = 0;
  for (const head of heads) {
    if (head.index < end) continue;
    if (head[2]) end = readDefinition(code, head, out);
    else {
      end = statementEnd(code, matchAt(/\S|$/g, code, head.index)!.index + 1);
      out.leaf({ kind: 'function', name: nameAt(head, 1), start: head.index, end: head.index + head[0].length }, end);
    }
  }
  const defined = new Set(heads.flatMap((head) => (/^c/i.test(head[0]) ? head.indices![3]![0] : [])));
  const counts = new Map<string, number>();
  for (const { kind, name, at } of namesInSql(code)) {
    const count = counts.set(name, (counts.get(name) ?? 0) + 1).get(name)!;
    if (!defined.has(at) && count <= MAX_MENTIONS) out.key('consumes', kind, name, at);
  }
  return out.finish();
}
