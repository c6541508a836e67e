// In a table the nearest name is the column's: in a CSV file, and in SQL's INSERT.
import { matchAt, matchesOf } from '../../platform/patterns.js';
import type { Format } from './formats.js';
import { isSecret } from './named-values.js';
import { type Name, nameOf } from './names.js';
import type { Secret } from './secret.js';

const INSERT = /\(([\w\s,"`[\]]{3,1000})\)\s{0,80}(?:VALUES|values)\s{0,80}(?=\()/g;
const SQL_CELL = /\s{0,80}(?:[NE]?'((?:[^'\n]|''){0,4096})'|(?:[^,()'\n]|\([^()\n]{0,200}\)){0,400})\s{0,80}([,)])/dy;
const NEXT_ROW = /\s{0,80},\s{0,80}\(/y;

const namesOf = (header: string, separator: string): (Name | undefined)[] =>
  header.split(separator).map((title) => nameOf(title.replace(/\W+/g, ' ').trim().replaceAll(' ', '_')));

/** The cell that a match's first groups hold, if its column makes it a secret. */
function secretIn(cell: RegExpExecArray, group: number, name: Name | undefined, format: Format): Secret[] {
  const text = cell[group];
  if (!name || !text || !isSecret({ text, isBound: true }, name, format)) return [];
  const [start, end] = cell.indices![group]!;
  return [{ start, end, kind: name.kind }];
}

function inDelimitedFile(text: string): Secret[] {
  const header = /^[^\r\n]{1,4096}(?=\r?\n)/.exec(text)?.[0] ?? '';
  const separator = /[\t;,]/.exec(header)?.[0] ?? ',';
  const names = namesOf(header, separator);
  if (!names.some(Boolean)) return [];
  const cells = new RegExp(`(?:"((?:[^"\\r\\n]|""){0,4096})"|([^${separator}\\r\\n]*))(${separator}|[\\r\\n]+|)`, 'dy');
  const found: Secret[] = [];
  for (let at = header.length, column = 0; at < text.length; at = cells.lastIndex) {
    const cell = matchAt(cells, text, at)!;
    found.push(...secretIn(cell, cell[1] === undefined ? 2 : 1, names[column], 'table'));
    column = cell[3] === separator ? column + 1 : cell[3] ? 0 : column;
  }
  return found;
}

function inInserts(text: string, format: Format): Secret[] {
  if (!text.includes('INSERT ') && !text.includes('insert into')) return [];
  const found: Secret[] = [];
  for (const { 0: whole, 1: header = '', index } of matchesOf(INSERT, text)) {
    const names = namesOf(header, ',');
    if (!names.some(Boolean)) continue;
    for (let at = index + whole.length + 1, column = 0, cell; (cell = matchAt(SQL_CELL, text, at));) {
      found.push(...secretIn(cell, 1, names[column++], format));
      at += cell[0].length;
      if (cell[2] === ',') continue;
      if (!matchAt(NEXT_ROW, text, at)) break;
      [at, column] = [NEXT_ROW.lastIndex, 0];
    }
  }
  return found;
}

export function findInColumns(text: string, format: Format): Secret[] {
  return format === 'table' ? inDelimitedFile(text) : inInserts(text, format);
}
