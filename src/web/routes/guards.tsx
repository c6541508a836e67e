// An application runs the same middleware before most routes. Said once, it leaves each row to what tells it apart.
import type { VNode } from 'preact';

const LEAST_NAMES = 4;
const LEAST_ROUTES = 3;
const USUAL_SHARE = 0.6;

const startsWith = (names: string[], start: string[]): boolean => start.every((name, at) => names[at] === name);

/** The longest start that most of the lists have, if it is worth folding. */
export function usualGuards(lists: string[][]): string[] {
  const enough = Math.max(LEAST_ROUTES, lists.length * USUAL_SHARE);
  for (let usual: string[] = []; ;) {
    const longer = lists.filter((names) => names.length > usual.length && startsWith(names, usual));
    const next = [...Map.groupBy(longer, (names) => names[usual.length]!)].find(([, some]) => some.length >= enough);
    if (!next) return usual.length < LEAST_NAMES ? [] : usual;
    usual = [...usual, next[0]];
  }
}

export function Guards({ names, usual }: { names: string[]; usual: string[] }): VNode {
  if (names.length === 0) return <span class="muted">none known</span>;
  if (usual.length === 0 || !startsWith(names, usual)) return <>{names.join(', ')}</>;
  return (
    <>
      <span class="kind" title={usual.join(', ')}>
        usual
      </span>{' '}
      {names.slice(usual.length).join(', ')}
    </>
  );
}
