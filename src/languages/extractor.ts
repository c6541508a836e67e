/** The one way from a file's text to its facts. */
import type { Tree } from 'web-tree-sitter';
import { remembered } from '../platform/collections.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { bundledFile } from '../platform/package-info.js';
import { GrammarCompiler } from '../syntax/compile-grammar.js';
import type { FileFacts } from '../syntax/facts.js';
import { Grammar } from '../syntax/grammar.js';
import type { Language, Outline, ParsedLanguage, ProjectLanguages, ReadKeys } from '../syntax/language.js';
import { builtInLanguage, languageOf } from './all.js';
import { Lines } from '../syntax/lines.js';
import { parse, type ParsedFile, type Reader } from '../syntax/parse.js';
import { findGrammarFiles, ProjectGrammar } from '../syntax/project-grammar.js';
import { Translation } from '../syntax/translation.js';
import { type UsesLanguage, Walker } from '../syntax/uses/walker.js';
import { modulesIn } from '../syntax/uses/facts.js';
import { joinOutline } from '../syntax/uses/join-outline.js';

/** Why the same text may give other facts another time. */
export type Failure = 'failed' | 'slow';

export interface Extraction {
  facts: FileFacts;
  failure?: Failure;
  /** Absent for a file that no grammar read. */
  parsed?: ParsedFile;
  /** For a template, whose tree is that of this code. */
  translation?: Translation;
}

type FileReader = Reader & { uses?: UsesLanguage; keys?: ReadKeys };
type BuiltIn = (text: string) => FileReader;

/** The built-in language that reads a file, such as C++ for some `.h` files. */
export function dialectOf(path: string, text: string, project?: ProjectLanguages): Language | undefined {
  const named = builtInLanguage(path, project, text);
  return (named && 'dialect' in named && named.dialect?.(text, path)) || named;
}

/** Keeps the grammars that it has loaded, so make one per thread. */
export class Extractor {
  readonly #grammars = new Map<string, Promise<Grammar>>();
  readonly #builtIn = new Map<string, Promise<BuiltIn>>();
  readonly #added = new Map<string, Promise<ProjectGrammar>>();
  readonly #compiler: GrammarCompiler;

  constructor(grammarFolder = bundledFile('grammars')) {
    this.#compiler = new GrammarCompiler(grammarFolder);
  }

  /** Whatever the text holds, the result is facts: `gap` says what could not be read. It throws if no parser can run. */
  async extract(path: string, written: string, project?: ProjectLanguages): Promise<Extraction> {
    const language = dialectOf(path, written, project);
    const text = language?.sourceIn?.(written) ?? written;
    const lines = new Lines(text);
    const id = language?.id ?? languageOf(path, project);
    const facts: FileFacts = { language: id ?? 'text', lineCount: lines.count, symbols: [] };
    if (!id) return { facts };
    if (lines.count === 1 && /\r[^\n]/.test(text))
      return skipped(facts, 'its lines end in CR alone; save it with LF or CRLF');
    if (language && 'scan' in language) {
      const scanned = await language.scan(text, lines);
      const found = Array.isArray(scanned) ? { symbols: scanned } : scanned;
      const keys = language.scanKeys?.(text, lines, found.symbols);
      if (found.uses) joinOutline(found.uses, found.symbols);
      if (found.uses) facts.imports = modulesIn(found.uses);
      return { facts: { ...facts, keys: keys?.length ? { keys } : undefined, ...found } };
    }

    const translate = await language?.translate?.();
    const translation = translate && new Translation(text, lines);
    if (translation) translate(translation);
    const [code, codeLines] = translation ? [translation.code, new Lines(translation.code)] : [text, lines];

    let reader: FileReader;
    try {
      reader = language ? (await this.#builtInReader(language))(code) : await this.#addedReader(facts, project!, text);
    } catch (error) {
      if (error instanceof ToolError) throw error;
      return skipped(facts, `the ${id} grammar did not load: ${messageOf(error)}`, 'failed');
    }
    const result = parse(reader, code, codeLines);
    if (!result) return skipped(facts, 'parsing took too long', 'slow');
    const { parsed, errorLine } = result;
    translation?.prune(parsed);
    facts.symbols = parsed.symbols;
    const uses = (facts.uses = reader.uses && new Walker(parsed.language, reader.uses).walk(parsed.root));
    facts.keys = reader.keys?.(parsed, codeLines, uses);
    if (uses) joinOutline(uses, facts.symbols);
    if (parsed.tooDeepAt) facts.gap = { kind: 'partial', reason: 'nested too deeply', line: parsed.tooDeepAt };
    if (errorLine) facts.gap = { kind: 'partial', reason: 'syntax not understood', line: errorLine };
    translation?.restore(facts);
    if (facts.uses) facts.imports = modulesIn(facts.uses);
    return { facts, parsed, translation };
  }

  #builtInReader(language: ParsedLanguage): Promise<BuiltIn> {
    const { name } = language.grammar;
    return remembered(this.#builtIn, `${language.id} ${name}`, async () => {
      const loading = remembered(this.#grammars, name, async () =>
        Grammar.load(await this.#compiler.compile(language.grammar)),
      );
      const [grammar, outline, uses, keys] = await Promise.all([
        loading,
        language.outline(),
        language.uses?.(),
        language.keys?.(),
      ]);
      return (text: string) => ({
        language: name,
        grammar,
        prepared: outline.prepare?.(text) ?? text,
        outlineFor: () => outline,
        uses,
        keys,
      });
    });
  }

  /** The first tree, of the whole text, also gives `facts` its imports. */
  async #addedReader(facts: FileFacts, { root, grammars }: ProjectLanguages, text: string): Promise<Reader> {
    const id = facts.language;
    const files = findGrammarFiles(root, id, grammars[id]!);
    const added = await remembered(this.#added, files.version, () => ProjectGrammar.load(files));
    const outlineFor = (tree: Tree): Outline => {
      facts.imports ??= added.importsIn(tree);
      return { definitions: added.definitionsFor(tree) };
    };
    return { language: id, grammar: added.grammar, prepared: text, outlineFor };
  }
}

function skipped(facts: FileFacts, reason: string, failure?: Failure): Extraction {
  return { facts: { ...facts, gap: { kind: 'skipped', reason } }, failure };
}
