import { GRAPHQL_TOKEN, ROOT_TYPES } from '../../frameworks/graphql.js';
import type { SymbolKind } from '../../syntax/facts.js';
import { entryOf, type Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { type Expr, Field, Flag, Kind, UNKNOWN } from '../../syntax/uses/facts.js';
import { endOf, type Head, isWord, Scanner, type Token, tokensOf } from '../shared/scanner.js';

const KINDS: Record<string, SymbolKind> = {
  type: 'class',
  input: 'struct',
  interface: 'interface',
  enum: 'enum',
  union: 'type',
  scalar: 'type',
  directive: 'macro',
  fragment: 'function',
  query: 'function',
  mutation: 'function',
  subscription: 'function',
};
const BUILT_IN = /^(?:Int|Float|String|Boolean|ID)$/;
const MAX_DEPTH = 200;

class Document {
  #at = 0;
  /** By a root type's own name, the usual one. */
  readonly #roots = new Map(Object.values(ROOT_TYPES).map((name) => [name, name]));

  constructor(
    private readonly tokens: Token[],
    private readonly out: Scanner,
  ) {}

  read(): void {
    while (this.#next) this.#definition();
  }

  get #next(): Token | undefined {
    return this.tokens[this.#at];
  }

  get #end(): number {
    return endOf(this.tokens[this.#at - 1]!);
  }

  #take(): Token {
    return this.tokens[this.#at++]!;
  }

  #skip(text: string): boolean {
    return this.#next?.text === text && ++this.#at > 0;
  }

  #description(): Token | undefined {
    return this.#next?.text.startsWith('"') ? this.#take() : undefined;
  }

  /** Reads the items between two brackets, if they come next. */
  #within(open: string, close: string, item: () => void): void {
    const start = this.#next?.at ?? 0;
    if (!this.#skip(open)) return;
    while (this.#next && !this.#skip(close)) item();
    if (this.tokens[this.#at - 1]?.text !== close) this.out.giveUp('a block is not closed', start);
  }

  /** Gives a value of the type that the next token names. */
  #type(): Expr {
    while (this.#skip('['));
    const name = isWord(this.#next) ? this.#take() : undefined;
    while (this.#skip('!') || this.#skip(']'));
    if (!name || BUILT_IN.test(name.text)) return UNKNOWN;
    const type = this.out.named(name.text);
    this.out.use(name, type);
    return this.out.instance(type);
  }

  /** Values hold no names of the schema but an enum's. */
  #skipBracketed(): void {
    for (let depth = 0; this.#next && (depth > 0 || '([{'.includes(this.#next.text));) {
      const { text } = this.#take();
      depth += Number('([{'.includes(text)) - Number(')]}'.includes(text));
      if (depth === 0) return;
    }
  }

  #directives(): void {
    while (this.#skip('@') && isWord(this.#next)) {
      const name = this.#take();
      this.out.use(name, this.out.named(name.text));
      if (this.tokens[this.#at]?.text === '(') this.#skipBracketed();
    }
  }

  #default(): void {
    if (!this.#skip('=') || !this.#next) return;
    if ('[{'.includes(this.#next.text)) this.#skipBracketed();
    else this.#take();
  }

  #parameters(): void {
    this.#within('(', ')', () => {
      if (this.#take().text !== ':') return;
      this.#type();
      this.#default();
      this.#directives();
    });
  }

  /** The signature runs to what has been read when `head` returns. */
  #symbol(head: Omit<Head, 'end'>, readHead: (declaration: number) => void, readBody?: () => void): void {
    const declaration = this.out.open({ ...head, end: endOf(head.name) });
    readHead(declaration);
    this.out.extendSignature(head.start, this.#end);
    this.#directives();
    readBody?.();
    this.out.close(this.#end);
  }

  #definition(): void {
    const { out } = this;
    const description = this.#description();
    const start = this.#next?.at ?? 0;
    this.#skip('extend');
    if (this.#next?.text === '{') return this.#operation('query');
    if (!this.#next) return;
    const keyword = this.#take().text;
    if (keyword === 'schema') return this.#schema();
    const kind = entryOf(KINDS, keyword);
    if (!kind) return out.giveUp('syntax not understood', start);
    if (keyword === 'directive') this.#skip('@');
    if (!isWord(this.#next)) {
      this.#parameters();
      this.#directives();
      return this.#operation(keyword);
    }
    const name = this.#take();
    let subject = UNKNOWN;
    const readHead = (): void => {
      this.#parameters();
      this.#skip('repeatable');
      if (keyword === 'fragment' && this.#skip('on')) subject = this.#type();
      else if (this.#skip('on') || this.#skip('implements') || this.#skip('=')) {
        if (!this.#skip('|')) this.#skip('&');
        do {
          if (keyword === 'directive') this.#at += Number(isWord(this.#next));
          else this.#type();
        } while (this.#skip('|') || this.#skip('&'));
      }
    };
    this.#symbol({ kind, name, start, description }, readHead, () => {
      if (keyword === 'fragment') this.#selections(subject, 0);
      else if (kind === 'function') this.#operation(keyword);
      else if (kind !== 'type' && kind !== 'macro') this.#within('{', '}', () => this.#member(kind, name.text));
    });
  }

  #schema(): void {
    const { out } = this;
    this.#directives();
    this.#within('{', '}', () => {
      const usual = entryOf(ROOT_TYPES, this.#take().text);
      if (!usual || !this.#skip(':') || !isWord(this.#next)) return;
      const { text } = this.#next;
      this.#roots.set(text, usual);
      this.#type();
      if (text !== usual) out.set(out.addDeclaration(Kind.Alias, usual), Field.Type, out.named(text));
    });
  }

  #member(holder: SymbolKind, typeName: string): void {
    const description = this.#description();
    if (!this.#next || this.#next.text === '}') return;
    const name = this.#take();
    if (!isWord(name)) return this.out.giveUp('syntax not understood', this.#end);
    const root = this.#roots.get(typeName);
    const kind = holder === 'enum' ? 'variant' : root || this.#next?.text === '(' ? 'method' : 'property';
    this.#symbol({ kind, name, start: name.at, description }, (declaration) => {
      this.#parameters();
      if (this.#skip(':')) this.out.set(declaration, Field.Type, this.#type());
      if (root) this.out.provide('rpc', `${root}.${name.text}`);
      if (kind === 'method') this.out.flag(declaration, Flag.Getter);
      this.#default();
    });
  }

  #operation(keyword: string): void {
    const root = entryOf(ROOT_TYPES, keyword);
    this.#selections(root ? this.out.instance(this.out.named(root)) : UNKNOWN, 0, root);
  }

  #selections(subject: Expr, depth: number, root?: string): void {
    const { out } = this;
    if (depth > MAX_DEPTH) {
      out.giveUp('nested too deeply', this.#end);
      return this.#skipBracketed();
    }
    this.#within('{', '}', () => {
      let name = this.#take();
      let inner = subject;
      if (name.text === '...') {
        if (this.#skip('on')) inner = this.#type();
        else if (isWord(this.#next)) out.use((name = this.#take()), out.named(name.text));
      } else if (isWord(name)) {
        if (this.#skip(':') && isWord(this.#next)) name = this.#take();
        // A root field is a key, which leads to its resolver too.
        inner = out.memberOf(subject, name.text);
        if (root) out.key('consumes', 'rpc', `${root}.${name.text}`, name.at);
        else out.use(name, inner);
        if (this.#next?.text === '(') this.#skipBracketed();
      } else return out.giveUp('syntax not understood', this.#end);
      this.#directives();
      this.#selections(inner, depth + 1);
    });
  }
}

export function scanGraphql(text: string, lines: Lines): Scan {
  const out = new Scanner('graphql', text, lines, /^\s*#/);
  new Document(tokensOf(text, GRAPHQL_TOKEN), out).read();
  return out.finish();
}
