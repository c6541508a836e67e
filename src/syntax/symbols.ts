/** Runs a language's rules over a tree, in one pass, and measures each definition that they find. */
import { type Decision, hasBody } from './complexity.js';
import { codeBetween, firstDocLine, shorten, signatureOf } from './describe.js';
import { firstOwnToken, isComment, isDecorator, lastLineOf, leadOf, withWrappers } from './extent.js';
import { isCallable, isType, qualifiedName, type SymbolFacts } from './facts.js';
import { type Definition, entryOf, type Outline, type Rule } from './language.js';
import type { Lines } from './lines.js';
import type { SyntaxNode } from './syntax-node.js';

const MAX_NAME = 200;
/** Deeper definitions are left out, so that qualified names and printed outlines stay in proportion to the file. */
const MAX_NESTING = 32;

export interface TreeSymbols {
  symbols: SymbolFacts[];
  /** The index of the symbol that a definition node, or its name node, became. */
  symbolOfNode: Map<SyntaxNode, number>;
  /** The line of the first definition that was left out for its depth. */
  tooDeepAt?: number;
}

export function findSymbols(root: SyntaxNode, language: Outline, lines: Lines): TreeSymbols {
  const finder = new SymbolFinder(language, lines);
  for (let node = root.first; node; node = node.first ?? node.after()) if (node.isNamed) finder.visit(node);
  const { symbols, symbolOfNode, tooDeepAt } = finder;
  language.finish?.(symbols, root);
  markImplementations(symbols);
  return { symbols, symbolOfNode, tooDeepAt };
}

/** What a language makes of one type of node. */
interface TypeRules {
  rule: Rule | undefined;
  label: ((node: SyntaxNode) => boolean | undefined) | undefined;
  isDecision: Decision | undefined;
}

class SymbolFinder implements TreeSymbols {
  readonly symbols: SymbolFacts[] = [];
  readonly symbolOfNode = new Map<SyntaxNode, number>();
  tooDeepAt?: number;
  /** For each node type seen so far; null for one that needs no closer look, as most do not. */
  readonly #rules = new Map<string, TypeRules | null>();
  /** The comments and decorators seen so far. */
  readonly #notes: SyntaxNode[] = [];
  /** By body, what its latest access label says. */
  readonly #access = new Map<SyntaxNode | undefined, boolean>();
  readonly #open: { index: number; end: number }[] = [];

  constructor(
    private readonly language: Outline,
    private readonly lines: Lines,
  ) {}

  visit(node: SyntaxNode): void {
    let rules = this.#rules.get(node.type);
    if (rules === undefined) this.#rules.set(node.type, (rules = this.#rulesFor(node)));
    if (rules === null) return;
    const { rule, label, isDecision } = rules;
    if (rule) this.#apply(rule, node);
    if (isDecision?.(node)) this.#countDecision(node);
    const isPublic = label?.(node);
    if (isPublic !== undefined) this.#access.set(node.parent, isPublic);
    const isNote = (isComment(node) || isDecorator(node, this.language)) && !this.symbolOfNode.has(node);
    if (isNote && node.start >= (this.#notes.at(-1)?.end ?? 0)) this.#notes.push(node);
  }

  #rulesFor(node: SyntaxNode): TypeRules | null {
    const { type } = node;
    const { definitions, decorators, accessLabels, decisions } = this.language;
    const rule = entryOf(definitions, type);
    const label = entryOf(accessLabels, type);
    const isDecision = entryOf(decisions, type);
    const matters = rule ?? label ?? isDecision ?? entryOf(decorators, type) ?? isComment(node);
    return matters ? { rule, label, isDecision } : null;
  }

  /** The index of the innermost symbol around a node, or -1. Nodes come in source order. */
  #around(node: SyntaxNode): number {
    const open = this.#open;
    while (open.length > 0 && open.at(-1)!.end <= node.start) open.pop();
    return open.at(-1)?.index ?? -1;
  }

