/** A syntax node as a plain object: reading one costs a property access, not a call into WebAssembly. */
export class SyntaxNode {
  /** The first child and the next sibling, anonymous tokens included. */
  first: SyntaxNode | undefined = undefined;
  next: SyntaxNode | undefined = undefined;

  constructor(
    readonly source: string,
    readonly parent: SyntaxNode | undefined,
    readonly type: string,
    /** The field that this node fills in its parent. */
    readonly role: string | undefined,
    readonly isNamed: boolean,
    /** UTF-16 offsets into `source`, the end excluded. */
    readonly start: number,
    readonly end: number,
    /** Counted from 1. */
    readonly line: number,
    readonly endLine: number,
  ) {}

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

  get isCode(): boolean {
    return this.isNamed && !this.type.endsWith('comment');
  }

  field(role: string): SyntaxNode | undefined {
    let child = this.first;
    while (child && child.role !== role) child = child.next;
    return child;
  }

  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The first child of a type, which may be a token such as `static`. */
  child(type: string): SyntaxNode | undefined {
    let child = this.first;
    while (child && child.type !== type) child = child.next;
    return child;
  }
}
