import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CopyButton } from './parts.js';

function indented(text: string): string | undefined {
  try {
    return JSON.stringify(JSON.parse(text), null, 2);
  } catch {
    return undefined;
  }
}

/** A reply as it was sent. JSON can be indented on request. */
export function Reply({ title, text }: { title: string; text: string }): VNode {
  const [isIndented, setIndented] = useState(false);
  const readable = indented(text);
  return (
    <section class="stack tight" aria-label="Reply">
      <div class="spread">
        <h2 class="label">{title}</h2>
        <span class="actions">
          {readable && (
            <button type="button" aria-pressed={isIndented} onClick={() => setIndented(!isIndented)}>
              Indent
            </button>
          )}
          <CopyButton label="Copy" text={() => text} />
        </span>
      </div>
      <pre class="reply">{(isIndented && readable) || text}</pre>
    </section>
  );
}
