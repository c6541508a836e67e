/**
 * One statement that a grammar does not know can cost the class around it. The block that the parser gave up in is
 * then blanked, so that another parse can read the rest.
 */
import { blank, type Lines } from './lines.js';
import type { SyntaxNode } from './syntax-node.js';

const MIN_LOST_LINES = 12;
const MAX_BLANKED_LINES = 120;

/** Text that the parser passed over, and tokens that it had to make up, outermost first. */
export function errorsIn(root: SyntaxNode): SyntaxNode[] {
  const errors: SyntaxNode[] = [];
  for (let node: SyntaxNode | undefined = root; node; node = node.first ?? node.after()) {
    if (node.type === 'ERROR' || node.start === node.end) errors.push(node);
  }
  return errors;
}

/** The last brace that a large error leaves open: the block where the trouble began. */
export function abandonedBrace(error: SyntaxNode): SyntaxNode | undefined {
  if (error.endLine - error.line < MIN_LOST_LINES) return undefined;
  let brace: SyntaxNode | undefined;
  for (let child = error.first; child && child.type !== 'ERROR'; child = child.next)
    if (child.type === '{') brace = child;
  return brace;
}

/** The text without the lines indented under each brace; undefined if that changes nothing. */
export function withoutBlocks(text: string, lines: Lines, braces: SyntaxNode[]): string | undefined {
  const indentOf = (line: number): number => text.slice(lines.startOf(line), lines.startOf(line + 1)).search(/\S/);
  let kept = '';
  for (const { line, end: start } of braces.toSorted((a, b) => a.end - b.end)) {
    const indent = indentOf(line);
    const limit = Math.min(lines.count, line + MAX_BLANKED_LINES);
    let next = line + 1;
    while (next <= limit && (indentOf(next) > indent || indentOf(next) < 0)) next++;
    if (next > limit || next === line + 1 || start < kept.length) continue;
    kept += text.slice(kept.length, start) + blank(text.slice(start, lines.startOf(next)));
  }
  kept += text.slice(kept.length);
  return kept === text ? undefined : kept;
}
