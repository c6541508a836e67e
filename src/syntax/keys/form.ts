// Calls, strings, lists and names as they look in every language, so that a framework's rules name no node type.
import type { SyntaxNode } from '../syntax-node.js';

export type Shape =
  | 'name'
  /** A receiver, then a name. */
  | 'member'
  /** A name, then its type arguments. */
  | 'generic'
  /** A receiver, then a subscript. */
  | 'index'
  /** Also a construction. */
  | 'call'
  | 'decorator'
  | 'arguments'
  | 'typeArguments'
  | 'text'
  /** Two operands. */
  | 'operation'
  | 'list'
  | 'map'
  /** A key, then a value. With one child it is only that child. */
  | 'pair'
  /** Also a block. */
  | 'function'
  | 'parameters'
  | 'parameter'
  /** Gives a name a value. */
  | 'binding'
  | 'bases'
  /** Over a collection: `left` and `right`, or the collection and then its variables. */
  | 'loop'
  /** What a switch matches. */
  | 'case'
  /** Stands for its first child that has a shape. */
  | 'wrapper';

/** All that a language says for its keys: the node types of each shape. */
export type Shapes = ReadonlyMap<string, Shape>;

export function shapesOf(table: Partial<Record<Shape, string>>): Shapes {
  const entries = Object.entries(table) as [Shape, string][];
  return new Map(entries.flatMap(([shape, types]) => types.split(/\s+/).map((type) => [type, shape] as const)));
}

