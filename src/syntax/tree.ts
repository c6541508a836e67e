/** A syntax tree copied out of WebAssembly once, so that every later pass over it is plain JavaScript. */
import { countWhile, type Lines } from './lines.js';

/** A node is its position in pre-order. The root is 0; the nodes below `node` run up to `tree.after(node)`. */
export type Node = number;

/** No node. Every accessor accepts it and gives nothing back, so look-ups chain without checks. */
export const NONE: Node = -1;

/** The layout of one node in the packed array. */
export const TYPE = 0;
export const FIELD = 1;
export const START = 2;
export const END = 3;
export const PARENT = 4;
export const AFTER = 5;
export const NODE_SIZE = 6;

export interface Span {
  start: number;
  end: number;
}

/** A grammar's names for node types and fields, by their numbers. */
export interface Vocabulary {
  types: readonly string[];
  fields: readonly string[];
}

export interface FlatNodes {
  nodes: Int32Array;
  comments: Span[];
}

/** Holds named nodes only. Comments are listed apart, and keywords and operators are read with `hasToken`. */
export class SyntaxTree {
  readonly size: number;
  readonly comments: readonly Span[];
  readonly #nodes: Int32Array;

  constructor(
    readonly source: string,
    readonly lines: Lines,
    readonly vocabulary: Vocabulary,
    { nodes, comments }: FlatNodes,
  ) {
    this.#nodes = nodes;
    this.comments = comments;
    this.size = nodes.length / NODE_SIZE;
  }

  type(node: Node): string {
    return node < 0 ? '' : this.vocabulary.types[this.#nodes[node * NODE_SIZE + TYPE]!]!;
  }

  /** The field of its parent that it fills, or the empty string. */
  field(node: Node): string {
    return node < 0 ? '' : this.vocabulary.fields[this.#nodes[node * NODE_SIZE + FIELD]!]!;
  }

  /** Offsets are in UTF-16 units. */
  start(node: Node): number {
    return node < 0 ? 0 : this.#nodes[node * NODE_SIZE + START]!;
  }

  end(node: Node): number {
    return node < 0 ? 0 : this.#nodes[node * NODE_SIZE + END]!;
  }

  text(node: Node): string {
    return this.source.slice(this.start(node), this.end(node));
  }

  line(node: Node): number {
    return this.lines.lineAt(this.start(node));
  }

  parent(node: Node): Node {
    return node < 0 ? NONE : this.#nodes[node * NODE_SIZE + PARENT]!;
  }

  /** The first position past the node and all below it. */
  after(node: Node): Node {
    return node < 0 ? NONE : this.#nodes[node * NODE_SIZE + AFTER]!;
  }

  firstChild(node: Node): Node {
    return node + 1 < this.after(node) ? node + 1 : NONE;
  }

  lastChild(node: Node): Node {
    return this.#childHolding(node, this.after(node) - 1);
  }

  nextSibling(node: Node): Node {
    const next = this.after(node);
    return next < this.after(this.parent(node)) ? next : NONE;
  }

  previousSibling(node: Node): Node {
    return this.#childHolding(this.parent(node), node - 1);
  }

  /** The first child in a field. */
  child(node: Node, field: string): Node {
    for (let child = node + 1, end = this.after(node); child < end; child = this.after(child)) {
      if (this.field(child) === field) return child;
    }
    return NONE;
  }

  childOfType(node: Node, type: string): Node {
    for (let child = node + 1, end = this.after(node); child < end; child = this.after(child)) {
      if (this.type(child) === type) return child;
    }
    return NONE;
  }

  /** All children, or those in one field. */
  children(node: Node, field?: string): Node[] {
    const found: Node[] = [];
    for (let child = node + 1, end = this.after(node); child < end; child = this.after(child)) {
      if (field === undefined || this.field(child) === field) found.push(child);
    }
    return found;
  }

  /** The first node of a type at or below `node`. */
  find(node: Node, type: string): Node {
    for (let at = node, end = this.after(node); at < end; at++) if (this.type(at) === type) return at;
    return NONE;
  }

  /** Whether a keyword or operator, such as `static` or `*`, stands directly in the node and not in a child. */
  hasToken(node: Node, token: string): boolean {
    let from = this.start(node);
    for (let child = node + 1, end = this.after(node); child < end; child = this.after(child)) {
      if (this.#holdsToken(from, this.start(child), token)) return true;
      from = this.end(child);
    }
    return this.#holdsToken(from, this.end(node), token);
  }

  /** How many comments end at or before an offset. */
  commentsBefore(offset: number): number {
    return countWhile(this.comments.length, (position) => this.comments[position]!.end <= offset);
  }

  /** The text between two offsets, with a space for each comment. */
  code(start: number, end: number): string {
    let code = '';
    let from = start;
    for (let index = this.commentsBefore(start); index < this.comments.length; index++) {
      const comment = this.comments[index]!;
      if (comment.start >= end) break;
      code += `${this.source.slice(from, comment.start)} `;
      from = comment.end;
    }
    return code + this.source.slice(from, end);
  }

  #holdsToken(start: number, end: number, token: string): boolean {
    if (end - start < token.length || !this.source.slice(start, end).includes(token)) return false;
    return !/\w/.test(token)
      ? this.code(start, end).includes(token)
      : this.code(start, end).split(/\W+/).includes(token);
  }

  #childHolding(parent: Node, descendant: Node): Node {
    if (parent < 0 || descendant <= parent) return NONE;
    let child = descendant;
    while (this.parent(child) !== parent) child = this.parent(child);
    return child;
  }
}
