import type { VNode } from 'preact';
import { href } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Badge } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';
import type { SourceProps } from '../view.js';
import { type Calls, distinct, type Neighbour } from './calls.js';
import { PlaceLink } from './places.js';

interface ListsProps extends SourceProps {
  calls: Calls;
  /** The parameters that hold the lists' lengths. */
  names?: { callers: string; callees: string };
  hrefOf(neighbour: Neighbour): string;
  onFollow?(neighbour: Neighbour): void;
}

const NONE = <p class="muted">None found in this source.</p>;

export function CallLists({ calls, names, hrefOf, onFollow, source }: ListsProps): VNode {
  const { callers, totalCallers, readCallers, bases, callees, unlisted } = calls;
  const rowOf = (neighbour: Neighbour): VNode => {
    const { name, path, line, why } = neighbour;
    const link = { href: hrefOf(neighbour), onClick: () => onFollow?.(neighbour) };
    return (
      <PlaceLink {...link} name={name || fileName(path)} path={path} line={line}>
        {why && <Badge tone="warn">possible: {why}</Badge>}
      </PlaceLink>
    );
  };
  const others = unlisted.map(({ name, count }) => (
    <p key={name} class="muted">
      <a href={href('map', { source: source.path, symbol: name })}>
        {counted(count, 'more possible target')} of {name}
      </a>
    </p>
  ));
  return (
    <div class="columns call-lists">
      <PlaceList
        title="Callers"
        name={names?.callers}
        rows={callers}
        total={totalCallers}
        rest={readCallers}
        note={totalCallers + bases.length === 0 ? NONE : bases.map(rowOf)}
      >
        {rowOf}
      </PlaceList>
      <PlaceList
        title="Callees"
        name={names?.callees}
        rows={distinct(callees)}
        note={callees.length > 0 ? others : NONE}
      >
        {rowOf}
      </PlaceList>
    </div>
  );
}
