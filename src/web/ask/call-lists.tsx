import type { VNode } from 'preact';
import { counted, fileName } from '../ui/format.js';
import { Badge } from '../ui/parts.js';
import { type Calls, distinct, type Neighbour, type Side } from './calls.js';
import { PlaceLink } from './places.js';

interface Linking {
  hrefOf(neighbour: Neighbour): string;
}

function CallList({ title, neighbours, hidden, hrefOf }: Side & Linking & { title: string }): VNode {
  return (
    <section aria-label={title}>
      <h2 class="label">
        {title} ({neighbours.length})
      </h2>
      {neighbours.length === 0 && <p class="muted">None found in this source.</p>}
      {neighbours.map((neighbour, position) => {
        const { name, path, line, why } = neighbour;
        return (
          <PlaceLink key={position} href={hrefOf(neighbour)} name={name || fileName(path)} path={path} line={line}>
            {why && <Badge tone="warn">possible: {why}</Badge>}
          </PlaceLink>
        );
      })}
      {hidden > 0 && <p class="muted">and {counted(hidden, 'more call')}</p>}
    </section>
  );
}

export function CallLists({ calls: { callers, callees }, hrefOf }: Linking & { calls: Calls }): VNode {
  return (
    <div class="columns call-lists">
      <CallList title="Callers" {...callers} hrefOf={hrefOf} />
      <CallList title="Callees" {...callees} neighbours={distinct(callees.neighbours)} hrefOf={hrefOf} />
    </div>
  );
}
