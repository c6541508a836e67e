import type { SymbolFacts } from '../facts.js';
import { PostingsCollector } from './file-postings.js';
import { Lexicon } from './lexicon.js';
import { IN_NAME, IN_SIGNATURE, ONCE_IN_CODE, PATH_UNIT } from './marks.js';
import { phraseKeys } from './phrases.js';
import { subjectOfPath } from './subject.js';
import { classOf, definitionKey, DIGIT, isEscapeAt, isUnspaced, MAX_NUMBER_LENGTH, OTHER_SCRIPT } from './words.js';

/** Longer runs of letters and digits are hashes and encoded data. */
const MAX_IDENTIFIER_LENGTH = 100;
/** The `c` of `a.b::c`. */
const LAST_PART = /[.:\\]([^.:\\]+)$/;

const isQuote = (code: number): boolean => code === 34 || code === 39 || code === 96;

/** Reads one file after another, unit by unit, into postings. */
export class UnitReader {
  readonly postings = new PostingsCollector();
  readonly nameWords = new Set<string>();
  unit = PATH_UNIT;
  /** How many identifiers and words it has read in this file. */
  length = 0;
  readonly #lexicon = new Lexicon();

  startFile(path: string): void {
    this.postings.clear();
    this.nameWords.clear();
    this.unit = PATH_UNIT;
    this.length = 0;
    for (const folder of path.split('/').slice(0, -1)) this.#readName(folder, IN_SIGNATURE);
    this.#readName(subjectOfPath(path), IN_NAME);
  }

  readLine(text: string, start: number, end: number, mark: number): void {
    let firstQuote = -1;
    for (let at = start; at < end;) {
      const code = text.charCodeAt(at);
      if (classOf(code)) at = this.#readIdentifier(text, at, end, mark);
      else {
        if (firstQuote < 0 && isQuote(code)) firstQuote = at;
        at += firstQuote >= 0 && isEscapeAt(text, at) ? 2 : 1;
      }
    }
    if (firstQuote < 0 || !(mark & ONCE_IN_CODE)) return;
    for (const key of phraseKeys(text, firstQuote, end)) this.postings.add(key, this.unit, ONCE_IN_CODE);
  }

  /** The name of a test or a section is a sentence on its first line, and defines nothing. */
  readSymbolName({ name, kind }: SymbolFacts): void {
    if (kind === 'test' || kind === 'section') return;
    const count = this.#readName(name, IN_NAME);
    const lastPart = LAST_PART.exec(name)?.[1];
    const key = lastPart || count === 0 ? definitionKey(lastPart ?? name) : this.#lexicon.definitionKey(count);
    this.postings.add(key, this.unit, IN_NAME);
  }

  /** Returns where the identifier ends. */
  #readIdentifier(text: string, start: number, lineEnd: number, mark: number): number {
    let classes = 0;
    let end = start;
    for (let found; end < lineEnd && (found = classOf(text.charCodeAt(end))); end++) classes |= found;
    const isAscii = !(classes & OTHER_SCRIPT);
    const isSpaced = isAscii || !isUnspaced(text.slice(start, end));
    const isNumber = isAscii && classOf(text.charCodeAt(start)) === DIGIT;
    if (isSpaced && end - start > (isNumber ? MAX_NUMBER_LENGTH : MAX_IDENTIFIER_LENGTH)) return end;

    const lexicon = this.#lexicon;
    const count = lexicon.split(text, start, end);
    let saysSomething = isSpaced && count > 1;
    if (saysSomething) this.postings.add(lexicon.compoundKey(0, count), this.unit, mark);
    for (let at = 0; at < count; at++) {
      const { key, isContent } = lexicon.words[at]!;
      if (isContent) this.postings.add(key, this.unit, mark);
      saysSomething ||= isContent;
    }
    if (saysSomething) this.length++;
    return end;
  }

  /**
   * Neighbouring words are joined too, so that "web socket" and "websocket" both find `WebSocketClient`. Returns how
   * many words the name has.
   */
  #readName(name: string, mark: number): number {
    const lexicon = this.#lexicon;
    const count = lexicon.split(name, 0, name.length);
    const isSpaced = !isUnspaced(name);
    for (let at = 0; at < count; at++) {
      const { key, stem, isContent } = lexicon.words[at]!;
      if (isContent) {
        this.nameWords.add(stem);
        this.postings.add(key, this.unit, mark);
      }
      if (isSpaced && at > 0) this.postings.add(lexicon.compoundKey(at - 1, at + 1), this.unit, mark);
    }
    if (isSpaced && count > 2) this.postings.add(lexicon.compoundKey(0, count), this.unit, mark);
    return count;
  }
}
