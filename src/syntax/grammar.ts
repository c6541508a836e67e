/** One loaded tree-sitter grammar. */
import { readFile } from 'node:fs/promises';
import type { Parser } from 'web-tree-sitter';
import { Flattener } from './flatten.js';
import type { Lines } from './lines.js';
import { SyntaxTree } from './tree.js';

const PARSE_TIME_LIMIT_MS = 10_000;

export class Grammar {
  private constructor(
    private readonly parser: Parser,
    private readonly flattener: Flattener,
  ) {}

  static async load(file: string, leaves: readonly string[] = []): Promise<Grammar> {
    const { Language, Parser } = await import('web-tree-sitter');
    await Parser.init();
    const language = await Language.load(await readFile(file));
    return new Grammar(new Parser().setLanguage(language), new Flattener(language, leaves));
  }

  /** Undefined if it takes too long. */
  parse(source: string, lines: Lines): { tree: SyntaxTree; hasErrors: boolean } | undefined {
    const deadline = performance.now() + PARSE_TIME_LIMIT_MS;
    const parsed = this.parser.parse(source, null, { progressCallback: () => performance.now() > deadline });
    if (!parsed) {
      this.parser.reset();
      return undefined;
    }
    try {
      const tree = new SyntaxTree(source, lines, this.flattener.vocabulary, this.flattener.flatten(parsed));
      return { tree, hasErrors: parsed.rootNode.hasError };
    } finally {
      parsed.delete();
    }
  }
}
