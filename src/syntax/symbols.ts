/** Runs a language's rules over a tree, in one pass, and measures each definition that they find. */
import { firstDocLine, shorten, SIGNATURE_SOURCE, signatureOf } from './describe.js';
import { isCallable, isType, qualifiedName, type SymbolFacts } from './facts.js';
import type { Definition, LanguageSpec } from './language.js';
import { type Node, NONE, type SyntaxTree } from './tree.js';

const MAX_NAME = 200;
/** Deeper definitions are left out, so that qualified names and printed outlines stay in proportion to the file. */
const MAX_DEPTH = 32;

export interface TreeSymbols {
  symbols: SymbolFacts[];
  /** The symbol that a definition node, or its name node, became. */
  symbolOfNode: Map<Node, number>;
  /** By node: the innermost symbol that holds it (a definition node holds itself), or -1. */
  enclosingSymbol: Int32Array;
}

export function findSymbols(tree: SyntaxTree, language: LanguageSpec): TreeSymbols {
  const symbols: SymbolFacts[] = [];
  const symbolOfNode = new Map<Node, number>();
  const enclosingSymbol = new Int32Array(tree.size);
  const rules = new Map(Object.entries(language.definitions));
  const open: { index: number; after: Node }[] = [];

  for (let node = 0; node < tree.size; node++) {
    while (open.length > 0 && open[open.length - 1]!.after <= node) open.pop();
    const parent = open.length > 0 ? open[open.length - 1]!.index : -1;
    enclosingSymbol[node] = parent;
    const rule = rules.get(tree.type(node));
    if (!rule || open.length >= MAX_DEPTH) continue;

    const around = parent < 0 ? undefined : symbols[parent];
    const found = typeof rule === 'string' ? { kind: rule } : rule(tree, node, around);
    if (!found) continue;
    for (const definition of Array.isArray(found) ? found : [found]) {
      const nameNode = definition.nameNode ?? tree.child(node, 'name');
      if (tree.end(nameNode) === tree.start(nameNode)) continue;
      const index = symbols.length;
      const symbol = measure(tree, language, node, nameNode, definition, parent);
      if (symbol.kind === 'function' && (symbol.owner || holdsMethods(around))) symbol.kind = 'method';
      symbol.exported = definition.exported ?? isExported(symbol, around, language, tree, node);
      symbols.push(symbol);
      symbolOfNode.set(nameNode, index);
      // Of several names in one declaration, the first stands for the node.
      if (enclosingSymbol[node] !== parent) continue;
      symbolOfNode.set(node, index);
      enclosingSymbol[node] = index;
      open.push({ index, after: tree.after(definition.last ?? node) });
    }
  }
  language.finish?.(symbols, tree);
  markImplementations(symbols);
  return { symbols, symbolOfNode, enclosingSymbol };
}

function holdsMethods(symbol: SymbolFacts | undefined): boolean {
  return symbol !== undefined && (isType(symbol.kind) || symbol.kind === 'impl');
}

function isExported(
  symbol: SymbolFacts,
  parent: SymbolFacts | undefined,
  language: LanguageSpec,
  tree: SyntaxTree,
  node: Node,
): boolean {
  if (symbol.kind === 'test' || (parent && (isCallable(parent.kind) || parent.kind === 'test'))) return false;
  return language.isExported?.(symbol, parent, tree, node) ?? true;
}

