// Turns one file into the terms that search ranks by.
import type { SymbolFacts } from '../facts.js';
import { Lines } from '../lines.js';
import { commentLines } from './comment-lines.js';
import type { FilePostings } from './file-postings.js';
import { type FileRole, roleOfFile } from '../../files/roles.js';
import { IN_SIGNATURE, ONCE_IN_CODE, ONCE_IN_COMMENT } from './marks.js';
import type { UnitReader } from './unit-reader.js';
import { packLength, unitCount, unitOfSymbol, unitsOfLines } from './units.js';

export interface FileTerms extends FilePostings {
  role: FileRole;
  /** How many identifiers and words the file holds. */
  length: number;
  /** The same for each unit, packed. */
  unitLengths: Uint8Array;
  /** The stems in its path and in its symbols' names, which a query can match by fragment. */
  nameWords: string[];
}

/** Keep one `reader` for many files: it gets quicker as it learns their words. */
export function extractTerms(
  path: string,
  text: string,
  symbols: readonly SymbolFacts[],
  reader: UnitReader,
): FileTerms {
  const lines = new Lines(text);
  const role = roleOfFile(path, text);
  const isComment = role === 'docs' ? new Uint8Array(lines.count).fill(1) : commentLines(text, lines);
  const linesOfUnits = groupLines(unitsOfLines(symbols, lines.count), unitCount(symbols.length, lines.count));
  const unitLengths = new Uint8Array(linesOfUnits.first.length);

  reader.startFile(path, text);
  for (let unit = unitOfSymbol(0); unit < unitLengths.length; unit++) {
    const symbol = symbols[unit - 1];
    const lengthBefore = reader.length;
    reader.unit = unit;
    if (symbol) reader.readSymbolName(symbol);
    for (let line = linesOfUnits.first[unit]!; line >= 0; line = linesOfUnits.next[line]!) {
      const mark = isComment[line]
        ? ONCE_IN_COMMENT
        : ONCE_IN_CODE | (symbol?.nameLine === line + 1 ? IN_SIGNATURE : 0);
      reader.readLine(lines.startOf(line + 1), line + 1 < lines.count ? lines.startOf(line + 2) : text.length, mark);
    }
    unitLengths[unit] = packLength(reader.length - lengthBefore);
  }
  return { ...reader.postings.finish(), role, length: reader.length, unitLengths, nameWords: [...reader.nameWords] };
}

/** Each unit's first line and each line's next one in the same unit, or -1. */
function groupLines(unitOfLine: Uint32Array, units: number): { first: Int32Array; next: Int32Array } {
  const first = new Int32Array(units).fill(-1);
  const next = new Int32Array(unitOfLine.length);
  for (let line = unitOfLine.length - 1; line >= 0; line--) {
    next[line] = first[unitOfLine[line]!]!;
    first[unitOfLine[line]!] = line;
  }
  return { first, next };
}
