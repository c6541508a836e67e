// Where a parsed file holds comments and strings.
import type { Extraction } from '../../languages/extractor.js';
import type { SyntaxNode } from '../../syntax/syntax-node.js';

const STRING = /string|heredoc|^jsx_text$|^regex$|^simple_symbol$/;
const PLACEHOLDER = /interpolation$|substitution$|^interpolated_expression$/;

/** Offsets, the end excluded. */
export interface Prose {
  kind: 'comment' | 'string';
  start: number;
  end: number;
}

/** A string that is a statement by itself, and no value. */
function isDocstring(node: SyntaxNode, language: string): boolean {
  return language === 'python' && node.parent?.type === 'expression_statement';
}

/** In source order. The code in a string's placeholders is no part of it. */
function proseIn(root: SyntaxNode, language: string): Prose[] {
  const found: Prose[] = [];
  for (let node = root.first; node;) {
    const isString = node.isCode && STRING.test(node.type);
    const isComment = node.sort === 'comment' || (isString && isDocstring(node, language));
    const holdsCode = isString && node.children.some(({ type }) => PLACEHOLDER.test(type) || type === 'string');
    const isProse = isComment || (isString && !holdsCode);
    if (isProse) found.push({ kind: isComment ? 'comment' : 'string', start: node.start, end: node.end });
    node = (isProse ? undefined : node.first) ?? node.after();
  }
  return found;
}

/** In the order of the file. Undefined if no grammar read it. */
export function proseOf({ parsed, translation }: Extraction): Prose[] | undefined {
  const all = parsed && proseIn(parsed.root, parsed.language);
  if (!all || !translation) return all;
  const placed = all.flatMap((each) => {
    const start = translation.originOf(each.start, each.end);
    return start === undefined ? [] : { ...each, start, end: start + each.end - each.start };
  });
  return placed.sort((a, b) => a.start - b.start);
}
