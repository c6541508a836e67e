// Collects the facts of a format that needs no grammar: its symbols, the names that it uses, and its keys.
import { firstDocLine, shorten, signatureOf } from '../../syntax/describe.js';
import { type FileFacts, isCallable, isType, type SymbolFacts, type SymbolKind } from '../../syntax/facts.js';
import type { KeyFact, KeyKind, Side } from '../../syntax/keys/facts.js';
import type { Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { type Expr, Field, Kind, Op, Use } from '../../syntax/uses/facts.js';
import { Tables } from '../../syntax/uses/tables.js';

const MAX_NAME = 200;
const MAX_NESTING = 32;

export interface Token {
  text: string;
  at: number;
}

export interface Head {
  kind: SymbolKind;
  name: Token;
  start: number;
  /** Where its signature stops. */
  end: number;
  /** What stands before its name where others refer to it. */
  owner?: string;
  /** Documentation that is no comment, and that starts at this offset. */
  description?: Token;
}

/** The matches of a pattern, less those of its first group, which is for comments. */
export function tokensOf(text: string, pattern: RegExp): Token[] {
  const tokens: Token[] = [];
  for (const match of text.matchAll(pattern))
    if (match[1] === undefined) tokens.push({ text: match[0], at: match.index });
  return tokens;
}

export const endOf = ({ text, at }: Token): number => at + text.length;
export const isWord = (token: Token | undefined): token is Token & { isWord?: true } =>
  /^[\p{L}_]/u.test(token?.text ?? '');

export class Scanner extends Tables {
  readonly #symbols: SymbolFacts[] = [];
  readonly #keys: KeyFact[] = [];
  /** Without a symbol where it is nested too deeply. */
  readonly #open: { index?: number; outer: number }[] = [];
  #gap?: FileFacts['gap'];

  /** `comment` matches a line that is one. */
  constructor(
    language: string,
    readonly text: string,
    private readonly lines: Lines,
    private readonly comment: RegExp,
  ) {
    super(language);
  }

  /** Starts a symbol, which holds what follows up to `close`. Gives its declaration. */
  open({ kind, name, start, end, owner, description }: Head): number {
    const { lines } = this;
    const outer = this.container;
    if (this.#open.length >= MAX_NESTING) {
      this.giveUp('nested too deeply', start);
      this.#open.push({ outer });
      return outer;
    }
    const [startLine, nameLine] = [lines.lineAt(start), lines.lineAt(name.at)];
    const parent = this.#open.at(-1)?.index ?? -1;
    const floor = this.#symbols.at(-1)?.endLine ?? 0;
    let leadLine = lines.lineAt(description?.at ?? start);
    while (
      leadLine - 1 > floor &&
      this.comment.test(this.text.slice(lines.startOf(leadLine - 1), lines.startOf(leadLine)))
    )
      leadLine--;
    const lead = leadLine < startLine ? this.text.slice(lines.startOf(leadLine), lines.startOf(startLine)) : '';
    const symbol: SymbolFacts = {
      name: shorten(name.text, MAX_NAME),
      kind,
      parent,
      leadLine,
      startLine,
      endLine: startLine,
      nameLine,
      nameColumn: name.at - lines.startOf(nameLine),
      signature: signatureOf(this.text.slice(start, end)),
      exported: true,
      doc: firstDocLine(description?.text.replace(/^"+|"+$/g, '') ?? lead),
      owner,
    };
    this.#open.push({ index: this.#symbols.push(symbol) - 1, outer });
    const isBlock = kind === 'impl' || kind === 'section';
    const declared = isCallable(kind) ? Kind.Function : isType(kind) ? Kind.Type : isBlock ? Kind.Block : Kind.Value;
    const position = { line: nameLine, column: symbol.nameColumn, endLine: nameLine };
    this.container = this.addDeclaration(declared, symbol.name, 0, position);
    if (owner) this.set(this.container, Field.Owner, this.named(owner));
    return this.container;
  }

  /** For the open symbol, whose head has only now been read. */
  extendSignature(start: number, end: number): void {
    const symbol = this.#symbols[this.#open.at(-1)?.index ?? -1];
    if (symbol) symbol.signature = signatureOf(this.text.slice(start, end));
  }

  close(end: number): void {
    const { index, outer = 0 } = this.#open.pop() ?? {};
    if (index !== undefined) {
      const symbol = this.#symbols[index]!;
      symbol.endLine = Math.max(symbol.nameLine, this.lines.lineAt(Math.min(end, this.text.length) - 1));
      this.set(this.container, Field.EndLine, symbol.endLine);
    }
    this.container = outer;
  }

  /** A symbol that holds no other. */
  leaf(head: Head, end = head.end): void {
    this.open(head);
    this.close(end);
  }

  /** Any use of a name counts as a call, so that it is listed among the callers. */
  use({ text, at }: Token, named: Expr): void {
    const line = this.lines.lineAt(at);
    const call = this.add(Op.Call, named);
    this.uses.sites.push(this.nameId(text), Use.Call, call, line, at - this.lines.startOf(line), this.container);
  }

  /** `stem` is the name under which the index finds the files that import it. */
  module({ text, at }: Token, stem: string): Expr {
    this.nameId(stem);
    return this.add(Op.Module, this.nameId(text), this.lines.lineAt(at));
  }

  key(side: Side, kind: KeyKind, name: string, at: number): void {
    this.#keys.push({ kind, side, name, line: this.lines.lineAt(at) });
  }

  /** For the open symbol, which its line alone may not tell from its members. */
  provide(kind: KeyKind, name: string): void {
    const symbol = this.#symbols[this.#open.at(-1)?.index ?? -1];
    const target = symbol && { name: symbol.name, line: symbol.nameLine, column: symbol.nameColumn };
    if (target) this.#keys.push({ kind, side: 'provides', name, line: target.line, target });
  }

  giveUp(reason: string, at: number): void {
    this.#gap ??= { kind: 'partial', reason, line: this.lines.lineAt(Math.min(at, this.text.length - 1)) };
  }

  finish(): Scan {
    const unclosed = this.#symbols[this.#open[0]?.index ?? -1];
    if (unclosed) this.giveUp('a block is not closed', this.lines.startOf(unclosed.startLine));
    while (this.#open.length > 0) this.close(this.text.length);
    const keys = this.#keys.length > 0 ? { keys: this.#keys.sort((a, b) => a.line - b.line) } : undefined;
    return { symbols: this.#symbols, uses: this.uses, keys, gap: this.#gap };
  }
}
