import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { hrefHere, type Params } from '../route.js';

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Figures({ figures }: { figures: Record<string, string> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([label, figure]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{figure}</dd>
        </div>
      ))}
    </dl>
  );
}

export function CopyButton({ label, text }: { label: string; text: () => string }): VNode {
  const [outcome, setOutcome] = useState<string>();
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome('Copied');
    } catch {
      setOutcome('Not allowed to copy');
    }
  }
  return (
    <button type="button" aria-live="polite" onClick={copy} onBlur={() => setOutcome(undefined)}>
      {outcome ?? label}
    </button>
  );
}

interface DetailProps {
  label: string;
  heading: ComponentChildren;
  /** Changes when the pane turns to something else. */
  subject: string;
  /** What closing changes in the address. */
  closed: Params;
  children: ComponentChildren;
}

/** The pane beside a list. It takes the focus when it opens, and Escape closes it and gives the focus back. */
export function Detail({ label, heading, subject, closed, children }: DetailProps): VNode {
  const pane = useRef<HTMLElement>(null);
  const opener = useRef<HTMLElement | undefined>(undefined);
  useEffect(() => {
    const focused = document.activeElement as HTMLElement;
    if (focused !== document.body && !pane.current?.contains(focused)) opener.current = focused;
    pane.current?.focus();
  }, [subject]);
  // A frame later, since a narrow window shows the list again only then.
  useEffect(() => () => void requestAnimationFrame(() => opener.current?.focus()), []);
  useEffect(() => {
    const close = ({ key }: KeyboardEvent): unknown => key === 'Escape' && (location.hash = hrefHere(closed));
    addEventListener('keydown', close);
    return () => removeEventListener('keydown', close);
  }, []);
  return (
    <section class="pane detail" aria-label={label} tabIndex={-1} ref={pane}>
      <header class="detail-heading">
        <div>{heading}</div>
        <a class="button quiet icon" href={hrefHere(closed)} aria-label="Close" title="Close (Esc)">
          <svg viewBox="0 0 16 16" width="14" height="14" aria-hidden="true">
            <path d="m3 3 10 10M13 3 3 13" stroke="currentColor" stroke-width="1.75" stroke-linecap="round" />
          </svg>
        </a>
      </header>
      {children}
    </section>
  );
}
