/** Macros that stand for a whole declaration, or for the head of a function. */
import { mendCode } from './code.js';
import type { Tokens } from './tokens.js';
import { BUILT_IN_TYPES, looksLikeMacro, QUALIFIERS, STATEMENT_WORDS, TAGS } from './words.js';

/** The body of a file, a namespace, a struct or a class. */
export interface Scope {
  end: number;
  /** The name of the struct or class, which may be empty; undefined outside one. */
  record: string | undefined;
  depth: number;
}

/** Words that can only begin a declaration, so that a macro before them stands alone. */
const OPENING_WORD = /^(namespace|template|typedef|using|extern|public|protected|private|static_assert)$/;
const MAX_MACROS_IN_A_ROW = 8;

/** The index past what was mended, or undefined if no such macro starts here. */
export function mendWholeMacro(tokens: Tokens, start: number, scope: Scope): number | undefined {
  let index = start;
  while (index < start + 2 && (tokens.text(index) === 'static' || tokens.text(index) === 'const')) index++;
  const word = tokens.text(index);
  const isKeyword =
    QUALIFIERS.has(word) || BUILT_IN_TYPES.has(word) || STATEMENT_WORDS.has(word) || word === 'operator';
  if (!tokens.isWord(index) || isKeyword || word === scope.record) return undefined;
  const after = tokens.pastCall(index);
  const next = tokens.text(after);
  const isCall = after > index + 1;
  if (isCall && next === ';') return mendCall(tokens, start, index, scope);
  if (isCall && (next === '{' || next === '=') && looksLikeMacro(word)) return mendDefinition(tokens, index);
  if (index > start || !standsAlone(tokens, index, scope)) return undefined;
  tokens.overwrite(index, after);
  return after;
}

/** `EXPORT_SYMBOL(f);` stays a call, which keeps its mention of `f`. */
function mendCall(tokens: Tokens, start: number, word: number, scope: Scope): number {
  const after = tokens.pastCall(word);
  let holdsStatements = false;
  for (let index = word; index < after; index++) holdsStatements ||= tokens.text(index) === ';';
  if (scope.record !== undefined || holdsStatements) {
    tokens.overwrite(start, after + 1);
  } else {
    tokens.overwrite(start, word);
    mendCode(tokens, word, after);
  }
  return after + 1;
}

/** `TEST(a, b) {` becomes `T ST(    ) {`: a definition, whose rule finds its name in the real text. */
function mendDefinition(tokens: Tokens, word: number): number {
  const after = tokens.pastCall(word);
  const isFunction = tokens.text(after) === '{';
  tokens.overwrite(word, word + 1, `T ${tokens.text(word).slice(2) || 'T'}`);
  tokens.overwrite(word + 1 + Number(isFunction), after - Number(isFunction));
  if (!isFunction) return after;
  mendCode(tokens, after, tokens.past(after));
  return tokens.past(after);
}

/** `BEGIN_NAMESPACE`, `Q_OBJECT` and `module_init(f)`, but not a return type on a line of its own. */
function standsAlone(tokens: Tokens, start: number, scope: Scope): boolean {
  for (let index = start, count = 0; count < MAX_MACROS_IN_A_ROW; index = tokens.pastCall(index), count++) {
    const after = tokens.pastCall(index);
    const isCall = after > index + 1;
    const next = tokens.text(after);
    const isMacro = looksLikeMacro(tokens.text(index));
    if (!isMacro && !(isCall && index === start && tokens.startsLine(after) && tokens.isWord(after))) {
      return isCall && index === start && after >= scope.end;
    }
    if (after >= scope.end || OPENING_WORD.test(next) || (next === ';' && index === start)) return true;
    if (tokens.followsEmptyLine(after) && next !== '{') return true;
    if (TAGS.has(next) && /^([{:;]|final)$/.test(tokens.text(after + 2))) return true;
    if (!tokens.isWord(after) || !tokens.startsLine(after)) return false;
    if (!isMacro) return tokens.text(after + 1) === '(' || next === 'static';
    if (scope.record !== undefined && tokens.isWord(after + 1)) return true;
    if (isCall) return tokens.text(after + 1) !== '(' || looksLikeMacro(next) || next === scope.record;
  }
  return false;
}
