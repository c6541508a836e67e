/** What a language module declares. */
import type { SymbolFacts, SymbolKind } from './facts.js';
import type { Node, SyntaxTree } from './tree.js';

export interface Definition {
  kind: SymbolKind;
  /** Default: the node's `name` field. Without one the node defines nothing. */
  nameNode?: Node;
  /** Default: the text of `nameNode`. */
  name?: string;
  /** Where the signature stops. Default: the node's `body` field. */
  body?: Node;
  /** The sibling that it runs to, where the grammar has no node for the whole. */
  last?: Node;
  owner?: string;
  /** Whether it only declares what has its body elsewhere. */
  isSignature?: boolean;
  exported?: boolean;
}

/** Says what a node defines. A bare kind takes every default. `parent` is the symbol around the node. */
export type Rule =
  | SymbolKind
  | ((tree: SyntaxTree, node: Node, parent: SymbolFacts | undefined) => Definition | Definition[] | undefined);

export interface LanguageSpec {
  id: string;
  /** In lower case, with the dot. */
  extensions: readonly string[];
  fileNames?: readonly string[];
  /** The name of its file in dist/grammars. Default: `id`. */
  grammar?: string;
  /** By node type. A function inside a type becomes a method. */
  definitions: Readonly<Record<string, Rule>>;
  /** Node types that belong to the one definition they hold, such as `export ...`. */
  wrappers?: readonly string[];
  /** Node types that annotate the definition they precede or open. */
  decorators?: readonly string[];
  /** Node types whose insides no pass reads. Listing the frequent ones saves time. */
  leaves?: readonly string[];
  /** Default: everything outside a function is. */
  isExported?(symbol: SymbolFacts, parent: SymbolFacts | undefined, tree: SyntaxTree, node: Node): boolean;
  /** Documentation that is not a comment above the definition. */
  docstring?(tree: SyntaxTree, node: Node): string | undefined;
  /** Adjusts the symbols by what the rest of the file says, such as an export list. */
  finish?(symbols: SymbolFacts[], tree: SyntaxTree): void;
}
