/** What every match of a pattern spells, in this order: words of ASCII, and choices between such sequences. */
export type RequiredWords = (string | RequiredWords[])[];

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

class UnknownSyntax extends Error {}

class PatternReader {
  #at = 0;

  constructor(private readonly pattern: string) {}

  readAll(): RequiredWords {
    const required = this.#readOptions();
    if (this.#at < this.pattern.length) throw new UnknownSyntax();
    return required;
  }

  #readOptions(): RequiredWords {
    const options = [this.#readSequence()];
    while (this.pattern[this.#at] === '|') {
      this.#at++;
      options.push(this.#readSequence());
    }
    return options.some((option) => option.length === 0) ? [] : [options];
  }

  #readSequence(): RequiredWords {
    const sequence: RequiredWords = [];
    let word = '';
    while (this.#at < this.pattern.length && !'|)'.includes(this.pattern[this.#at]!)) {
      const token = this.#take(TOKEN);
      const group = token.startsWith('(') && !token.endsWith(')') ? this.#readGroup() : [];
      const quantifiers = this.#take(QUANTIFIERS);
      const isOptional = /[*?]|\{0/.test(quantifiers);
      const isWordCharacter = /^\w$/.test(token);
      if (isWordCharacter && !isOptional) word += token;
      if (isWordCharacter && quantifiers === '') continue;
      sequence.push(word, ...(isOptional ? [] : group));
      word = '';
    }
    return [...sequence, word].filter(Boolean);
  }

  #readGroup(): RequiredWords {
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

/** Empty if any text might match. */
export function requiredWordsOf(pattern: string, isLiteral: boolean): RequiredWords {
  if (pattern.length > MAX_PATTERN_LENGTH || pattern.includes('\n')) return [];
  try {
    return isLiteral ? (pattern.match(/\w+/g) ?? []) : new PatternReader(pattern).readAll();
  } catch (error) {
    if (error instanceof UnknownSyntax) return [];
    throw error;
  }
}
