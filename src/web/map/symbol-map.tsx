import type { VNode } from 'preact';
import { select, sqlText } from '../api/sql.js';
import { CallLists } from '../reader/call-lists.js';
import { type Calls, distinct, type Neighbour, useCalls } from '../reader/calls.js';
import { PlaceLink, readerHref } from '../reader/places.js';
import { href } from '../route.js';
import { fileName } from '../ui/format.js';
import { type Pages, PlaceList } from '../ui/place-list.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps } from '../view.js';
import { Crumbs } from './crumbs.js';
import type { Graph } from './draw-graph.js';
import { CENTRE, fanOf, type Wing } from './fan.js';
import { Picture } from './picture.js';

const PAGE_NAMESAKES = 500;

type Named = Pick<Neighbour, 'name' | 'path' | 'line'>;

/** A call at the top of a file is in no symbol, so it leads to the source. */
function hrefOf({ source }: SourceProps, place: Named): string {
  return place.name ? href('map', { source: source.path, symbol: place.name, path: place.path }) : readerHref(place);
}

const labelOf = ({ name, path }: Named): string => `${name || '(top level)'}\n${fileName(path)}`;

function graphOf(calls: Calls, target: Named, view: SourceProps): Graph {
  const { callers, totalCallers, bases, callees, unlisted } = calls;
  const wingOf = (neighbours: Neighbour[], more: number): Wing => ({
    spokes: distinct(neighbours).map((each) => ({
      label: labelOf(each),
      href: hrefOf(view, each),
      isDoubtful: !!each.why,
    })),
    more,
  });
  return fanOf(
    { label: labelOf(target), href: readerHref(target) },
    wingOf([...callers, ...bases], totalCallers - callers.length),
    wingOf(
      callees,
      unlisted.reduce((sum, { count }) => sum + count, 0),
    ),
  );
}

/** The call graph follows only so many namesakes, and SQL knows them all. */
function namesakesOf({ source }: SourceProps, { name, path }: Named): Pages<Named> {
  const isOther = `name = ${sqlText(name.split('.').at(-1)!)} AND (qualified_name, path) <> (${sqlText(name)}, ${sqlText(path)})`;
  return async (offset, signal) => {
    const statement = `SELECT qualified_name AS name, path, min(start_line) AS line FROM symbols WHERE ${isOther}
      GROUP BY path, qualified_name LIMIT ${PAGE_NAMESAKES} OFFSET ${offset}`;
    return (await select<Named>(statement, source, signal)).rows;
  };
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

export function SymbolMap({ symbol, ...view }: SourceProps & { symbol: string }): VNode {
  const loaded = useCalls(view.source, symbol, view.params.path);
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
              <header class="stack tight">
                <Crumbs source={view.source} path={target.path} endsInFile />
                <h1 class="name">{target.name}</h1>
                <a href={readerHref(target)}>Read the source</a>
              </header>
              <Caveats hints={calls.hints} />
              <CallLists {...view} calls={calls} hrefOf={(neighbour) => hrefOf(view, neighbour)} />
              <PlaceList<Named>
                title="Others of this name"
                rows={namesakes}
                total={calls.totalTargets - 1}
                rest={namesakesOf(view, target)}
              >
                {(other) => <PlaceLink href={hrefOf(view, other)} {...other} />}
              </PlaceList>
            </aside>
          </div>
        );
      }}
    </Await>
  );
}
