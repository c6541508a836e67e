import type { VNode } from 'preact';
import { counted } from '../ui/format.js';

const KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'muted' };

interface DiffProps {
  lines: string[];
  hidden: number;
  /** Where the hidden lines can be read. */
  restHref: string;
}

/** Changed lines, each with its sign. `@@ 12` starts a run at that line. */
export function Diff({ lines, hidden, restHref }: DiffProps): VNode {
  return (
    <div class="diff">
      {lines.map((line, position) => (
        <code key={position} class={KINDS[line.charAt(0)]}>
          {line.replace(/^@@ /, 'Line ')}
        </code>
      ))}
      {hidden > 0 && (
        <code>
          <a href={restHref}>and {counted(hidden, 'more changed line')}</a>
        </code>
      )}
    </div>
  );
}
