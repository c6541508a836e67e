// The markup of Vue and Svelte components, which the parser does not see. It is scanned for the script's own names, so
// that a handler which only the markup calls does not look unused.
import { Lines } from '../../../syntax/lines.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { Field, Use } from '../../../syntax/uses/facts.js';
import { nameOfDeclaration, unparsedName } from '../../../syntax/uses/handlers.js';
import type { Walker } from '../../../syntax/uses/walker.js';

/** What to pass over, or else code: a directive's value or the inside of braces. */
const PIECE = /<!--[^]*?(?:-->|$)|<(script|style)\b[^]*?(?:<\/\1|$)|\s(?:[@:]|v-)[\w:.-]*="([^"]*)"|\{([^{}]*)/dg;
/** A string, or a name that is neither a member nor a key. */
const NAME = /'[^']*'|"[^"]*"|(?<![\w$.])([\w$]+)(?![\w$]*:)(\s*\()?/g;

export function visitTemplate({ source, first }: SyntaxNode, walker: Walker): void {
  if (!source.slice(0, first?.start).includes('<script')) return;
  const declared = new Set<string>();
  for (let id = 1; id < walker.declarationCount; id++) {
    if (walker.get(id, Field.Parent) === 0) declared.add(nameOfDeclaration(id, walker));
  }
  const lines = new Lines(source);
  for (const { indices } of source.matchAll(PIECE)) {
    const [from, to] = indices?.[2] ?? indices?.[3] ?? [0, 0];
    for (const { 1: name, 2: isCalled, index } of source.slice(from, to).matchAll(NAME)) {
      if (!name || !declared.has(name)) continue;
      const node = unparsedName(source, from + index, name, lines.lineAt(from + index));
      if (isCalled) walker.call(node, []);
      else walker.name(node, Use.Value);
    }
  }
}
