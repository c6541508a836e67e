/** What one file says about itself. Plain data, so that it crosses threads and is stored as it is. */

import { countWhile } from '../platform/collections.js';
import type { FileKeys } from './keys/facts.js';
import type { FileUses } from './uses/facts.js';

export type SymbolKind =
  | 'function'
  | 'method'
  | 'constructor'
  | 'macro'
  | 'class'
  | 'struct'
  | 'interface'
  | 'trait'
  | 'enum'
  | 'type'
  /** A block that adds members to the type it is named after: Rust's `impl`, Swift's `extension`. */
  | 'impl'
  | 'module'
  | 'namespace'
  | 'constant'
  | 'variable'
  | 'property'
  /** One case of an enum. */
  | 'variant'
  /** A block such as `describe(...)` or `it(...)`, named by its title. */
  | 'test'
  /** A call that registers a route, with the handler that is written in it. It is named like `GET /notes`. */
  | 'route'
  | 'section'
  /** A fenced block, or a run of link definitions, in Markdown. Only a file's own outline has these. */
  | 'code'
  | 'links'
  | 'key';

/** Lines count from 1, and ranges include their last line. */
export interface SymbolFacts {
  name: string;
  kind: SymbolKind;
  /** The index of the enclosing symbol, or -1. */
  parent: number;
  /** Where the comments and decorators above it begin; `startLine` if it has none. */
  leadLine: number;
  startLine: number;
  endLine: number;
  nameLine: number;
  /** In UTF-16 units, from 0. */
  nameColumn: number;
  /** The declaration without its body, on one line of at most 200 characters. */
  signature: string;
  /** The first line of its documentation. */
  doc?: string;
  /** Whether other files can use it, by the language's own rule. */
  exported: boolean;
  /** `signature` has no body (an overload, a prototype, an abstract method); `implementation` is the body for one. */
  form?: 'signature' | 'implementation';
  /** The type of a method that is declared outside it, as in Go, Rust and C++. */
  owner?: string;
  /** Cyclomatic. Only on a function with a body, in a language whose branches are known. */
  complexity?: number;
}

export interface FileFacts {
  /** `text` for a file of no known language. */
  language: string;
  lineCount: number;
  /** Why symbols may be missing: the file was parsed only in part, or not at all. */
  gap?: { kind: 'partial' | 'skipped'; reason: string; line?: number };
  /** In source order, each before its members. */
  symbols: SymbolFacts[];
  /** The specifiers of its imports, so that an outline need not decode `uses`. */
  imports?: string[];
  /** Absent for a language with no call graph. */
  uses?: FileUses;
  keys?: FileKeys;
}

const CALLABLE_KINDS: ReadonlySet<SymbolKind> = new Set(['function', 'method', 'constructor', 'macro']);
const TYPE_KINDS: ReadonlySet<SymbolKind> = new Set(['class', 'struct', 'interface', 'trait', 'enum', 'type']);
const UNQUALIFYING_KINDS: ReadonlySet<SymbolKind> = new Set(['namespace', 'test', 'route', 'section']);

export const isCallable = (kind: SymbolKind): boolean => CALLABLE_KINDS.has(kind);
export const isType = (kind: SymbolKind): boolean => TYPE_KINDS.has(kind);

type Named = Pick<SymbolFacts, 'name' | 'kind' | 'parent' | 'owner'>;

/** `Class.method`. Namespaces, test blocks and sections do not qualify what they hold. */
export function qualifiedName(symbols: readonly Named[], index: number): string {
  const parts: string[] = [];
  for (let symbol = symbols[index]; symbol; symbol = symbols[symbol.parent]) {
    if (parts.length > 0 && UNQUALIFYING_KINDS.has(symbol.kind)) continue;
    parts.push(symbol.name);
    // A route's name says all.
    if (symbol.kind === 'route') break;
    if (symbol.owner && symbol.owner !== symbols[symbol.parent]?.name) parts.push(symbol.owner);
  }
  return parts.reverse().join('.');
}

/** The index of the innermost symbol that holds a line, its comments and decorators included, or -1. */
export function symbolAtLine(
  symbols: readonly Pick<SymbolFacts, 'leadLine' | 'endLine' | 'parent'>[],
  line: number,
): number {
  let index = countWhile(symbols.length, (position) => symbols[position]!.leadLine <= line) - 1;
  while (index >= 0 && symbols[index]!.endLine < line) index = symbols[index]!.parent;
  return index;
}
