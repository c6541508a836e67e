import type { VNode } from 'preact';
import { select, sqlText } from '../api/sql.js';
import { useLoad } from '../api/use-load.js';
import { Anchor, readerHref } from '../reader/places.js';
import { WithReader } from '../reader/reader.js';
import { countIn, go, href, type Params } from '../route.js';
import { counted, formatCount } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { FilterInput, wordsIn } from '../ui/query-input.js';
import { SourcePicker, WithSource } from '../ui/source-picker.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps, ViewProps } from '../view.js';
import { Guards, usualGuards } from './guards.js';

const PAGE_ROUTES = 100;

interface Route {
  method: string;
  pattern: string;
  handler: string | null;
  middleware: string | null;
  path: string;
  line: number;
  /** Of all that pass the filters. */
  total: number;
}

/** Each word must be in the text, and a word after a minus sign must not. */
function conditionsOn(text: string, filter?: string): string[] {
  return wordsIn(filter).map((word) =>
    /^-./.test(word)
      ? `instr(lower(${text}), ${sqlText(word.slice(1))}) = 0`
      : `instr(lower(${text}), ${sqlText(word)}) > 0`,
  );
}

function statementOf({ filter, guard, offset }: Params): string {
  const conditions = [
    ...conditionsOn("method || ' ' || pattern || ' ' || ifnull(handler, '') || ' ' || path", filter),
    ...conditionsOn("ifnull(middleware, '')", guard),
  ];
  return `SELECT method, pattern, handler, middleware, path, line, count(*) OVER () AS total FROM routes
    WHERE ${conditions.join(' AND ') || 'true'} ORDER BY pattern, method, path, line
    LIMIT ${PAGE_ROUTES} OFFSET ${countIn(offset)}`;
}

const guardsOf = ({ middleware }: Route): string[] => middleware?.split(', ') ?? [];

function RouteRow({ route, usual, source, params }: SourceProps & { route: Route; usual: string[] }): VNode {
  const { method, pattern, handler, path, line } = route;
  return (
    <tr class={params.file === path && params.line === String(line) ? 'picked' : undefined}>
      <td class="name">{method}</td>
      <td>
        <a class="mono route" href={readerHref(route)}>
          {pattern}
        </a>
        <div class="spread">
          <Anchor path={path} line={line} />
        </div>
        {handler && !handler.startsWith(`${method} `) && <div class="mono muted">{handler}</div>}
      </td>
      <td class="mono">
        <Guards names={guardsOf(route)} usual={usual} />
      </td>
      <td>
        <a
          href={href('ask', { source: source.path, q: `What happens on ${method} ${pattern}?` })}
          aria-label={`Explore ${method} ${pattern}`}
        >
          Explore
        </a>
      </td>
    </tr>
  );
}

function RouteTable(view: SourceProps): VNode {
  const { source, params } = view;
  const [statement, offset] = [statementOf(params), countIn(params.offset)];
  const loaded = useLoad((signal) => select<Route>(statement, source, signal), [source.path, statement]);
  return (
    <Await loaded={loaded} doing="Finding the routes">
      {({ rows, hints }) => {
        const [total, end] = [rows[0]?.total ?? 0, offset + rows.length];
        if (total === 0 && (params.filter || params.guard || offset)) return <Empty title="No route matches" />;
        if (total === 0) {
          return (
            <Empty title={`No route was found in ${source.name}`}>
              <p>Routes are read from the frameworks that the server knows. Those that tests declare are left out.</p>
            </Empty>
          );
        }
        const usual = usualGuards(rows.map(guardsOf));
        return (
          <>
            <h1 class="label">{counted(total, 'route')}</h1>
            <Caveats hints={hints} />
            {usual.length > 0 && (
              <p class="muted">
                <span class="kind">usual</span> stands for <span class="mono">{usual.join(', ')}</span>.
              </p>
            )}
            <div class="card flush">
              <table class="routes">
                <thead>
                  <tr>
                    {['Method', 'Route', 'Guards and middleware', 'More'].map((title) => (
                      <th key={title}>{title}</th>
                    ))}
                  </tr>
                </thead>
                <tbody>
                  {rows.map((route, position) => (
                    <RouteRow key={position} {...view} route={route} usual={usual} />
                  ))}
                </tbody>
              </table>
            </div>
            <Pager
              shown={`Routes ${formatCount(offset + 1)} to ${formatCount(end)} of ${formatCount(total)}`}
              previous={offset > 0 && { offset: String(Math.max(0, offset - PAGE_ROUTES)) }}
              next={end < total && { offset: String(end) }}
            />
          </>
        );
      }}
    </Await>
  );
}

export function RoutesView({ params }: ViewProps): VNode {
  return (
    <WithSource params={params}>
      {(source, sources) => (
        <>
          <div class="toolbar" role="search">
            <SourcePicker sources={sources} source={source} onPick={(path) => go('routes', { source: path })} />
            <FilterInput
              params={params}
              name="filter"
              label="Filter the routes"
              placeholder="Method, path or handler"
            />
            <FilterInput
              params={params}
              name="guard"
              label="Filter by guard"
              placeholder="Guard: auth has it, -auth lacks it"
            />
          </div>
          <WithReader params={params} source={source}>
            <div class="pane">
              <div class="column">
                <RouteTable params={params} source={source} />
              </div>
            </div>
          </WithReader>
        </>
      )}
    </WithSource>
  );
}
