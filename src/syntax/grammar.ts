/** The tree-sitter runtime and its grammars. */
import type { Language, Parser, Tree } from 'web-tree-sitter';
import type { Lines } from './lines.js';
import type { SyntaxNode } from './syntax-node.js';
import { walkTree } from './walk-tree.js';

const PARSE_TIME_LIMIT_MS = 10_000;

export class Grammar {
  private constructor(
    readonly language: Language,
    private readonly parser: Parser,
  ) {}

  static async load(wasm: Uint8Array): Promise<Grammar> {
    const { Language, Parser } = await import('web-tree-sitter');
    await Parser.init();
    const language = await Language.load(wasm);
    return new Grammar(language, new Parser().setLanguage(language));
  }

  /** Undefined if it takes too long. The caller deletes the tree. */
  parse(text: string): Tree | undefined {
    const deadline = performance.now() + PARSE_TIME_LIMIT_MS;
    const tree = this.parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
    if (!tree) this.parser.reset();
    return tree ?? undefined;
  }

  copy(tree: Tree, source: string, lines: Lines): SyntaxNode {
    return walkTree(tree, source, lines);
  }
}
