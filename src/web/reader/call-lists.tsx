import type { VNode } from 'preact';
import { href, hrefHere } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Badge } from '../ui/parts.js';
import type { SourceProps } from '../view.js';
import { type Calls, distinct, type Neighbour, type Side } from './calls.js';
import { PlaceLink } from './places.js';

interface Linking extends SourceProps {
  hrefOf(neighbour: Neighbour): string;
  onFollow?(neighbour: Neighbour): void;
}

function CallList({ title, side, hrefOf, onFollow, source, params }: Linking & { title: string; side: Side }): VNode {
  const { neighbours, hidden, unlisted } = side;
  return (
    <section aria-label={title}>
      <h2 class="label">
        {title} ({neighbours.length}
        {(hidden > 0 || unlisted.length > 0) && ' shown'})
      </h2>
      {neighbours.length === 0 && <p class="muted">None found in this source.</p>}
      {neighbours.map((neighbour, position) => {
        const { name, path, line, why } = neighbour;
        const link = { href: hrefOf(neighbour), onClick: () => onFollow?.(neighbour) };
        return (
          <PlaceLink key={position} {...link} name={name || fileName(path)} path={path} line={line}>
            {why && <Badge tone="warn">possible: {why}</Badge>}
          </PlaceLink>
        );
      })}
      {unlisted.map(({ name, count }) => (
        <p key={name} class="muted">
          <a href={href('map', { source: source.path, symbol: name })}>
            {counted(count, 'more possible target')} of {name}
          </a>
        </p>
      ))}
      {hidden > 0 && (
        <p class="muted">
          and {counted(hidden, 'more call')}
          {!params.calls && (
            <>
              : <a href={hrefHere({ calls: 'more' })}>show more</a>
            </>
          )}
        </p>
      )}
    </section>
  );
}

export function CallLists({ calls: { callers, callees }, ...linking }: Linking & { calls: Calls }): VNode {
  return (
    <div class="columns call-lists">
      <CallList {...linking} title="Callers" side={callers} />
      <CallList {...linking} title="Callees" side={{ ...callees, neighbours: distinct(callees.neighbours) }} />
    </div>
  );
}
