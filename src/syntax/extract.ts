/** The one way from a file's text to its facts. */
import type { Tree } from 'web-tree-sitter';
import { remembered } from '../platform/collections.js';
import { messageOf } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import { GrammarCompiler } from './compile-grammar.js';
import type { FileFacts } from './facts.js';
import { Grammar } from './grammar.js';
import type { Language, ParsedLanguage, ProjectLanguages } from './language.js';
import { builtInLanguage, languageOf } from '../languages/all.js';
import { Lines } from './lines.js';
import { parse, type ParsedFile, type Reader } from './parse.js';
import { findGrammarFiles, ProjectGrammar } from './project-grammar.js';
import { extractUses } from './uses/extract.js';
import { joinOutline } from './uses/join-outline.js';

export interface Extraction {
  facts: FileFacts;
  /** Absent for a file that no grammar read. */
  parsed?: ParsedFile;
}

/** The built-in language that reads a file, such as C++ for some `.h` files. */
export function dialectOf(path: string, text: string, project?: ProjectLanguages): Language | undefined {
  const named = builtInLanguage(path, project, text);
  return (named && 'dialect' in named && named.dialect?.(text, path)) || named;
}

/** Keeps the grammars that it has loaded, so make one per thread. */
export class Extractor {
  readonly #builtIn = new Map<string, Promise<Grammar>>();
  readonly #added = new Map<string, Promise<ProjectGrammar>>();
  readonly #compiler: GrammarCompiler;

  constructor(grammarFolder = bundledFile('grammars')) {
    this.#compiler = new GrammarCompiler(grammarFolder);
  }

  /** Whatever the text holds, the result is facts: `gap` says what could not be read. */
  async extract(path: string, text: string, project?: ProjectLanguages): Promise<Extraction> {
    const lines = new Lines(text);
    const language = dialectOf(path, text, project);
    const id = language?.id ?? languageOf(path, project);
    const facts: FileFacts = { language: id ?? 'text', lineCount: lines.count, symbols: [] };
    if (!id) return { facts };
    if (lines.count === 1 && /\r[^\n]/.test(text))
      return skipped(facts, 'its lines end in CR alone; save it with LF or CRLF');
    if (language && 'scan' in language) return { facts: { ...facts, symbols: language.scan(text, lines) } };

    let reader: Reader;
    try {
      reader = await (language ? this.#builtInReader(language, text) : this.#addedReader(facts, project!, text));
    } catch (error) {
      return skipped(facts, `the ${id} grammar did not load: ${messageOf(error)}`);
    }
    const result = parse(reader, text, lines);
    if (!result) return skipped(facts, 'parsing took too long');
    const { parsed, errorLine } = result;
    facts.symbols = parsed.symbols;
    facts.uses = extractUses(parsed.root, parsed.language);
    if (facts.uses) joinOutline(facts.uses, facts.symbols);
    if (parsed.tooDeepAt) facts.gap = { kind: 'partial', reason: 'nested too deeply', line: parsed.tooDeepAt };
    if (errorLine) facts.gap = { kind: 'partial', reason: 'syntax not understood', line: errorLine };
    return { facts, parsed };
  }

  async #builtInReader(language: ParsedLanguage, text: string): Promise<Reader> {
    const name = language.grammar ?? language.id;
    const grammar = await remembered(this.#builtIn, name, async () => Grammar.load(await this.#compiler.compile(name)));
    return { grammar, prepared: language.prepare?.(text) ?? text, languageFor: () => language };
  }

  /** The first tree, of the whole text, also gives `facts` its imports. */
  async #addedReader(facts: FileFacts, { root, grammars }: ProjectLanguages, text: string): Promise<Reader> {
    const id = facts.language;
    const files = findGrammarFiles(root, id, grammars[id]!);
    const added = await remembered(this.#added, files.version, () => ProjectGrammar.load(files));
    const languageFor = (tree: Tree): ParsedLanguage => {
      facts.imports ??= added.importsIn(tree);
      return { id, extensions: [], definitions: added.definitionsFor(tree) };
    };
    return { grammar: added.grammar, prepared: text, languageFor };
  }
}

function skipped(facts: FileFacts, reason: string): Extraction {
  return { facts: { ...facts, gap: { kind: 'skipped', reason } } };
}
