/** From text to a tree and its symbols, with further tries where a syntax error hides much of the file. */
import type { Tree } from 'web-tree-sitter';
import { forgetComplexityAround } from './complexity.js';
import { isCallable, isType } from './facts.js';
import type { Grammar } from './grammar.js';
import type { Outline } from './language.js';
import type { Lines } from './lines.js';
import { errorsIn, Salvage } from './salvage.js';
import { findSymbols, type TreeSymbols } from './symbols.js';
import type { SyntaxNode } from './syntax-node.js';

/** The further tries at one file parse at most this many characters in all. */
const RETRIED_CHARACTERS = 400_000;
const MAX_REREADS = 4;
const COST_OF_A_TRY = 200;
/** A smaller error costs no more than another try would. */
const MIN_LOST_LINES = 3;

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
  const first = attemptParse(reader, text, lines);
  if (!first) return undefined;
  const { errors } = first;
  const lostLines = errors.reduce((most, { line, endLine }) => Math.max(most, endLine - line + 1), 0);
  const second =
    lostLines >= MIN_LOST_LINES && text.length < RETRIED_CHARACTERS ? retry(reader, text, lines, errors) : undefined;
  const gain = second ? definitionCount(second.parsed) - definitionCount(first.parsed) : -1;
  const isBetter = second && (gain > 0 || (gain === 0 && 2 * second.changed.length < lostLines));
  const { parsed } = isBetter ? second : first;
  const unread = isBetter
    ? [...second.errors, ...second.changed.map((row) => ({ type: 'ERROR', line: row + 1, endLine: row + 1 }))]
    : errors;
  forgetComplexityAround(unread, parsed.symbols, lines.count);
  return { parsed, errorLine: isBetter ? second.changed[0]! + 1 : errors[0]?.line };
}

/** Parses the text again without what the grammar failed on. `changed` are the rows that lost something. */
function retry(
  reader: Reader,
  text: string,
  lines: Lines,
  errors: SyntaxNode[],
): (Attempt & { changed: number[] }) | undefined {
  let budget = RETRIED_CHARACTERS;
  const salvage = new Salvage(reader.prepared, (part) => {
    budget -= part.length + COST_OF_A_TRY;
    const tree = budget > 0 ? reader.grammar.parse(part) : undefined;
    const isValid = !tree?.rootNode.hasError;
    tree?.delete();
    return isValid;
  });
  const prepared = salvage.without(errors);
  const attempt = salvage.changed.length > 0 ? attemptParse({ ...reader, prepared }, text, lines) : undefined;
  return attempt && { ...attempt, changed: salvage.changed };
}

function attemptParse(reader: Reader, text: string, lines: Lines, rereads = MAX_REREADS): Attempt | undefined {
  const { language, grammar, prepared, outlineFor } = reader;
  const tree = grammar.parse(prepared);
  if (!tree) return undefined;
  const root = grammar.copier.copy(tree, text);
  const errors = tree.rootNode.hasError ? errorsIn(root) : [];
  const outline = outlineFor(tree);
  tree.delete();
  const mended = rereads > 0 ? outline.reread?.(root, prepared) : undefined;
  if (mended) return attemptParse({ ...reader, prepared: mended }, text, lines, rereads - 1);
  const found = findSymbols(root, outline, lines);
  const tooDeepAt = found.tooDeepAt ?? grammar.copier.tooDeepAt;
  return { parsed: { language, root, ...found, tooDeepAt }, errors };
}

function definitionCount({ symbols }: ParsedFile): number {
  return symbols.filter(({ kind }) => isCallable(kind) || isType(kind) || kind === 'test').length;
}
