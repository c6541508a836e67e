// What the grammar never sees of C and C++: the text of each #define, and the macro calls that were blanked out.
import { looksLikeMacro, STATEMENT_WORDS } from '../outline/words.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { Flag, Kind, UNKNOWN, Use } from '../../../syntax/uses/facts.js';
import { unparsedName } from '../../../syntax/uses/handlers.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { GLOBAL_NAMESPACE } from './types.js';

const DEFINE = /^(#[ \t]*define[ \t]+)([\w$]+)(?:\(([^)]*)\))?/;
/** Skips comments, strings, numbers and pasted words; gives a word, and whether `.` or `->` precedes and `(` follows. */
const WORD =
  /\/\*[^]*?\*\/|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d\w*|#+[ \t]*\w+|\w+(?=[ \t]*##)|(\.|->|::)?([A-Za-z_]\w*)(?=([ \t]*\()?)/g;
const NO_FUNCTION = /^(?:void|int|char|long|defined|__attribute__|__declspec|_Pragma)$/;
const NUMBER = /^[\s(]*-?\d\w*[\s)]*(?:$|\/[*/])/;
/** A file with more numeric constants than this is a generated table, whose entries say nothing of calls. */
const MAX_NUMBERS = 500;

/** Marks a name that a file adds to a namespace though its outline has no symbol of that name. */
export const unlisted = (name: string): string => `+${name}`;

/** Makes nodes for the words of some text, asked for in order. */
function wordsFrom(source: string, start: number, firstLine: number): (offset: number, word: string) => SyntaxNode {
  let [line, scanned] = [firstLine, start];
  return (offset, word) => {
    const at = start + offset;
    for (; scanned < at; scanned++) if (source.charCodeAt(scanned) === 10) line++;
    return unparsedName(source, at, word, line);
  };
}

export function macroCall(name: SyntaxNode, walker: Walker): void {
  walker.callVisited(name, walker.name(name), []);
}

function readBody(node: SyntaxNode, from: number, parameters: string[], walker: Walker): void {
  const body = node.source.slice(node.start + from, node.end);
  const wordAt = wordsFrom(node.source, node.start, node.line);
  let typeEnd = -1;
  for (const { 1: access = '', 2: word, 3: parenthesis, index } of body.matchAll(WORD)) {
    if (!word) continue;
    // In `int f(`, the name is being declared.
    const isDeclared = typeEnd >= 0 && /^[ \t]*$/.test(body.slice(typeEnd, index));
    typeEnd = STATEMENT_WORDS.has(word) || parameters.includes(word) ? -1 : index + access.length + word.length;
    if (typeEnd < 0 || isDeclared || !(parenthesis ?? body.trim() === word) || NO_FUNCTION.test(word)) continue;
    const name = wordAt(from + index + access.length, word);
    if (access) walker.callVisited(name, walker.member(UNKNOWN, name), []);
    else if (parenthesis) macroCall(name, walker);
    else walker.name(name, Use.Value);
  }
}

/** What follows a macro that opens a namespace seems to be global, so that namespace takes in the global one. */
function declareOpenedNamespaces(node: SyntaxNode, text: string, walker: Walker): void {
  for (const [, name = ''] of text.includes('}') ? [] : text.matchAll(/\bnamespace\s+(\w+)[\s\\]*\{/g)) {
    walker.nameId(unlisted(name));
    const block = walker.declare(Kind.Namespace, name, node);
    walker.inside(block, () => walker.open(walker.module(GLOBAL_NAMESPACE, node, GLOBAL_NAMESPACE)));
  }
}

/** Returns whether it is a numeric constant. */
function define(node: SyntaxNode, keepsNumbers: boolean, walker: Walker): boolean {
  const { text } = node;
  const [head, directive = '', word, parameters] = DEFINE.exec(text) ?? [];
  if (!head || !word) return false;
  const isNumber = parameters === undefined && NUMBER.test(text.slice(head.length));
  if (isNumber && !keepsNumbers) return true;
  const name = wordsFrom(node.source, node.start, node.line)(directive.length, word);
  const kind = parameters === undefined ? Kind.Value : Kind.Function;
  const macro = walker.declare(kind, name, node, Flag.Private | Flag.Variadic);
  const hidden = [word, ...(parameters?.match(/\w+/g) ?? [])];
  if (!isNumber) walker.inside(macro, () => readBody(node, head.length, hidden, walker));
  if (!isNumber && text.includes('namespace')) declareOpenedNamespaces(node, text, walker);
  return isNumber;
}

function readGap(source: string, start: number, end: number, line: number, walker: Walker): void {
  const wordAt = wordsFrom(source, start, line);
  for (const { 1: word, index } of source.slice(start, end).matchAll(/#.*|\/\/.*|\/\*[^]*?\*\/|(\w+)(?=[ \t]*\()/g)) {
    if (word && looksLikeMacro(word) && !word.startsWith('__')) macroCall(wordAt(index, word), walker);
  }
}

/** Goes through the leaves of a tree and the text between them. */
export function readMacros(root: SyntaxNode, walker: Walker): void {
  const { source } = root;
  let [end, line, numbers, parenthesis] = [0, 1, 0, -1];
  const readUpTo = (start: number): void => {
    if (parenthesis < end) parenthesis = (source.indexOf('(', end) + 1 || source.length + 1) - 1;
    if (parenthesis < start) readGap(source, end, start, line, walker);
  };
  for (let node = root.first; node; node = node.first ?? node.after(root)) {
    if (node.first) continue;
    readUpTo(node.start);
    if (node.sort === 'comment' && source[node.start] === '#')
      numbers += Number(define(node, numbers < MAX_NUMBERS, walker));
    end = node.end;
    line = node.endLine;
  }
  readUpTo(source.length);
}

/** The macro that begins `TEST(a, b) {`, whose name the grammar saw in pieces. */
export function leadingMacro(node: SyntaxNode): SyntaxNode | undefined {
  const type = node.field('type');
  const [word] =
    (type && type.end - type.start === 1 && /^\w\w+(?=\s*\()/.exec(node.source.slice(type.start, type.start + 100))) ||
    [];
  return type && word ? wordsFrom(node.source, type.start, type.line)(0, word) : undefined;
}

/** The function in `EXPORT(void push(struct heap *h)) {`. */
export function wrappedName(macro: SyntaxNode, body: SyntaxNode): SyntaxNode | undefined {
  const head = macro.source.slice(macro.start, Math.min(body.start, macro.start + 300));
  const [, before, word] = /^(\w+\s*\(\s*(?:\w+[\s*]+)+)(\w+)\s*\(/.exec(head) ?? [];
  return before && word ? wordsFrom(macro.source, macro.start, macro.line)(before.length, word) : undefined;
}
