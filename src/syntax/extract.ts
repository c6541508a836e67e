/** The one way from a file's text to its facts. */
import { readFile } from 'node:fs/promises';
import { messageOf } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import type { FileFacts } from './facts.js';
import { Grammar } from './grammar.js';
import type { ParsedLanguage, ProjectLanguages } from './language.js';
import { builtInLanguage } from './languages/all.js';
import { Lines } from './lines.js';
import { findSymbols, type TreeSymbols } from './symbols.js';
import type { SyntaxNode } from './syntax-node.js';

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

/** Keeps the grammars that it has loaded, so make one per thread. */
export class Extractor {
  readonly #grammars = new Map<string, Promise<Grammar>>();

  /** Whatever the text holds, the result is facts: `gap` says what could not be read. */
  async extract(path: string, text: string, project?: ProjectLanguages): Promise<Extraction> {
    const lines = new Lines(text);
    const language = builtInLanguage(path, project, text);
    if (!language) return { facts: { language: 'text', lineCount: lines.count, symbols: [] } };
    if ('scan' in language) {
      return { facts: { language: language.id, lineCount: lines.count, symbols: language.scan(text, lines) } };
    }
    return this.#parse(language.dialect?.(text, path) ?? language, text, lines);
  }

  async #parse(language: ParsedLanguage, text: string, lines: Lines): Promise<Extraction> {
    const facts: FileFacts = { language: language.id, lineCount: lines.count, symbols: [] };
    const skipped = (reason: string): Extraction => ({ facts: { ...facts, gap: { kind: 'skipped', reason } } });
    const name = language.grammar ?? language.id;
    let grammar: Grammar;
    try {
      grammar = await this.#grammarNamed(name);
    } catch (error) {
      return skipped(`the ${name} grammar did not load (${messageOf(error)})`);
    }
    const tree = grammar.parse(language.prepare?.(text) ?? text);
    if (!tree) return skipped('parsing took too long');
    const root = grammar.copy(tree, text);
    const error = tree.rootNode.hasError ? firstError(root) : undefined;
    tree.delete();
    const parsed = { language: name, root, ...findSymbols(root, language, lines) };
    facts.symbols = parsed.symbols;
    if (error) facts.gap = { kind: 'partial', reason: `syntax not understood at line ${error.line}` };
    return { facts, parsed };
  }

  #grammarNamed(name: string): Promise<Grammar> {
    let loading = this.#grammars.get(name);
    if (!loading) {
      loading = readFile(bundledFile('grammars', `${name}.wasm`))
        .then(WebAssembly.compile)
        .then(Grammar.load);
      this.#grammars.set(name, loading);
    }
    return loading;
  }
}

/** Text that the parser passed over, or a token that it had to make up. */
function firstError(root: SyntaxNode): SyntaxNode | undefined {
  let node: SyntaxNode | undefined = root;
  while (node && node.type !== 'ERROR' && (node.isNamed || node.start < node.end)) node = node.first ?? node.after();
  return node;
}