/** A rule looks no further along a chain, so that a long one takes linear time. */
const MAX_LINKS = 24;
const TEXT_PART = /content$|fragment$|^escape_/;
const QUOTES = /^(?:[a-zA-Z@$]{0,2}(?:"""|["'`])|:)|(?:"""|["'`]|:\s*)$/g;

/** Makes one `Form` for each node that is asked about. */
export class Forms {
  readonly #forms = new Map<SyntaxNode, Form>();

  constructor(readonly shapes: Shapes) {}

  shapeOf(node: SyntaxNode | undefined): Shape | undefined {
    return node?.isCode ? this.shapes.get(node.type) : undefined;
  }

  childOf(node: SyntaxNode, shape: Shape): SyntaxNode | undefined {
    let child = node.first;
    while (child && this.shapeOf(child) !== shape) child = child.next;
    return child;
  }

  of(written: SyntaxNode): Form {
    let node = written;
    for (let inner = this.#inner(node); inner; inner = this.#inner(node)) node = inner;
    let form = this.#forms.get(node);
    if (!form) this.#forms.set(node, (form = new Form(node, this)));
    return form;
  }

  /** The node that holds the last name of a callee or member. It makes no form, since every call is asked. */
  nameNodeOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
    const shape = this.shapeOf(node);
    if (!node || !shape || shape === 'name') return shape && node;
    if (shape === 'index') return undefined;
    if (shape === 'wrapper') return this.nameNodeOf(this.#inner(node));
    if (shape !== 'member' && shape !== 'generic' && shape !== 'call' && shape !== 'decorator') return undefined;
    return this.nameNodeOf(this.headOf(node)[1]);
  }

  /** The last two children before any arguments or block. */
  headOf(node: SyntaxNode): [SyntaxNode | undefined, SyntaxNode | undefined] {
    let before: SyntaxNode | undefined;
    let last: SyntaxNode | undefined;
    for (let child = node.firstChild; child; child = child.nextChild) {
      const shape = this.shapes.get(child.type);
      if (last && (shape === 'arguments' || shape === 'function')) break;
      if (shape !== 'typeArguments' && child.type !== 'optional_chain') [before, last] = [last, child];
    }
    return [before, last];
  }

  #inner(node: SyntaxNode): SyntaxNode | undefined {
    const shape = this.shapeOf(node);
    // `Note::class` is `Note`.
    if (shape === 'member')
      return node.source.endsWith('class', node.end) && /^\W+class$/.test(node.source.slice(node.first!.end, node.end))
        ? node.first
        : undefined;
    if (shape === 'pair') return node.firstChild?.nextChild ? undefined : node.firstChild;
    if (shape !== 'wrapper' && (shape !== 'decorator' || this.childOf(node, 'arguments'))) return undefined;
    let child = node.firstChild;
    while (child && !this.shapeOf(child)) child = child.nextChild;
    return child;
  }
}

interface Parts {
  positional: Form[];
  entries: [key: Form, value: Form][];
}

export class Form {
  readonly shape: Shape | undefined;
  #parts?: Parts;
  #name?: string;

  constructor(
    readonly node: SyntaxNode,
    private readonly forms: Forms,
  ) {
    const shape = forms.shapeOf(node);
    this.shape = shape === 'decorator' ? 'call' : shape;
  }

  get nameNode(): SyntaxNode | undefined {
    return this.forms.nameNodeOf(this.node);
  }

  /** The last name of a member, a type or a callee. */
  get name(): string {
    return (this.#name ??= this.nameNode?.text ?? '');
  }

  get line(): number {
    return (this.nameNode ?? this.node).line;
  }

  get isCall(): boolean {
    return this.shape === 'call';
  }

  /** Whether it only names something. */
  get isName(): boolean {
    return this.shape === 'name' || this.shape === 'member' || this.shape === 'generic';
  }

  /** The `a` of `a.b`, `a.b()` and `a[b]`. */
  get receiver(): Form | undefined {
    if (this.shape === 'index') return this.#form(this.node.firstChild);
    if (this.shape !== 'call' && this.shape !== 'member' && this.shape !== 'generic') return undefined;
    const [before, last] = this.forms.headOf(this.node);
    return before ? this.#form(before) : this.#form(last)?.receiver;
  }

  /** What a chain of members and calls starts from. */
  get root(): Form {
    return this.chain.at(-1)!;
  }

  /** The links of a chain of members and calls, from this one back to its root. */
  get chain(): Form[] {
    const links: Form[] = [this];
    for (let link = this.receiver; link && links.length < MAX_LINKS; link = link.receiver) links.push(link);
    return links;
  }

  /** `a.b.c`, whichever signs the language joins them with. */
  get path(): string {
    const names = this.chain.map(({ name }) => name).filter(Boolean);
    return names.reverse().join('.').replace(/^\\/, '').replaceAll('\\', '.');
  }

  /** A call's positional arguments, a list's items, an operation's operands, or a subscript. */
  get args(): Form[] {
    return this.#read().positional;
  }

  /** Its children, whatever they are to it. */
  get parts(): Form[] {
    return this.node.children.map((child) => this.forms.of(child));
  }

  /** A list's items; anything else alone. */
  get items(): Form[] {
    return this.shape === 'list' ? this.args : [this];
  }

  /** A call's keyword arguments, or the entries of a map. */
  get entries(): Parts['entries'] {
    return this.#read().entries;
  }

  /** The keyword argument or entry with one of these names, also in a map that is passed as options. */
  option(...names: string[]): Form | undefined {
    const own = this.entries.find(([key]) => names.includes(key.word))?.[1];
    if (own || !this.isCall) return own;
    return this.args.map((arg) => (arg.isCall ? undefined : arg.option(...names))).find(Boolean);
  }

  /** The block after a call, or else its last argument that is a function. */
  get block(): Form | undefined {
    const after = this.forms.childOf(this.node, 'function');
    return after ? this.#form(after) : this.args.findLast(({ shape }) => shape === 'function');
  }

  get typeArguments(): Form[] {
    const list = this.forms.childOf(this.node, 'typeArguments');
    if (list) return list.children.map((child) => this.forms.of(child));
    const last = this.isName || this.isCall ? this.forms.headOf(this.node)[1] : undefined;
    return this.#form(last)?.typeArguments ?? [];
  }

  get operator(): string {
    return this.shape === 'operation' ? (this.node.firstChild?.next?.text ?? '') : '';
  }

  /** A string's written pieces, and the forms between them. */
  get pieces(): (string | Form)[] {
    const { node, forms } = this;
    if (!node.firstChild) return [node.text.replace(QUOTES, '')];
    return node.children.flatMap<string | Form>((child) => {
      if (TEXT_PART.test(child.type)) return child.type.startsWith('escape_') ? child.text.slice(1) : child.text;
      return forms.shapeOf(child) ? forms.of(child) : [];
    });
  }

  /** The value of a string or symbol that is written out whole. */
  get literal(): string | undefined {
    const pieces = this.shape === 'text' ? this.pieces : undefined;
    return pieces?.every((piece) => typeof piece === 'string') ? pieces.join('') : undefined;
  }

  /** A literal's value or else the last name, as for a key or an enum's member. */
  get word(): string {
    return this.literal ?? (this.name || this.node.text);
  }

  /** The words of a list, or this one's alone. */
  get words(): string[] {
    return this.items.map(({ word }) => word);
  }

  /** The call, list, pair or other form that this one is directly a part of. */
  get holder(): Form | undefined {
    for (let node = this.node.parent; node; node = node.parent) {
      const form = this.forms.of(node);
      if (form !== this && form.shape !== 'arguments') return form;
    }
    return undefined;
  }

  /** The calls that follow this one in a chain. */
  get following(): Form[] {
    const links: Form[] = [];
    for (let link = this.#nextLink; link && links.length < MAX_LINKS; link = link.#nextLink) links.push(link);
    return links;
  }

  get #nextLink(): Form | undefined {
    const { holder } = this;
    const next = holder?.shape === 'member' ? holder.holder : holder;
    return next?.isCall && next.receiver === this ? next : undefined;
  }

  /** The outermost calls in a function or block. */
  get calls(): Form[] {
    const calls: Form[] = [];
    for (let node = this.node.first; node;) {
      const isCall = this.forms.shapeOf(node) === 'call';
      if (isCall) calls.push(this.forms.of(node));
      node = (isCall ? undefined : node.first) ?? node.after(this.node);
    }
    return calls;
  }

  #form(node: SyntaxNode | undefined): Form | undefined {
    return node && this.forms.of(node);
  }

  #read(): Parts {
    if (this.#parts) return this.#parts;
    const { node, forms, shape } = this;
    const list = shape === 'call' || shape === 'index' ? forms.childOf(node, 'arguments') : undefined;
    // Kotlin's call with a block holds the call with the arguments.
    const inner = shape === 'call' && !list ? this.#form(forms.headOf(node)[1]) : undefined;
    if (inner?.isCall) return (this.#parts = inner.#read());
    const parts: Parts = (this.#parts = { positional: [], entries: [] });
    let child = list?.firstChild;
    if (shape === 'index') child ??= node.firstChild?.nextChild;
    else if (shape === 'list' || shape === 'map' || shape === 'operation') child = node.firstChild;
    for (; child; child = child.nextChild) {
      const form = forms.of(child);
      if (form.shape === 'pair') {
        parts.entries.push([forms.of(form.node.firstChild!), forms.of(form.node.children.at(-1)!)]);
      } else if (list && child.next?.type === '=' && child.nextChild) {
        parts.entries.push([form, forms.of((child = child.nextChild))]);
      } else if (shape === 'map') parts.entries.push([form.#form(form.node.field('name')) ?? form, form]);
      else parts.positional.push(form);
    }
    return parts;
  }
}
