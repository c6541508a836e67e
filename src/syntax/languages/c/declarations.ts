/** Mends what macros do to declarations, so that the grammar reads them as it would after the preprocessor. */
import { mendCode } from './code.js';
import { mendHead, mendParameters } from './heads.js';
import { Rewrite } from './rewrite.js';
import { endOf, pastAngles, type Token, tokenize } from './tokens.js';
import { BUILT_IN_TYPES, looksLikeMacro, QUALIFIERS, SUFFIXES, TAGS } from './words.js';

const MAX_SCOPES = 64;
const ACCESS_LABEL = /^(public|protected|private|signals|Q_SIGNALS)$/;
/** Words that can only begin a declaration, so that a macro before them stands alone. */
const OPENING_WORD = /^(namespace|template|typedef|using|extern|public|protected|private|static_assert)$/;

export function mendMacros(text: string): string {
  const rewrite = new Rewrite(text);
  const tokens = tokenize(rewrite);
  new DeclarationMender(rewrite, tokens).mendScope(0, tokens.length, undefined, 0);
  return rewrite.toString();
}

interface Scope {
  end: number;
  /** The name of the class or struct, which may be empty; undefined outside one. */
  record: string | undefined;
  depth: number;
}

class DeclarationMender {
  constructor(
    private readonly rewrite: Rewrite,
    private readonly tokens: Token[],
  ) {}

  mendScope(from: number, end: number, record: string | undefined, depth: number): void {
    if (depth > MAX_SCOPES) return;
    const scope = { end, record, depth };
    for (let index = from; index < end;)
      index = this.#label(index) ?? this.#macro(index, scope) ?? this.#declaration(index, scope);
  }

