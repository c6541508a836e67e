import type { VNode } from 'preact';
import { hrefHere, type Params } from '../route.js';

interface PagerProps {
  /** What is shown, such as "Files 31 to 60 of 82". */
  shown: string;
  /** What to change in the address, where there is such a page. */
  previous?: Params | false;
  next?: Params | false;
}

export function Pager({ shown, previous, next }: PagerProps): VNode | undefined {
  if (!previous && !next) return undefined;
  return (
    <div class="spread">
      <span class="muted">{shown}</span>
      <span class="actions">
        {previous && (
          <a class="button" href={hrefHere(previous)}>
            Previous
          </a>
        )}
        {next && (
          <a class="button" href={hrefHere(next)}>
            Next
          </a>
        )}
      </span>
    </div>
  );
}
