/** What a language module declares. */
import type { GrammarConfig } from '../files/listing/project-config.js';
import type { Decisions } from './complexity.js';
import type { FileFacts, SymbolFacts, SymbolKind } from './facts.js';
import type { FileKeys, KeyFact } from './keys/facts.js';
import type { Lines } from './lines.js';
import type { SyntaxNode } from './syntax-node.js';
import type { TestConventions } from './tests.js';
import type { Translation } from './translation.js';
import type { FileUses, WrittenUses } from './uses/facts.js';
import type { UsesLanguage } from './uses/walker.js';

export interface Definition {
  kind: SymbolKind;
  /** Default: the node's `name` field. Without one the node defines nothing. */
  nameNode?: SyntaxNode;
  /** Default: the text of `nameNode`. */
  name?: string;
  /** Where the signature stops. Default: the node's `body` field. */
  body?: SyntaxNode;
  /** The node that it runs to, where the grammar has no node for the whole. */
  last?: SyntaxNode;
  owner?: string;
  /** Whether it only declares what has its body elsewhere. */
  isSignature?: boolean;
  exported?: boolean;
}

/** Says what a node defines. A bare kind takes every default. `parent` is the symbol around the node. */
export type Rule =
  SymbolKind | ((node: SyntaxNode, parent: SymbolFacts | undefined) => Definition | Definition[] | undefined);

interface FileMatch {
  id: string;
  /** In lower case, with the dot. One of two parts, such as `.blade.php`, beats its last part. */
  extensions: readonly string[];
  fileNames?: readonly string[];
  /** For scripts without an extension: the programs that a `#!` line may name. */
  interpreters?: RegExp;
  tests?: TestConventions;
  /** The language to use instead for this text, such as C++ for a `.h` file. */
  dialect?(text: string, path: string): Language | undefined;
  /** The source that a file holds among other data. It is what the index stores and shows, and is its own source. */
  sourceIn?(text: string): string;
  /** Its files may hold code that is not read, such as a page's scripts, so names are also looked for in their text. */
  hasOtherCode?: boolean;
}

export interface GrammarFile {
  /** Its name in dist/grammars. */
  name: string;
  /** The package, and the file in it, that the build copies. */
  source: string;
  /** Whether its lexer is one function of hundreds of kilobytes: see `GrammarCompiler`. */
  hasHugeLexer?: boolean;
}

/** A language that a tree-sitter grammar reads. Its tables load when a file first needs them. */
export interface ParsedLanguage extends FileMatch {
  grammar: GrammarFile;
  /** For a template: what writes the code that the grammar reads. */
  translate?(): Promise<Translate>;
  outline(): Promise<Outline>;
  uses?(): Promise<UsesLanguage>;
  keys?(): Promise<ReadKeys>;
}

export type Translate = (out: Translation) => void;

/** Gives a parsed file's keys and routes, and adds the routes to its symbols. */
export type ReadKeys = (
  parsed: { language: string; root: SyntaxNode; symbols: SymbolFacts[]; symbolOfNode: Map<SyntaxNode, number> },
  lines: Lines,
  uses: FileUses | undefined,
) => FileKeys | undefined;

/** How a language's tree becomes symbols. */
export interface Outline {
  /** Blanks out what the grammar cannot read. Every offset and line must stay where it is. */
  prepare?(text: string): string;
  /** Where a tree shows that the grammar misread valid code: the prepared text, changed for another try. */
  reread?(root: SyntaxNode, prepared: string): string | undefined;
  /** By node type. A function inside a type becomes a method. */
  definitions: Readonly<Record<string, Rule>>;
  /** Node types that belong to the one definition they hold, such as `export ...`. */
  wrappers?: readonly string[];
  /** By node type, what annotates the definition that it precedes or opens: all such nodes, or those that match. */
  decorators?: Readonly<Record<string, true | RegExp>>;
  /** By node type, labels such as `private:`. Each says whether the definitions after it are exported. */
  accessLabels?: Readonly<Record<string, (node: SyntaxNode) => boolean | undefined>>;
  /** Where code can go two ways. Without it, functions have no complexity. */
  decisions?: Decisions;
  /** Default: everything outside a function is. */
  isExported?(node: SyntaxNode, symbol: SymbolFacts, parent: SymbolFacts | undefined): boolean;
  /** Documentation that is not a comment above the definition. */
  docstring?(node: SyntaxNode, lead: string): string | undefined;
  /** Adjusts the symbols by what the rest of the file says, such as an export list. */
  finish?(symbols: SymbolFacts[], root: SyntaxNode): void;
}

export type Scan = Pick<FileFacts, 'symbols' | 'keys' | 'gap'> & { uses?: WrittenUses };

/** A format whose outline a scan of the text gives. */
export interface ScannedLanguage extends FileMatch {
  scan(text: string, lines: Lines): SymbolFacts[] | Promise<Scan>;
  /** The keys that it provides or consumes, such as a schema's tables. Each belongs to the symbol around its line. */
  scanKeys?(text: string, lines: Lines, symbols: SymbolFacts[]): KeyFact[];
}

export type Language = ParsedLanguage | ScannedLanguage;

/** What a project's config adds to the built-in languages. */
export interface ProjectLanguages {
  /** The absolute folder that the paths in `grammars` start from and must stay inside. */
  root: string;
  extensions: Readonly<Record<string, string>>;
  grammars: Readonly<Record<string, GrammarConfig>>;
}

/** A table's entry for a key that comes from a file, where `constructor` is a word like any other. */
export function entryOf<T>(table: Readonly<Record<string, T>> | undefined, key: string | undefined): T | undefined {
  return table && key !== undefined && Object.hasOwn(table, key) ? table[key] : undefined;
}
