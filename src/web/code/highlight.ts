// Loaded on demand. It yields text and class names, never markup.
import type { RootContent } from 'hast';
import dart from 'highlight.js/lib/languages/dart';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import scala from 'highlight.js/lib/languages/scala';
import { common, createLowlight } from 'lowlight';

/** Past this, as in a minified file, highlighting would freeze the page. */
const MAX_CHARS = 100_000;

export interface Token {
  text: string;
  kind?: string;
}

const lowlight = createLowlight({ ...common, dart, elixir, haskell, scala });
lowlight.registerAlias({ python: ['pyi'], xml: ['vue', 'svelte'], scala: ['sc'] });

function tokensOf(nodes: RootContent[], kind?: string): Token[] {
  return nodes.flatMap((node) => {
    if (node.type === 'element') return tokensOf(node.children, (node.properties.className as string[]).join(' '));
    return node.type === 'text' ? [{ text: node.value, kind }] : [];
  });
}

/** The tokens of each line; undefined if the file's kind has no grammar. */
export function highlightLines(text: string, path: string): Token[][] | undefined {
  const language = path.split(/[./]/).at(-1) ?? '';
  if (text.length > MAX_CHARS || !lowlight.registered(language)) return undefined;
  const lines: Token[][] = [[]];
  for (const token of tokensOf(lowlight.highlight(language, text).children)) {
    for (const [position, piece] of token.text.split('\n').entries()) {
      if (position > 0) lines.push([]);
      if (piece) lines.at(-1)!.push({ ...token, text: piece });
    }
  }
  return lines;
}
