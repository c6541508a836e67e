import { bitsOfWord, isWordCharacter } from './grams.js';

/** What a file must hold to match: all of `bits`, and one option of each choice. */
export interface Requirement {
  bits: number[];
  choices: Requirement[][];
}

// Only syntax that means the same in Rust's engine and in PCRE2. Anything else matches no token, and ends the attempt.
const TOKEN = new RegExp(
  [
    /\((?:\?(?:P?<\w+>|[imsU]*(?:-[imsU]+)?:)|(?![?*]))/,
    /\(\?[imsU]*(?:-[imsU]+)?\)/,
    /\[\^?(?:[^\\[\]]|\\[^A-Za-z0-9]|\\[wWsSdDnrt])+\]/,
    /\\[^A-Za-z0-9]|\\[bBwWsSdDAznrt]/,
    /[^\\([{*+?]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);
const QUANTIFIERS = /(?:[*+?]|\{\d+(?:,\d*)?\})*/y;
const MAX_PATTERN_LENGTH = 2000;

const isEmpty = ({ bits, choices }: Requirement): boolean => bits.length === 0 && choices.length === 0;

class UnknownSyntax extends Error {}

class PatternReader {
  #at = 0;

  constructor(private readonly pattern: string) {}

  readAll(): Requirement {
    const requirement = this.#readOptions();
    if (this.#at < this.pattern.length) throw new UnknownSyntax();
    return requirement;
  }

  #readOptions(): Requirement {
    const options = [this.#readSequence()];
    while (this.pattern[this.#at] === '|') {
      this.#at++;
      options.push(this.#readSequence());
    }
    return { bits: [], choices: options.some(isEmpty) ? [] : [options] };
  }

  #readSequence(): Requirement {
    const sequence: Requirement = { bits: [], choices: [] };
    let word = '';
    while (this.#at < this.pattern.length && !'|)'.includes(this.pattern[this.#at]!)) {
      const token = this.#take(TOKEN);
      const group = token.startsWith('(') && !token.endsWith(')') ? this.#readGroup() : undefined;
      const quantifiers = this.#take(QUANTIFIERS);
      const isOptional = /[*?]|\{0/.test(quantifiers);
      if (group && !isOptional) sequence.choices.push(...group.choices);
      if (isWordCharacter(token) && !isOptional) word += token;
      if (isWordCharacter(token) && quantifiers === '') continue;
      sequence.bits.push(...bitsOfWord(word));
      word = '';
    }
    sequence.bits.push(...bitsOfWord(word));
    return sequence;
  }

  #readGroup(): Requirement {
    const group = this.#readOptions();
    if (this.pattern[this.#at++] !== ')') throw new UnknownSyntax();
    return group;
  }

  #take(syntax: RegExp): string {
    syntax.lastIndex = this.#at;
    const text = syntax.exec(this.pattern)?.[0];
    if (text === undefined) throw new UnknownSyntax();
    this.#at += text.length;
    return text;
  }
}

/** Undefined if any file might match. */
export function requirementOf(pattern: string, isLiteral: boolean): Requirement | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH || pattern.includes('\n')) return undefined;
  try {
    const requirement = isLiteral
      ? { bits: pattern.split(/\W+/).flatMap(bitsOfWord), choices: [] }
      : new PatternReader(pattern).readAll();
    return isEmpty(requirement) ? undefined : requirement;
  } catch (error) {
    if (error instanceof UnknownSyntax) return undefined;
    throw error;
  }
}
