// How a language describes its syntax to the shallow extractor. Each map is keyed by node type.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import type { Handlers } from '../../../syntax/uses/walker.js';

/** Finds a part of a node. In `'a/b|c'` a step is a field, a child's type or its position, and `|` tries another path. */
export type Part = string | ((node: SyntaxNode) => SyntaxNode | undefined);
export type Parts = (node: SyntaxNode) => SyntaxNode[];

export interface FunctionShape {
  /** A closure has none. */
  name?: Part;
  parameters?: Parts;
  result?: Part;
  /** The type that an extension function takes as `this`. */
  receiver?: Part;
  /** A body that stands beside the node and not in it. */
  body?: Part;
  flags?(node: SyntaxNode): number;
}

export interface TypeShape {
  name: Part;
  bases?: Parts;
  /** The parameters of a primary constructor. */
  parameters?: Parts;
  /** Whether it adds members to the type that `name` names. */
  isExtension?(node: SyntaxNode): boolean;
}

export interface VariableShape {
  name: Part;
  type?: Part;
  value?: Part;
}

export interface CallShape {
  callee: Part;
  /** Set where the callee is only the name of a method. */
  receiver?: Part;
  arguments: Parts;
  isNew?: boolean;
}

export interface ShallowTable {
  /** Identifiers. */
  names?: string[];
  /** What `this` and `super` are written as. */
  self?: string[];
  parent?: string[];
  functions?: Record<string, FunctionShape>;
  types?: Record<string, TypeShape>;
  /** Variables, fields and parameters. */
  variables?: Record<string, VariableShape>;
  /** The object, then the name. */
  members?: Record<string, [Part, Part]>;
  calls?: Record<string, CallShape>;
  /** Nodes that have the value of one part, such as parentheses. */
  wrappers?: Record<string, Part>;
  scopes?: string[];
  /** In the place of a type: the names of a dotted type, and its arguments. */
  typeNames?: Record<string, { names: Parts; arguments?: Part }>;
  typeWrappers?: Record<string, Part>;
  /** The label that a parameter or an argument is matched by, where overloads differ in those. */
  label?(node: SyntaxNode): string | undefined;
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
