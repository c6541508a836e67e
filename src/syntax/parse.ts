/** From text to a tree and its symbols, with further tries where a syntax error hides much of the file. */
import type { Tree } from 'web-tree-sitter';
import { forgetComplexityAround } from './complexity.js';
import { isCallable, isType } from './facts.js';
import type { Grammar } from './grammar.js';
import type { Outline } from './language.js';
import type { Lines } from './lines.js';
import { abandonedBrace, errorsIn, withoutBlocks } from './salvage.js';
import { findSymbols, type TreeSymbols } from './symbols.js';
import type { SyntaxNode } from './syntax-node.js';

/** The further tries at one file parse at most this many characters in all. */
const RETRIED_CHARACTERS = 400_000;
const MAX_RETRIES = 6;

/** A parsed file, for the passes that read more from it than symbols. */
export interface ParsedFile extends TreeSymbols {
  /** The grammar that read it: `typescript` for a Vue file with such a script. */
  language: string;
  root: SyntaxNode;
}

export interface Reader {
  /** The name of the grammar. */
  language: string;
  grammar: Grammar;
  /** The text as the grammar gets it. */
  prepared: string;
  outlineFor(tree: Tree): Outline;
}

interface Attempt {
  parsed: ParsedFile;
  errors: SyntaxNode[];
}

/** Undefined if parsing takes too long. */
export function parse(
  reader: Reader,
  text: string,
  lines: Lines,
): { parsed: ParsedFile; errorLine?: number } | undefined {
  let attempt = attemptParse(reader, text, lines);
  if (!attempt) return undefined;
  const { errors } = attempt;
  const [error] = errors;
  const errorLine = error && (abandonedBrace(error) ?? error).line;
  let best = attempt.parsed;
  let prepared: string | undefined = reader.prepared;
  for (let left = Math.min(MAX_RETRIES, Math.floor(RETRIED_CHARACTERS / text.length)); left > 0 && attempt; left--) {
    const braces: SyntaxNode[] = attempt.errors.flatMap((node) => abandonedBrace(node) ?? []);
    prepared = braces.length > 0 ? withoutBlocks(prepared, lines, braces) : undefined;
    if (prepared === undefined) break;
    attempt = attemptParse({ ...reader, prepared }, text, lines);
    if (attempt && definitionCount(attempt.parsed) > definitionCount(best)) best = attempt.parsed;
  }
  forgetComplexityAround(errors, best.symbols, lines.count);
  return { parsed: best, errorLine };
}

function attemptParse(
  { language, grammar, prepared, outlineFor }: Reader,
  text: string,
  lines: Lines,
): Attempt | undefined {
  const tree = grammar.parse(prepared);
  if (!tree) return undefined;
  const root = grammar.copier.copy(tree, text);
  const errors = tree.rootNode.hasError ? errorsIn(root) : [];
  const outline = outlineFor(tree);
  tree.delete();
  const found = findSymbols(root, outline, lines);
  const tooDeepAt = found.tooDeepAt ?? grammar.copier.tooDeepAt;
  return { parsed: { language, root, ...found, tooDeepAt }, errors };
}

function definitionCount({ symbols }: ParsedFile): number {
  return symbols.filter(({ kind }) => isCallable(kind) || isType(kind) || kind === 'test').length;
}
