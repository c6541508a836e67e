import type { SymbolFacts } from '../facts.js';
import { PostingsCollector } from './file-postings.js';
import { IdentifierMemo } from './identifier-memo.js';
import { Lexicon } from './lexicon.js';
import { IN_NAME, IN_SIGNATURE, ONCE_IN_CODE, PATH_UNIT } from './marks.js';
import { phraseKeys } from './phrases.js';
import { subjectOfPath } from './subject.js';
import { classOf, definitionKey, isEscapeAt, isUnspaced, MAX_NUMBER_LENGTH } from './words.js';

/** Longer runs of letters and digits are hashes and encoded data. */
const MAX_IDENTIFIER_LENGTH = 100;
const NUMBER = /^\d\w*$/;
/** The `c` of `a.b::c`. */
const LAST_PART = /[.:\\]([^.:\\]+)$/;

const BACKSLASH = 92;
const isQuote = (code: number): boolean => code === 34 || code === 39 || code === 96;

/** Reads one file after another, unit by unit, into postings. */
export class UnitReader {
  readonly postings = new PostingsCollector();
  readonly nameWords = new Set<string>();
  unit = PATH_UNIT;
  /** How many identifiers and words it has read in this file. */
  length = 0;
  readonly #lexicon = new Lexicon();
  readonly #memo = new IdentifierMemo();
  #text = '';
  /** The same text. A loop over strings slows down once it has met each of V8's several kinds of them. */
  #codes = new Uint16Array(0);

  startFile(path: string, text: string): void {
    if (this.#codes.length < text.length) this.#codes = new Uint16Array(2 * text.length);
    Buffer.from(this.#codes.buffer).write(text, 'utf16le');
    this.#text = text;
    this.postings.clear();
    this.nameWords.clear();
    this.unit = PATH_UNIT;
    this.length = 0;
    for (const folder of path.split('/').slice(0, -1)) this.#readName(folder, IN_SIGNATURE);
    this.#readName(subjectOfPath(path), IN_NAME);
  }

  readLine(start: number, end: number, mark: number): void {
    const codes = this.#codes;
    let firstQuote = -1;
    for (let at = start; at < end;) {
      const code = codes[at]!;
      if (classOf(code)) at = this.#readIdentifier(at, end, mark);
      else {
        if (firstQuote < 0 && isQuote(code)) firstQuote = at;
        at += firstQuote >= 0 && code === BACKSLASH && isEscapeAt(this.#text, at) ? 2 : 1;
      }
    }
    if (firstQuote < 0 || !(mark & ONCE_IN_CODE)) return;
    for (const key of phraseKeys(this.#text, firstQuote, end)) this.postings.add(key, this.unit, ONCE_IN_CODE);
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
  #readIdentifier(start: number, lineEnd: number, mark: number): number {
    const codes = this.#codes;
    let hash = 0;
    let check = 0;
    let end = start;
    for (; end < lineEnd && classOf(codes[end]!); end++) {
      hash = Math.imul(hash ^ codes[end]!, 0x01000193);
      check = (Math.imul(check, 0x2c1b3c6d) + codes[end]!) | 0;
    }
    const slot = this.#memo.find(hash, check);
    if (slot < 0) this.#readNewIdentifier(this.#text.slice(start, end), hash, check, mark);
    else {
      const count = this.#memo.countAt(slot);
      for (let at = 0; at < count; at++) this.postings.add(this.#memo.keyAt(slot, at), this.unit, mark);
      if (count > 0) this.length++;
    }
    return end;
  }

  #readNewIdentifier(identifier: string, hash: number, check: number, mark: number): void {
    const keys = this.#keysOf(identifier);
    this.#memo.keep(hash, check, keys);
    for (const key of keys) this.postings.add(key, this.unit, mark);
    if (keys.length > 0) this.length++;
  }

  /** Of its words together, and of each that says something. */
  #keysOf(identifier: string): number[] {
    const isSpaced = !isUnspaced(identifier);
    const longest = NUMBER.test(identifier) ? MAX_NUMBER_LENGTH : MAX_IDENTIFIER_LENGTH;
    if (isSpaced && identifier.length > longest) return [];
    const lexicon = this.#lexicon;
    const count = lexicon.split(identifier);
    const keys = isSpaced && count > 1 ? [lexicon.compoundKey(0, count)] : [];
    for (let at = 0; at < count; at++) if (lexicon.words[at]!.isContent) keys.push(lexicon.words[at]!.key);
    return keys;
  }

  /**
   * Neighbouring words are joined too, so that "web socket" and "websocket" both find `WebSocketClient`. Returns how
   * many words the name has.
   */
  #readName(name: string, mark: number): number {
    const lexicon = this.#lexicon;
    const count = lexicon.split(name);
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
