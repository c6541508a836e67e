/** A token is a keyword or punctuation, which the grammar gives no name of its own. */
export type NodeSort = 'code' | 'comment' | 'token';

/** A syntax node as a plain object: reading one costs a property access, not a call into WebAssembly. */
export class SyntaxNode {
  /** The first child and the next sibling, anonymous tokens included. */
  declare first: SyntaxNode | undefined;
  declare next: SyntaxNode | undefined;

  constructor(
    readonly source: string,
    readonly parent: SyntaxNode | undefined,
    readonly type: string,
    /** The field that this node fills in its parent. */
    readonly role: string | undefined,
    readonly sort: NodeSort,
    /** UTF-16 offsets into `source`, the end excluded. */
    readonly start: number,
    readonly end: number,
    /** Counted from 1. */
    readonly line: number,
    readonly endLine: number,
  ) {
    // Not as class fields, which cost a second call for every node.
    this.first = undefined;
    this.next = undefined;
  }

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The named children, without comments. */
  get children(): SyntaxNode[] {
    const children: SyntaxNode[] = [];
    for (let child = this.first; child; child = child.next) if (child.isCode) children.push(child);
    return children;
  }

  /** The first of `children`. */
  get firstChild(): SyntaxNode | undefined {
    let child = this.first;
    while (child && !child.isCode) child = child.next;
    return child;
  }

  /** The next of its parent's `children`. */
  get nextChild(): SyntaxNode | undefined {
    let sibling = this.next;
    while (sibling && !sibling.isCode) sibling = sibling.next;
    return sibling;
  }

  get isCode(): boolean {
    return this.sort === 'code';
  }

  get isNamed(): boolean {
    return this.sort !== 'token';
  }

  field(role: string): SyntaxNode | undefined {
    let child = this.first;
    while (child && child.role !== role) child = child.next;
    return child;
  }

  fields(role: string): SyntaxNode[] {
    const found: SyntaxNode[] = [];
    for (let child = this.first; child; child = child.next) if (child.role === role && child.isCode) found.push(child);
    return found;
  }

  /** The first child of a type, which may be a token such as `static`. */
  child(type: string): SyntaxNode | undefined {
    let child = this.first;
    while (child && child.type !== type) child = child.next;
    return child;
  }

  /** The first node of a type, at or below this one. */
  find(type: string): SyntaxNode | undefined {
    let node = this.type === type ? this : this.first;
    while (node && node.type !== type) node = node.first ?? node.after(this);
    return node;
  }

  /** The node that follows this one and all below it, in pre-order, without leaving `top`. */
  after(top?: SyntaxNode): SyntaxNode | undefined {
    if (this === top) return undefined;
    let { next, parent } = this;
    for (; !next && parent && parent !== top; parent = parent.parent) next = parent.next;
    return next;
  }
}
