import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useLoad } from '../api/use-load.js';
import type { Token } from './highlight.js';

/** A name in the source that leads somewhere. */
export interface CodeLink {
  line: number;
  column: number;
  href: string;
  title: string;
  onClick(): void;
}

interface CodeProps {
  /** Its extension picks the grammar. */
  path: string;
  text: string;
  startLine: number;
  marked?: number[];
  links?: CodeLink[];
  /** Where a line's number leads. */
  lineHref?(line: number): string;
}

function renderTokens(tokens: Token[], links: CodeLink[]): ComponentChildren {
  let column = 0;
  return tokens.map(({ text, kind }) => {
    const pieces = links.length > 0 ? text.split(/([\p{L}\p{N}_$]+)/u) : [text];
    const content = pieces.map((piece) => {
      const link = piece.trim() && links.find((each) => each.column === column);
      column += piece.length;
      return link ? (
        <a href={link.href} title={link.title} onClick={link.onClick}>
          {piece}
        </a>
      ) : (
        piece
      );
    });
    return kind ? <span class={kind}>{content}</span> : content;
  });
}

/** Numbered source. It shows at once as plain text, and takes its colours when the grammars have loaded. */
export function Code({ path, text, startLine, marked = [], links = [], lineHref }: CodeProps): VNode {
  const highlighter = useLoad(() => import('./highlight.js'), []).value;
  const lines = useMemo(() => {
    const plain = text.replaceAll('\r\n', '\n').replace(/\n$/, '');
    return highlighter?.highlightLines(plain, path) ?? plain.split('\n').map((line) => [{ text: line }]);
  }, [highlighter, text, path]);
  return (
    <div class="code">
      {lines.map((tokens, position) => {
        const line = startLine + position;
        return (
          <div key={line} class={marked.includes(line) ? 'line marked' : 'line'}>
            <a class="number" href={lineHref?.(line)} tabIndex={-1}>
              {line}
            </a>
            <code>
              {renderTokens(
                tokens,
                links.filter((link) => link.line === line),
              )}
            </code>
          </div>
        );
      })}
    </div>
  );
}
