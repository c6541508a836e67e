/** Facts as stored. Plain JSON would be four times the size, and compressing that took a quarter of the parse time. */
import { deflateSync, inflateSync } from 'node:zlib';
import { sumOf } from '../../platform/collections.js';
import type { FileFacts, SymbolFacts } from '../../syntax/facts.js';
import { Field, type FileUses, SiteField } from '../../syntax/uses/facts.js';

/** Only generated files give this much, and those compress well. */
const MIN_COMPRESSED_CHARS = 100_000;
const MAX_VARINT_BYTES = 5;
const INTEGER_LISTS = ['expressions', 'lists', 'declarations', 'sites'] as const;
/** A row of these tables is stored as its difference from the row before, which mostly fits one byte a field. */
const ROW_WIDTHS: Partial<Record<(typeof INTEGER_LISTS)[number], number>> = {
  declarations: Field.Count,
  sites: SiteField.Count,
};

type Outline = Omit<FileFacts, 'uses'>;
export type PackedOutline = string | Uint8Array;
export type PackedUses = [json: string, integers: Uint8Array];

// prettier-ignore
const rowOf = (s: SymbolFacts) => [
  s.name, s.kind, s.parent, s.startLine, s.startLine - s.leadLine, s.endLine - s.startLine, s.nameLine - s.startLine,
  s.nameColumn, s.signature, Number(s.exported), s.complexity ?? 0, s.doc ?? 0, s.form ?? 0, s.owner ?? 0,
] as const;

/** Most symbols lack the last few fields. */
function shortRowOf(symbol: SymbolFacts): unknown[] {
  const row = rowOf(symbol);
  let length: number = row.length;
  while (row[length - 1] === 0) length--;
  return row.slice(0, length);
}

function symbolOf(row: ReturnType<typeof rowOf>): SymbolFacts {
  const startLine = row[3];
  return {
    name: row[0],
    kind: row[1],
    parent: row[2],
    startLine,
    leadLine: startLine - row[4],
    endLine: startLine + row[5],
    nameLine: startLine + row[6],
    nameColumn: row[7],
    signature: row[8],
    exported: row[9] === 1,
    doc: row[11] || undefined,
    form: row[12] || undefined,
    owner: row[13] || undefined,
    complexity: row[10] || undefined,
  } satisfies Record<keyof SymbolFacts, unknown>;
}

export function packOutline(outline: Outline): PackedOutline {
  const json = JSON.stringify({ ...outline, symbols: outline.symbols.map(shortRowOf) });
  return json.length < MIN_COMPRESSED_CHARS ? json : deflateSync(json, { level: 1 });
}

export function unpackOutline(packed: PackedOutline): Outline {
  const stored = JSON.parse(typeof packed === 'string' ? packed : inflateSync(packed).toString());
  return { ...stored, symbols: stored.symbols.map(symbolOf) };
}

/** Seven bits a byte. The sign is the lowest bit, so that -1 is short too. */
function writeIntegers(integers: ArrayLike<number>, bytes: Uint8Array, start: number, width = integers.length): number {
  let end = start;
  for (let at = 0; at < integers.length; at++) {
    const value = at < width ? integers[at]! : (integers[at]! - integers[at - width]!) | 0;
    let rest = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; rest > 0x7f; rest >>>= 7) bytes[end++] = rest | 0x80;
    bytes[end++] = rest;
  }
  return end;
}

/** Returns where they end in `integers`. */
function readIntegers(bytes: Uint8Array, start: number, end: number, integers: Int32Array, first: number): number {
  let count = first;
  for (let at = start, value = 0, shift = 0; at < end; at++) {
    value |= (bytes[at]! & 0x7f) << shift;
    shift += 7;
    if (bytes[at]! > 0x7f) continue;
    integers[count++] = (value >>> 1) ^ -(value & 1);
    value = shift = 0;
  }
  return count;
}

function addUpRows(integers: Int32Array, width = integers.length): Int32Array {
  for (let at = width; at < integers.length; at++) integers[at]! += integers[at - width]!;
  return integers;
}

function countIntegers(bytes: Uint8Array): number {
  let count = bytes.length;
  for (let at = 0; at < bytes.length; at++) count -= bytes[at]! >>> 7;
  return count;
}

/** In the JSON, each list of integers is replaced by where its bytes end. */
export function packUses(uses: FileUses): PackedUses {
  const bytes = Buffer.allocUnsafe(sumOf(INTEGER_LISTS, (key) => uses[key].length * MAX_VARINT_BYTES));
  let end = 0;
  const ends = INTEGER_LISTS.map((key) => [key, (end = writeIntegers(uses[key], bytes, end, ROW_WIDTHS[key]))]);
  return [JSON.stringify({ ...uses, ...Object.fromEntries(ends) }), bytes.subarray(0, end)];
}

export function unpackUses([json, bytes]: PackedUses): FileUses {
  const stored = JSON.parse(json);
  const integers = new Int32Array(countIntegers(bytes));
  let [start, first] = [0, 0];
  for (const key of INTEGER_LISTS) {
    const last = readIntegers(bytes, start, stored[key], integers, first);
    [start, stored[key], first] = [stored[key], addUpRows(integers.subarray(first, last), ROW_WIDTHS[key]), last];
  }
  return stored;
}
