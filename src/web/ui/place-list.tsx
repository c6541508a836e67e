import type { ComponentChildren, VNode } from 'preact';
import { formatCount } from './format.js';

interface ListProps {
  title: string;
  /** If there are more than it has rows for. */
  total?: number;
  isCard?: boolean;
  children: ComponentChildren[];
}

/** Rows under a title that counts them. With nothing to count, it is left out. */
export function PlaceList({ title, children, total = children.length, isCard }: ListProps): VNode | undefined {
  if (total === 0) return undefined;
  return (
    <section aria-label={title}>
      <h2 class="label">
        {title} ({children.length < total && `${formatCount(children.length)} of `}
        {formatCount(total)})
      </h2>
      <div class={isCard ? 'card flush' : undefined}>{children}</div>
    </section>
  );
}
