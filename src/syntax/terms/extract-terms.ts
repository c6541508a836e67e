// Turns one file into the terms that search ranks by.
import type { SymbolFacts } from '../facts.js';
import { Lines } from '../lines.js';
import { commentLines } from './comment-lines.js';
import { type FilePostings, PostingsCollector } from './file-postings.js';
import { type FileRole, roleOfFile } from './file-role.js';
import type { Lexicon } from './lexicon.js';
import { IN_NAME, IN_SIGNATURE, ONCE_IN_CODE, ONCE_IN_COMMENT, PATH_UNIT } from './marks.js';
import { type ScanListener, scanLine } from './scan.js';
import { packLength, unitCount, unitOfSymbol, unitsOfLines } from './units.js';
import { compoundOf, definitionTerm, isUnspaced, keyOf, splitWords } from './words.js';

export interface FileTerms extends FilePostings {
  role: FileRole;
  /** How many identifiers and words the file holds. */
  length: number;
  /** The same for each unit, packed. */
  unitLengths: Uint8Array;
  /** The stems in its path and in its symbols' names, which a query can match by fragment. */
  nameWords: string[];
}

/** The name of a test or a section is a sentence, which defines nothing. */
const isTitle = ({ kind }: SymbolFacts): boolean => kind === 'test' || kind === 'section';

export function extractTerms(path: string, text: string, symbols: readonly SymbolFacts[], lexicon: Lexicon): FileTerms {
  lexicon.trim();
  const lines = new Lines(text);
  const role = roleOfFile(path, text);
  const isComment = role === 'docs' ? new Uint8Array(lines.count).fill(1) : commentLines(text, lines);
  const linesOfUnits = groupLines(unitsOfLines(symbols, lines.count), unitCount(symbols.length, lines.count));
  const reader = new UnitReader(lexicon, role !== 'translation');
  const unitLengths = new Uint8Array(linesOfUnits.first.length);

  reader.readPath(path);
  for (let unit = unitOfSymbol(0); unit < unitLengths.length; unit++) {
    const symbol = symbols[unit - 1];
    const lengthBefore = reader.length;
    reader.unit = unit;
    if (symbol) reader.readSymbolName(symbol);
    for (let line = linesOfUnits.first[unit]!; line >= 0; line = linesOfUnits.next[line]!) {
      const mark = isComment[line]
        ? ONCE_IN_COMMENT
        : ONCE_IN_CODE | (symbol?.nameLine === line + 1 ? IN_SIGNATURE : 0);
      reader.readLine(
        text,
        lines.startOf(line + 1),
        line + 1 < lines.count ? lines.startOf(line + 2) : text.length,
        mark,
      );
    }
    unitLengths[unit] = packLength(reader.length - lengthBefore);
  }
  return { ...reader.postings.finish(), role, length: reader.length, unitLengths, nameWords: [...reader.nameWords] };
}

/** The name that says what a file is about: its own, or its folder's for the likes of `index.ts` and `mod.rs`. */
export function subjectOfPath(path: string): string {
  const [file = '', folder] = path.split('/').reverse();
  const name = file.replace(/(?<=.)(\.d)?\.\w+$/, '');
  return folder && /^(index|mod|init|__init__)$/.test(name) ? folder : name;
}

/** Files what it reads under the current unit. */
class UnitReader {
  readonly postings = new PostingsCollector();
  readonly nameWords = new Set<string>();
  unit = PATH_UNIT;
  length = 0;
  #mark = 0;
  readonly #prose: ScanListener;
  readonly #code: ScanListener;

  constructor(
    private readonly lexicon: Lexicon,
    hasMessages: boolean,
  ) {
    const identifier = (text: string): void => {
      const { keys } = lexicon.spell(text);
      for (const key of keys) this.postings.add(key, this.unit, this.#mark);
      if (keys.length > 0) this.length++;
    };
    const phrase = (key: number): void => this.postings.add(key, this.unit, ONCE_IN_CODE);
    this.#prose = { identifier, phrase: undefined };
    this.#code = { identifier, phrase: hasMessages ? phrase : undefined };
  }

  readLine(text: string, start: number, end: number, mark: number): void {
    this.#mark = mark;
    scanLine(text, start, end, mark & ONCE_IN_CODE ? this.#code : this.#prose);
  }

  readPath(path: string): void {
    const folders = path.split('/').slice(0, -1);
    const fileName = subjectOfPath(path);
    for (const folder of folders) this.#readName(folder, IN_SIGNATURE);
    this.#readName(fileName, IN_NAME);
    this.postings.add(keyOf(definitionTerm(fileName)), this.unit, IN_NAME);
  }

  readSymbolName(symbol: SymbolFacts): void {
    if (isTitle(symbol)) {
      for (const key of this.lexicon.spell(symbol.name).keys) this.postings.add(key, this.unit, IN_SIGNATURE);
      return;
    }
    this.#readName(symbol.name, IN_NAME);
    const ownName = symbol.name.slice(symbol.name.search(/[^.:\\]*$/)) || symbol.name;
    this.postings.add(keyOf(definitionTerm(ownName)), this.unit, IN_NAME);
  }

  /** Neighbouring words are also joined, so that "web socket" and "websocket" both find `WebSocketClient`. */
  #readName(name: string, mark: number): void {
    const { stems, keys } = this.lexicon.spell(name);
    for (const key of keys) this.postings.add(key, this.unit, mark);
    for (const stem of stems) this.nameWords.add(stem);
    if (stems.length < 2 || isUnspaced(name)) return;
    const words = splitWords(name);
    for (let at = 1; at < words.length; at++) {
      this.postings.add(keyOf(compoundOf([words[at - 1]!, words[at]!])), this.unit, mark);
    }
  }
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