  #text(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  /** The index past a token, or past the brackets that it opens. */
  #past(index: number): number {
    return Math.max(index, this.tokens[index]?.partner ?? -1) + 1;
  }

  #overwrite(from: number, to: number, text?: string): void {
    for (let index = from; index < to; index++) {
      const token = this.tokens[index]!;
      this.rewrite.overwrite(token.start, endOf(token), index === from ? text : '');
    }
  }

  /** `public:`, and Qt's `public slots:` and `signals:`. */
  #label(index: number): number | undefined {
    if (!ACCESS_LABEL.test(this.#text(index))) return undefined;
    const colon = this.#text(index + 1) === ':' ? index + 1 : index + 2;
    if (this.#text(colon) !== ':') return undefined;
    this.#overwrite(index, colon, /signals/i.test(this.#text(index)) ? 'public' : this.#text(index));
    return colon + 1;
  }

  /** A macro that stands for a whole declaration, or for a function's head. */
  #macro(start: number, scope: Scope): number | undefined {
    const index = this.#text(start) === 'static' ? start + 1 : start;
    const word = this.tokens[index];
    if (!word?.isWord || word.text === scope.record || QUALIFIERS.has(word.text) || BUILT_IN_TYPES.has(word.text))
      return undefined;
    if (this.#text(index + 1) !== '(')
      return index === start && this.#standsAlone(index, scope) ? this.#drop(index, index + 1) : undefined;
    const after = this.#past(index + 1);
    const next = this.#text(after);
    const isMacro = looksLikeMacro(word.text);
    if (next === ';' && !/^(operator|static_assert)$/.test(word.text)) {
      if (scope.record !== undefined)
        return isMacro || index > start || /^[a-z_]/.test(word.text) ? this.#drop(start, after + 1) : undefined;
      this.#overwrite(start, index);
      mendCode(this.rewrite, this.tokens, index, after);
      return after + 1;
    }
    if (!isMacro) return undefined;
    if (next === '{' || (next === '=' && scope.record === undefined)) {
      // `TEST(a, b) {` becomes `T ST(    ) {`: a function, whose rule finds its name in the real text.
      this.rewrite.overwrite(word.start, word.start + 2, word.text.length > 2 ? 'T' : word.text);
      this.#overwrite(next === '{' ? index + 2 : index + 1, next === '{' ? after - 1 : after);
      return this.#rest(after, scope);
    }
    const isOwnLine = this.rewrite.source
      .slice(endOf(this.tokens[after - 1]!), this.tokens[after]?.start)
      .includes('\n');
    const isFollowedByMacro = looksLikeMacro(next) && this.#text(after + 1) === '(';
    const isWhole =
      after >= scope.end || OPENING_WORD.test(next) || (isOwnLine && (isFollowedByMacro || this.#hasType(after)));
    return isWhole && index === start ? this.#drop(index, after) : undefined;
  }

  /** `FMT_BEGIN_NAMESPACE` and `Q_OBJECT`, but not a return type on a line of its own. */
  #standsAlone(index: number, scope: Scope): boolean {
    if (!looksLikeMacro(this.#text(index))) return false;
    const next = this.tokens[index + 1];
    if (!next || index + 1 >= scope.end || OPENING_WORD.test(next.text) || next.text === ';') return true;
    const gap = this.rewrite.source.slice(endOf(this.tokens[index]!), next.start);
    return (
      gap.indexOf('\n') < gap.lastIndexOf('\n') ||
      (TAGS.has(next.text) && /^[{:;]$|^final$/.test(this.#text(index + 3)))
    );
  }

  #hasType(index: number): boolean {
    return this.tokens[index]!.isWord && this.#text(index + 1) !== '(';
  }

  #drop(from: number, to: number): number {
    this.#overwrite(from, to);
    return to;
  }

  #declaration(start: number, scope: Scope): number {
    let index = start;
    if (this.#text(index) === 'template')
      return this.#text(index + 1) === '<' ? pastAngles(this.tokens, index + 1) : index + 1;
    if (this.#text(index) === 'inline' && this.#text(index + 1) === 'namespace') index++;
    const isLinkage = this.#text(index) === 'extern' && this.#text(index + 1).startsWith('"');
    if (isLinkage && this.#text(index + 2) !== '{') return index + 2;
    if (isLinkage || this.#text(index) === 'namespace') return this.#namespace(index, scope);
    if (/^(using|static_assert|requires|concept)$/.test(this.#text(index))) return this.#rest(index, scope);

    const head = mendHead(this.rewrite, this.tokens, start, scope.record);
    index = head.end;
    if (head.record !== undefined) return this.#record(index, head.record, scope);
    if (this.#text(index) === '(') index = this.#function(index);
    return Math.max(this.#rest(index, scope), start + 1);
  }

  #namespace(start: number, scope: Scope): number {
    let open = start + 2;
    if (this.#text(start + 1) === '{') return this.#inside(start + 1, undefined, scope);
    while (this.#text(open) === '::') open += 2;
    if (this.#text(open) === '=') return this.#rest(open, scope);
    const attributes = open;
    while (open < scope.end && !/^[{;]$/.test(this.#text(open))) open = this.#past(open);
    this.#overwrite(attributes, Math.min(open, scope.end));
    return this.#inside(open, undefined, scope);
  }

  #inside(open: number, record: string | undefined, scope: Scope): number {
    const after = this.#past(open);
    this.mendScope(open + 1, after - 1, record, scope.depth + 1);
    return after;
  }

  #record(from: number, name: string, scope: Scope): number {
    let open = from;
    while (open < scope.end && !/^[{;]$/.test(this.#text(open))) open = this.#past(open);
    const after = this.#inside(open, name, scope);
    // In `} PACKED name;` only one word is the name.
    if (this.tokens[after]?.isWord && this.tokens[after + 1]?.isWord && !QUALIFIERS.has(this.#text(after))) {
      const macro = looksLikeMacro(this.#text(after + 1)) && !looksLikeMacro(this.#text(after)) ? after + 1 : after;
      this.#overwrite(macro, macro + 1);
    }
    return this.#rest(after, scope);
  }

  /** Parameters, and the annotations after them. */
  #function(open: number): number {
    let index = open;
    for (; this.#text(index) === '('; index = this.#past(index)) mendParameters(this.rewrite, this.tokens, index);
    while (this.tokens[index]?.isWord && this.#text(index) !== 'requires') {
      const word = this.#text(index);
      const after = this.#text(index + 1) === '(' ? this.#past(index + 1) : index + 1;
      if (!SUFFIXES.has(word) && !looksLikeMacro(word) && !/^[{;]$/.test(this.#text(after))) break;
      if (!SUFFIXES.has(word)) this.#overwrite(index, after);
      index = after;
    }
    return index;
  }

  /** To the end of the declaration: its semicolon, or the end of a function's body. */
  #rest(from: number, scope: Scope): number {
    let isValue = false;
    let index = from;
    while (index < scope.end) {
      const text = this.#text(index);
      const after = this.#past(index);
      isValue ||= text === '=';
      const isTable = text === '{' && isValue && this.#isNumberTable(index, after);
      if (isTable) this.rewrite.overwrite(endOf(this.tokens[index]!), this.tokens[after - 1]!.start);
      else if (text === '{' || isValue) mendCode(this.rewrite, this.tokens, index, after);
      if (text === ']' && looksLikeMacro(this.#text(after))) this.#overwrite(after, after + 1);
      index = after;
      if (text === ';' || (text === '{' && !isValue && !/^[,{]$/.test(this.#text(after)))) break;
    }
    return index;
  }

  /** A table of numbers names nothing, and takes long to parse. */
  #isNumberTable(open: number, after: number): boolean {
    for (let index = open; index < after; index++) if (this.tokens[index]!.isWord) return false;
    return after > open + 2;
  }
}
