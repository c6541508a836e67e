/** Mends what macros do to declarations, so that the grammar reads them as it would after the preprocessor. */
import { mendCode } from './code.js';
import { mendHead, mendParameters } from './heads.js';
import { mendWholeMacro, type Scope } from './macros.js';
import { tokenize } from './preprocessor.js';
import { Rewrite } from './rewrite.js';
import type { Tokens } from './tokens.js';
import { looksLikeMacro, QUALIFIERS, SUFFIXES } from './words.js';

const MAX_SCOPES = 64;
const ACCESS_LABEL = /^(public|protected|private|signals|Q_SIGNALS)$/;

export function mendMacros(text: string): string {
  const rewrite = new Rewrite(text);
  const tokens = tokenize(rewrite);
  mendScope(tokens, 0, { end: tokens.length, record: undefined, depth: 0 });
  return rewrite.toString();
}

// Each step takes the index where something starts, and returns the index past it.

function mendScope(tokens: Tokens, from: number, scope: Scope): void {
  let index = from;
  while (index < scope.end && scope.depth < MAX_SCOPES) {
    const next =
      mendLabel(tokens, index) ?? mendWholeMacro(tokens, index, scope) ?? mendDeclaration(tokens, index, scope);
    index = Math.max(next, index + 1);
  }
}

/** `public:`, and Qt's `public slots:` and `signals:`. */
function mendLabel(tokens: Tokens, index: number): number | undefined {
  const word = tokens.text(index);
  const colon = tokens.text(index + 1) === ':' ? index + 1 : index + 2;
  if (tokens.text(colon) !== ':' || !ACCESS_LABEL.test(word)) return undefined;
  tokens.overwrite(index, colon, /signals/i.test(word) ? 'public' : word);
  return colon + 1;
}

function mendDeclaration(tokens: Tokens, start: number, scope: Scope): number {
  const word = tokens.text(start);
  const next = tokens.text(start + 1);
  if (word === 'template') return next === '<' ? mendTemplateParameters(tokens, start + 1) : start + 1;
  if (word === 'inline' && next === 'namespace') return start + 1;
  if (word === 'extern' && next.startsWith('"')) return start + 2;
  if (word === '{') return mendBody(tokens, start, undefined, scope);
  if (word === 'namespace') return mendNamespace(tokens, start, scope);
  if (/^(using|static_assert|requires|concept)$/.test(word)) return mendRest(tokens, start, scope);

  const { end, type } = mendHead(tokens, start, scope.record);
  if (type) return mendType(tokens, end, type, scope);
  return mendRest(tokens, tokens.text(end) === '(' ? mendFunction(tokens, end) : end, scope);
}

/** `template <class T, ENABLE_IF(...)>` */
function mendTemplateParameters(tokens: Tokens, open: number): number {
  const end = tokens.pastAngles(open);
  for (let index = open + 1; index < end; index = tokens.past(index)) {
    const isParameter = tokens.text(index - 1) === ',' || index === open + 1;
    if (isParameter && tokens.text(index + 1) === '(' && looksLikeMacro(tokens.text(index))) {
      tokens.overwrite(index, tokens.pastCall(index), 'int');
    }
  }
  return end;
}

function bodyAfter(tokens: Tokens, from: number, scope: Scope): number {
  let open = from;
  while (open < scope.end && tokens.text(open) !== '{' && tokens.text(open) !== ';') open = tokens.past(open);
  return open;
}

function mendBody(tokens: Tokens, open: number, record: string | undefined, scope: Scope): number {
  mendScope(tokens, open + 1, { end: tokens.past(open) - 1, record, depth: scope.depth + 1 });
  return tokens.past(open);
}

function mendNamespace(tokens: Tokens, start: number, scope: Scope): number {
  const open = bodyAfter(tokens, start, scope);
  let afterName = start + 2;
  while (tokens.text(afterName) === '::') afterName += 2;
  if (tokens.text(open) === '{') tokens.overwrite(afterName, open);
  return open;
}

function mendType(tokens: Tokens, from: number, type: { name: string; isEnum: boolean }, scope: Scope): number {
  const open = bodyAfter(tokens, from, scope);
  if (type.isEnum) mendEnumerators(tokens, open);
  else mendBody(tokens, open, type.name, scope);
  const after = tokens.past(open);
  if (tokens.text(open) !== '{') return after;
  // In `} PACKED name, FAR *pointer;` one word of each part is the name.
  let index = after;
  for (; tokens.isWord(index) || /^[*,]$/.test(tokens.text(index)); index = tokens.pastCall(index)) {
    const word = tokens.text(index);
    if (!looksLikeMacro(word)) continue;
    const follows = index > after && tokens.isWord(index - 1) && !looksLikeMacro(tokens.text(index - 1));
    const leads = tokens.isWord(index + 1) || /^[*(]$/.test(tokens.text(index + 1));
    if (leads || (follows && !QUALIFIERS.has(tokens.text(index - 1)))) tokens.overwrite(index, tokens.pastCall(index));
  }
  return mendRest(tokens, index, scope);
}

/** `OLD DEPRECATED("...") = 1` and `OPTION(URL, STRING, 2)` each become their one name. */
function mendEnumerators(tokens: Tokens, open: number): void {
  const close = tokens.past(open) - 1;
  for (let index = open + 1; index < close; index = tokens.past(index)) {
    if (!/^[,{]$/.test(tokens.text(index - 1)) || !tokens.isWord(index)) continue;
    if (tokens.isWord(index + 1)) tokens.overwrite(index + 1, tokens.pastCall(index + 1));
    if (tokens.text(index + 1) !== '(') continue;
    const after = tokens.pastCall(index);
    const isNamed = tokens.isWord(index + 2) && tokens.text(index + 3) === ',' && /^[,}]$/.test(tokens.text(after));
    tokens.overwrite(index, index + 2);
    tokens.overwrite(isNamed ? index + 3 : index, after + Number(!isNamed && tokens.text(after) === ','));
  }
}

/** Parameters, and the annotations after them. */
function mendFunction(tokens: Tokens, open: number): number {
  let index = open;
  for (; tokens.text(index) === '('; index = tokens.past(index)) mendParameters(tokens, index);
  for (; tokens.isWord(index) && tokens.text(index) !== 'requires'; index = tokens.pastCall(index)) {
    const word = tokens.text(index);
    if (SUFFIXES.has(word)) continue;
    if (!looksLikeMacro(word) && !/^[{;]$/.test(tokens.text(tokens.pastCall(index)))) break;
    tokens.overwrite(index, tokens.pastCall(index));
  }
  return index;
}

/** To the end of the declaration: its semicolon, or the end of a function's body. */
function mendRest(tokens: Tokens, from: number, scope: Scope): number {
  let isValue = false;
  let index = from;
  while (index < scope.end) {
    const text = tokens.text(index);
    const after = tokens.past(index);
    isValue ||= text === '=';
    if (text === '{' || isValue) mendCode(tokens, index, after);
    else if (text === '[' && looksLikeMacro(tokens.text(after))) tokens.overwrite(after, tokens.pastCall(after));
    index = after;
    if (text === ';' || (text === '{' && !isValue && !/^[,{]$/.test(tokens.text(after)))) break;
  }
  return index;
}
