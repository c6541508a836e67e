// How a language describes its syntax to the shallow extractor. Each map is keyed by node type.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import type { Handlers } from '../../../syntax/uses/walker.js';

/** Finds a part of a node. In `'a/b|c'` a step is a field, a child's type or its position, and `|` tries another path. */
export type Part = string | ((node: SyntaxNode) => SyntaxNode | undefined);
export type Parts = (node: SyntaxNode) => SyntaxNode[];

export interface FunctionShape {
  /** A closure has none. */
  name?: Part;
  result?: Part;
}

export interface VariableShape {
  name: Part;
  type?: Part;
  value?: Part;
}

export interface CallShape {
  callee: Part;
  arguments: Parts;
}

export interface ShallowTable {
  /** Identifiers. */
  names?: string[];
  functions?: Record<string, FunctionShape>;
  /** Variables, fields and parameters. */
  variables?: Record<string, VariableShape>;
  /** The object, then the name. */
  members?: Record<string, [Part, Part]>;
  calls?: Record<string, CallShape>;
  /** Nodes that have the value of one part, such as parentheses. */
  wrappers?: Record<string, Part>;
  scopes?: string[];
  typeWrappers?: Record<string, Part>;
  /** Imports, and whatever else no shape describes. */
  own?: Handlers;
  ownTypes?: Handlers;
}

function step(node: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  return name.length < 3 && /\d/.test(name)
    ? node?.children.at(Number(name))
    : (node?.field(name) ?? node?.child(name));
}

export function partOf(node: SyntaxNode, part: Part | undefined): SyntaxNode | undefined {
  if (typeof part !== 'string') return part?.(node);
  for (const path of part.split('|')) {
    const found = path.split('/').reduce<SyntaxNode | undefined>(step, node);
    if (found) return found;
  }
  return undefined;
}

/** The children of a part, or of the node itself; with `type`, only those of that type. */
export const childrenOf =
  (part?: Part, type?: string): Parts =>
  (node) =>
    (part ? partOf(node, part) : node)?.children.filter((child) => !type || child.type === type) ?? [];

/** What follows `=`. */
export const assigned: Part = (node) => node.child('=')?.nextChild;
