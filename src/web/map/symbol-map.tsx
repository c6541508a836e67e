import type { VNode } from 'preact';
import { useLoad } from '../api/use-load.js';
import { CallLists } from '../ask/call-lists.js';
import { type Calls, distinct, loadCalls, type Neighbour } from '../ask/calls.js';
import { PlaceLink, readerHref } from '../ask/places.js';
import { href } from '../route.js';
import { fileName } from '../ui/format.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import type { Graph } from './draw-graph.js';
import { Picture } from './picture.js';

const MAX_PER_SIDE = 12;
const CENTRE = 'centre';

type Named = Pick<Neighbour, 'name' | 'path' | 'line'>;

/** A call at the top of a file is in no symbol, so it leads to the source. */
function hrefOf(view: SourceProps, place: Named): string {
  return place.name
    ? href('map', { source: view.source.path, symbol: place.name, file: place.path })
    : readerHref(view, place);
}

const labelOf = ({ name, path }: Named): string => `${name || '(top level)'}\n${fileName(path)}`;

function graphOf(calls: Calls, target: Named, view: SourceProps): Graph {
  const graph: Graph = {
    shape: 'fan',
    edges: [],
    nodes: [{ id: CENTRE, label: labelOf(target), href: readerHref(view, target) }],
  };
  for (const side of ['callers', 'callees'] as const) {
    const all = distinct(calls[side].neighbours);
    const add = (label: string, href: string | undefined, isDoubtful: boolean): void => {
      const id = String(graph.nodes.length);
      const [source, target] = side === 'callers' ? [id, CENTRE] : [CENTRE, id];
      graph.nodes.push({ id, label, href });
      graph.edges.push({ source, target, strength: 0.15, isDoubtful });
    };
    // The layout stacks them from the bottom up.
    if (all.length > MAX_PER_SIDE) add(`and ${all.length - MAX_PER_SIDE} more, in the list`, undefined, false);
    for (const each of all.slice(0, MAX_PER_SIDE).reverse()) add(labelOf(each), hrefOf(view, each), !!each.why);
  }
  return graph;
}

function NoSymbol({ calls, ...view }: SourceProps & { calls: Calls }): VNode {
  const { symbol } = view.params;
  return (
    <Empty
      title={calls.isUnsupported ? `${symbol} is in a language that has no call graph` : `No definition of ${symbol}`}
    >
      <p class="actions">
        {calls.nearNames.length > 0 && 'Near names:'}
        {calls.nearNames.map((name) => (
          <a key={name} href={href('map', { source: view.source.path, symbol: name })}>
            {name}
          </a>
        ))}
      </p>
    </Empty>
  );
}

export function SymbolMap({ params: { symbol = '', file }, source }: SourceProps): VNode {
  const view = { source, params: { symbol } };
  const loaded = useLoad((signal) => loadCalls(source, symbol, file, signal), [source.path, symbol, file]);
  return (
    <Await loaded={loaded} doing="Finding callers and callees">
      {(calls) => {
        const [target, ...namesakes] = calls.targets;
        if (!target) return <NoSymbol {...view} calls={calls} />;
        return (
          <div class="with-picture">
            <Picture
              graph={graphOf(calls, target, view)}
              picked={CENTRE}
              label={`The callers and callees of ${target.name}`}
            >
              <span class="key inward">Callers</span> <span class="key outward">Callees</span> A dashed call is only
              possible. Click a symbol to move to it.
            </Picture>
            <aside class="pane stack">
              <header>
                <h1 class="name">{target.name}</h1>
                <a href={readerHref(view, target)}>Read the source</a>
              </header>
              <Caveats hints={calls.hints} />
              <CallLists calls={calls} hrefOf={(neighbour) => hrefOf(view, neighbour)} />
              {namesakes.length > 0 && (
                <section aria-label="Namesakes">
                  <h2 class="label">Others of this name</h2>
                  {namesakes.map((other) => (
                    <PlaceLink key={other.identifier} href={hrefOf(view, other)} {...other} />
                  ))}
                </section>
              )}
            </aside>
          </div>
        );
      }}
    </Await>
  );
}
