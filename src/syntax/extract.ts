/** The one way from a file's text to its facts. */
import { messageOf } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import type { FileFacts } from './facts.js';
import { Grammar } from './grammar.js';
import type { LanguageSpec } from './language.js';
import { languageOf } from './languages/all.js';
import { Lines } from './lines.js';
import { findSymbols, type TreeSymbols } from './symbols.js';
import type { SyntaxTree } from './tree.js';

const MAX_PARSED_CHARACTERS = 2_000_000;
const MINIFIED = { characters: 20_000, lineLength: 500 };

/** A parsed file, for the passes that read more from it than symbols. */
export interface ParsedFile extends TreeSymbols {
  /** The language of the tree: `typescript` for a Vue file with such a script. */
  language: string;
  tree: SyntaxTree;
}

export interface Extraction {
  facts: FileFacts;
  /** Absent for a file that no grammar read. */
  parsed?: ParsedFile;
}

/** Keeps the grammars that it has loaded, so make one per thread. */
export class Extractor {
  readonly #grammars = new Map<string, Promise<Grammar>>();
  #lastLoad: Promise<unknown> = Promise.resolve();

  /** Whatever the text holds, the result is facts: `gap` says what could not be read. */
  async extract(path: string, text: string): Promise<Extraction> {
    const language = languageOf(path);
    const lines = new Lines(text);
    const facts: FileFacts = { language: language?.id ?? 'text', lineCount: lines.count, symbols: [] };
    if (!language) return { facts };
    const skipped = (reason: string): Extraction => ({ facts: { ...facts, gap: { kind: 'skipped', reason } } });
    if (text.length > MAX_PARSED_CHARACTERS) return skipped('over 2 million characters');
    if (text.length > MINIFIED.characters && text.length > lines.count * MINIFIED.lineLength)
      return skipped('minified');

    let grammar: Grammar;
    try {
      grammar = await this.#grammarOf(language);
    } catch (error) {
      return skipped(`the ${language.id} grammar did not load (${messageOf(error)})`);
    }
    const result = grammar.parse(text, lines);
    if (!result) return skipped('parsing took too long');
    const parsed = { language: language.id, tree: result.tree, ...findSymbols(result.tree, language) };
    facts.symbols = parsed.symbols;
    if (result.hasErrors) facts.gap = { kind: 'partial', reason: 'syntax errors' };
    return { facts, parsed };
  }

  #grammarOf({ id, grammar = id, leaves }: LanguageSpec): Promise<Grammar> {
    let loading = this.#grammars.get(grammar);
    if (!loading) {
      // The runtime must not start twice, nor link two grammars at once.
      loading = this.#lastLoad.then(() => Grammar.load(bundledFile('grammars', `${grammar}.wasm`), leaves));
      this.#lastLoad = loading.catch(() => undefined);
      this.#grammars.set(grammar, loading);
    }
    return loading;
  }
}
