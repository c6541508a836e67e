import type { SymbolFacts } from '../facts.js';
import { PostingsCollector } from './file-postings.js';
import type { Lexicon, NameTerms } from './lexicon.js';
import { IN_NAME, IN_SIGNATURE, ONCE_IN_CODE, PATH_UNIT } from './marks.js';
import { phraseKeys } from './phrases.js';
import { subjectOfPath } from './subject.js';
import { definitionKey, isEscapeAt, isInWord, MAX_NUMBER_LENGTH } from './words.js';

const isQuote = (code: number): boolean => code === 34 || code === 39 || code === 96;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Reads one file, unit by unit, into postings. */
export class UnitReader {
  readonly postings = new PostingsCollector();
  readonly nameWords = new Set<string>();
  unit = PATH_UNIT;
  /** How many identifiers and words it has read. */
  length = 0;

  constructor(private readonly lexicon: Lexicon) {}

  readLine(text: string, start: number, end: number, mark: number): void {
    let firstQuote = -1;
    for (let at = start; at < end;) {
      const code = text.charCodeAt(at);
      if (isInWord(code)) at = this.#readIdentifier(text, at, end, mark);
      else {
        if (firstQuote < 0 && isQuote(code)) firstQuote = at;
        at += firstQuote >= 0 && isEscapeAt(text, at) ? 2 : 1;
      }
    }
    if (firstQuote >= 0 && mark & ONCE_IN_CODE) this.#add(phraseKeys(text, firstQuote, end), ONCE_IN_CODE);
  }

  readPath(path: string): void {
    for (const folder of path.split('/').slice(0, -1)) this.#readName(folder, IN_SIGNATURE);
    this.#readName(subjectOfPath(path), IN_NAME);
  }

  /** The name of a test or a section is a sentence on its first line, and defines nothing. */
  readSymbolName({ name, kind }: SymbolFacts): void {
    if (kind === 'test' || kind === 'section') return;
    const { definition } = this.#readName(name, IN_NAME);
    const lastPart = Math.max(name.lastIndexOf('.'), name.lastIndexOf(':'), name.lastIndexOf('\\')) + 1;
    const isQualified = lastPart > 0 && lastPart < name.length;
    this.postings.add(isQualified ? definitionKey(name.slice(lastPart)) : definition, this.unit, IN_NAME);
  }

  /** Returns where the identifier ends. */
  #readIdentifier(text: string, start: number, end: number, mark: number): number {
    let hash = 0;
    let check = 0;
    let allCodes = 0;
    let at = start;
    for (; at < end; at++) {
      const code = text.charCodeAt(at);
      if (!isInWord(code)) break;
      hash = Math.imul(hash ^ code, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + code) | 0;
      allCodes |= code;
    }
    const isLongNumber = at - start > MAX_NUMBER_LENGTH && allCodes < 128 && isDigit(text.charCodeAt(start));
    if (isLongNumber) return at;
    const position = this.lexicon.find(text, start, at, hash, check);
    const { keys } = this.lexicon;
    const count = keys[position]!;
    for (let key = 1; key <= count; key++) this.postings.add(keys[position + key]!, this.unit, mark);
    if (count > 0) this.length++;
    return at;
  }

  #readName(name: string, mark: number): NameTerms {
    const terms = this.lexicon.termsOfName(name);
    this.#add(terms.keys, mark);
    for (let at = 0; at < terms.stems.length; at++) this.nameWords.add(terms.stems[at]!);
    return terms;
  }

  #add(keys: number[], mark: number): void {
    for (let at = 0; at < keys.length; at++) this.postings.add(keys[at]!, this.unit, mark);
  }
}