function measure(
  tree: SyntaxTree,
  language: LanguageSpec,
  node: Node,
  nameNode: Node,
  definition: Definition,
  parent: number,
): SymbolFacts {
  const { lines, source } = tree;
  const whole = withWrappers(tree, language, node);
  const start = startAfterDecorators(tree, language, whole, nameNode);
  let end = tree.end(definition.last ?? whole);
  while (end > start + 1 && source.charCodeAt(end - 1) <= 32) end--;
  const lead = leadOf(tree, language, whole);
  const body = definition.body ?? tree.child(node, 'body');
  const nameLine = tree.line(nameNode);

  const symbol: SymbolFacts = {
    name: shorten(definition.name ?? tree.text(nameNode), MAX_NAME),
    kind: definition.kind,
    parent,
    leadLine: lines.lineAt(lead.start),
    startLine: lines.lineAt(start),
    endLine: lines.lineAt(end - 1),
    nameLine,
    nameColumn: tree.start(nameNode) - lines.startOf(nameLine),
    signature: '',
    exported: false,
  };
  let headEnd = body === NONE ? end : tree.start(body);
  if (body === NONE && !definition.isSignature && symbol.endLine > nameLine) headEnd = lines.startOf(nameLine + 1);
  symbol.signature = signatureOf(tree.code(start, Math.min(headEnd, start + SIGNATURE_SOURCE)));

  const documentation = language.docstring?.(tree, node) ?? lead.comment;
  const doc = documentation && firstDocLine(documentation);
  if (doc) symbol.doc = doc;
  if (definition.isSignature) symbol.form = 'signature';
  if (definition.owner) symbol.owner = definition.owner;
  return symbol;
}

/** `export const f = ...` is all `f`, but in `const a = 1, b = 2` each name has only its own part. */
function withWrappers(tree: SyntaxTree, { wrappers }: LanguageSpec, node: Node): Node {
  let whole = node;
  while (wrappers?.includes(tree.type(tree.parent(whole)))) {
    const type = tree.type(whole);
    if (tree.type(tree.nextSibling(whole)) === type || tree.type(tree.previousSibling(whole)) === type) break;
    whole = tree.parent(whole);
  }
  return whole;
}

function startAfterDecorators(tree: SyntaxTree, { decorators }: LanguageSpec, whole: Node, nameNode: Node): number {
  let start = tree.start(whole);
  if (!decorators) return start;
  for (let node = whole + 1; node < nameNode && tree.start(node) <= start; node++) {
    if (!decorators.includes(tree.type(node))) continue;
    start = skipBlanksAndComments(tree, tree.end(node));
    node = tree.after(node) - 1;
  }
  return start;
}

function skipBlanksAndComments(tree: SyntaxTree, offset: number): number {
  let at = offset;
  for (let next = tree.commentsBefore(offset); ; next++) {
    while (tree.source.charCodeAt(at) <= 32) at++;
    const comment = tree.comments[next];
    if (comment?.start !== at) return at;
    at = comment.end;
  }
}

/** Goes up over the decorators and the comments that touch a definition. */
function leadOf(tree: SyntaxTree, { decorators }: LanguageSpec, whole: Node): { start: number; comment?: string } {
  let start = tree.start(whole);
  let comment: string | undefined;
  for (let node = whole; ;) {
    const commentStart = startOfCommentsAbove(tree, start);
    if (commentStart < start) comment = tree.source.slice(commentStart, start);
    node = decorators ? tree.previousSibling(node) : NONE;
    if (!decorators?.includes(tree.type(node))) return { start: commentStart, comment };
    start = tree.start(node);
  }
}

function startOfCommentsAbove(tree: SyntaxTree, offset: number): number {
  const { source, lines, comments } = tree;
  let start = offset;
  for (let index = tree.commentsBefore(offset) - 1; index >= 0; index--) {
    const comment = comments[index]!;
    const touches = lines.lineAt(start) - lines.lineAt(comment.end - 1) <= 1 && isBlank(source, comment.end, start);
    if (!touches || !isBlank(source, lines.startOf(lines.lineAt(comment.start)), comment.start)) break;
    start = comment.start;
  }
  return start;
}

function isBlank(text: string, start: number, end: number): boolean {
  for (let at = end - 1; at >= start; at--) if (text.charCodeAt(at) > 32) return false;
  return true;
}

function markImplementations(symbols: SymbolFacts[]): void {
  const names = new Set<string>();
  const declared = new Set<string>();
  symbols.forEach((symbol, index) => {
    if (symbol.form !== 'signature') return;
    names.add(symbol.name);
    declared.add(qualifiedName(symbols, index));
  });
  symbols.forEach((symbol, index) => {
    if (symbol.form || !names.has(symbol.name) || !isCallable(symbol.kind)) return;
    if (declared.has(qualifiedName(symbols, index))) symbol.form = 'implementation';
  });
}