  #countDecision(node: SyntaxNode): void {
    let symbol = this.#symbolAt(this.#around(node));
    while (symbol && !symbol.complexity) symbol = this.#symbolAt(symbol.parent);
    if (symbol?.complexity) symbol.complexity++;
  }

  #apply(rule: Rule, node: SyntaxNode): void {
    const open = this.#open;
    const parent = this.#around(node);
    const found = typeof rule === 'string' ? { kind: rule } : rule(node, this.#symbolAt(parent));
    if (!found) return;
    for (const definition of Array.isArray(found) ? found : [found]) {
      const nameNode = definition.nameNode ?? node.field('name');
      if (!nameNode || nameNode.start === nameNode.end) continue;
      if (open.length >= MAX_NESTING && !this.symbolOfNode.has(node)) {
        this.tooDeepAt ??= node.line;
        return;
      }
      const index = this.symbols.push(this.#measure(node, nameNode, definition, parent)) - 1;
      // Of several names in one declaration, the first stands for the node.
      if (!this.symbolOfNode.has(node)) {
        this.symbolOfNode.set(node, index);
        open.push({ index, end: (definition.last ?? node).end });
      }
      this.symbolOfNode.set(nameNode, index);
    }
  }

  #symbolAt(index: number): SymbolFacts | undefined {
    return index < 0 ? undefined : this.symbols[index];
  }

  #measure(node: SyntaxNode, nameNode: SyntaxNode, definition: Definition, parent: number): SymbolFacts {
    const { language, lines } = this;
    const around = this.#symbolAt(parent);
    const whole = withWrappers(node, language);
    const first = language.decorators ? firstOwnToken(whole, language) : whole;
    const last = definition.last ?? whole;
    const lead = leadOf(whole, this.#notes);
    const isMethod = definition.kind === 'function' && (Boolean(definition.owner) || holdsMethods(around));
    // With every field, so that all symbols have one shape and their readers stay quick.
    const symbol: SymbolFacts = {
      name: shorten(definition.name ?? nameNode.text, MAX_NAME),
      kind: isMethod ? 'method' : definition.kind,
      parent,
      leadLine: lead.line,
      startLine: first.line,
      endLine: lastLineOf(last),
      nameLine: nameNode.line,
      nameColumn: nameNode.start - lines.startOf(nameNode.line),
      signature: '',
      exported: false,
      doc: undefined,
      form: definition.isSignature ? 'signature' : undefined,
      owner: definition.owner || undefined,
      complexity: undefined,
    };
    const body = definition.body ?? node.field('body');
    const isCutAtName = !body && !definition.isSignature && symbol.endLine > nameNode.line;
    const headEnd = isCutAtName ? lines.startOf(nameNode.line + 1) : (body?.start ?? last.end);
    symbol.signature = signatureOf(codeBetween(whole, first.start, headEnd));
    if (symbol.kind === 'test' && body && /^[^(]*\(.*['"`]$/.test(symbol.signature)) symbol.signature += ')';

    const documentation = language.docstring?.(node, node.source.slice(lead.start, whole.start)) ?? lead.comment;
    const doc = documentation && firstDocLine(documentation);
    if (doc) symbol.doc = doc;
    if (language.decisions && hasBody(symbol)) symbol.complexity = 1;
    symbol.exported = definition.exported ?? this.#access.get(whole.parent) ?? this.#isExported(node, symbol, around);
    return symbol;
  }

  #isExported(node: SyntaxNode, symbol: SymbolFacts, parent: SymbolFacts | undefined): boolean {
    if (symbol.kind === 'test' || isInCode(parent)) return false;
    if (symbol.kind === 'variant' && parent) return parent.exported;
    return this.language.isExported?.(node, symbol, parent) ?? true;
  }
}

function holdsMethods(symbol: SymbolFacts | undefined): boolean {
  return symbol !== undefined && (isType(symbol.kind) || symbol.kind === 'impl');
}

/** Whether what stands directly in this symbol is local to running code. */
export function isInCode(parent: SymbolFacts | undefined): boolean {
  return parent !== undefined && (isCallable(parent.kind) || parent.kind === 'test');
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
