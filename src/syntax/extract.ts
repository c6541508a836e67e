/** The one way from a file's text to its facts. */
import { readFile } from 'node:fs/promises';
import type { Tree } from 'web-tree-sitter';
import { messageOf } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import type { FileFacts } from './facts.js';
import { Grammar } from './grammar.js';
import type { ParsedLanguage, ProjectLanguages } from './language.js';
import { builtInLanguage, languageOf } from './languages/all.js';
import { Lines } from './lines.js';
import { findGrammarFiles, ProjectGrammar } from './project-grammar.js';
import { findSymbols, type TreeSymbols } from './symbols.js';
import type { SyntaxNode } from './syntax-node.js';
import { extractUses } from './uses/extract.js';

/** A parsed file, for the passes that read more from it than symbols. */
export interface ParsedFile extends TreeSymbols {
  /** The grammar that read it: `typescript` for a Vue file with such a script. */
  language: string;
  root: SyntaxNode;
}

export interface Extraction {
  facts: FileFacts;
  /** Absent for a file that no grammar read. */
  parsed?: ParsedFile;
}

interface Reader {
  grammar: Grammar;
  /** The text to parse. */
  prepared: string;
  languageFor(tree: Tree): ParsedLanguage;
}

/** Keeps the grammars that it has loaded, so make one per thread. */
export class Extractor {
  readonly #builtIn = new Map<string, Promise<Grammar>>();
  readonly #added = new Map<string, Promise<ProjectGrammar>>();

  constructor(private readonly grammarFolder = bundledFile('grammars')) {}

  /** Whatever the text holds, the result is facts: `gap` says what could not be read. */
  async extract(path: string, text: string, project?: ProjectLanguages): Promise<Extraction> {
    const lines = new Lines(text);
    const named = builtInLanguage(path, project, text);
    const language = (named && 'dialect' in named && named.dialect?.(text, path)) || named;
    const id = language?.id ?? languageOf(path, project);
    const facts: FileFacts = { language: id ?? 'text', lineCount: lines.count, symbols: [] };
    if (!id) return { facts };
    if (language && 'scan' in language) return { facts: { ...facts, symbols: language.scan(text, lines) } };

    let reader: Reader;
    try {
      reader = await (language ? this.#builtInReader(language, text) : this.#addedReader(id, project!, text));
    } catch (error) {
      return skipped(facts, `the ${id} grammar did not load: ${messageOf(error)}`);
    }
    return parse(reader, text, lines, facts);
  }

  async #builtInReader(language: ParsedLanguage, text: string): Promise<Reader> {
    const name = language.grammar ?? language.id;
    const grammar = await remembered(this.#builtIn, name, async () =>
      Grammar.load(await WebAssembly.compile(await readFile(`${this.grammarFolder}/${name}.wasm`))),
    );
    return { grammar, prepared: language.prepare?.(text) ?? text, languageFor: () => language };
  }

  async #addedReader(id: string, { root, grammars }: ProjectLanguages, text: string): Promise<Reader> {
    const files = findGrammarFiles(root, id, grammars[id]!);
    const added = await remembered(this.#added, files.version, () => ProjectGrammar.load(files));
    const languageFor = (tree: Tree): ParsedLanguage => ({
      id,
      extensions: [],
      definitions: added.definitionsFor(tree),
    });
    return { grammar: added.grammar, prepared: text, languageFor };
  }
}

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  if (!known.has(key)) known.set(key, make());
  return known.get(key)!;
}

function skipped(facts: FileFacts, reason: string): Extraction {
  return { facts: { ...facts, gap: { kind: 'skipped', reason } } };
}

function parse({ grammar, prepared, languageFor }: Reader, text: string, lines: Lines, facts: FileFacts): Extraction {
  const tree = grammar.parse(prepared);
  if (!tree) return skipped(facts, 'parsing took too long');
  const root = grammar.copy(tree, text);
  const error = tree.rootNode.hasError ? firstError(root) : undefined;
  const language = languageFor(tree);
  tree.delete();
  const parsed = { language: language.grammar ?? language.id, root, ...findSymbols(root, language, lines) };
  facts.symbols = parsed.symbols;
  facts.uses = extractUses(root, parsed.language);
  if (error) facts.gap = { kind: 'partial', reason: 'syntax not understood', line: error.line };
  return { facts, parsed };
}

/** Text that the parser passed over, or a token that it had to make up. */
function firstError(root: SyntaxNode): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = root;
  while (node && node.type !== 'ERROR' && node.start < node.end) node = node.first ?? node.after();
  return node;
}
