import type { VNode } from 'preact';
import type { Report } from '../../tools/impact/report.js';
import { callTool, MOST_TOKENS } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { countIn, hrefHere } from '../route.js';
import { counted, formatCount } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { Figures } from '../ui/parts.js';
import { QueryView } from '../ui/query-view.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps, ViewProps } from '../view.js';
import { ChangedSymbol } from './changed-symbol.js';
import { Consequences, type ListsProps, OtherChanges, Warnings } from './consequences.js';

function Summary({ report: { change, totals, dependents }, symbol }: { report: Report; symbol?: string }): VNode {
  const notes = [
    change?.isPast && 'Uses, routes and tests are those of the code as it is now.',
    change?.withheld && `${counted(change.withheld, 'file')} that may hold credentials are left out.`,
    change?.uncompared && `${counted(change.uncompared, 'file')} past the limit were not compared.`,
    change?.isCut && 'Not all changed lines fit. Pick a file to see more of its own.',
  ];
  return (
    <header class="stack tight">
      <h1>{change ? (change.subject ?? change.label) : `What a change to ${symbol} touches`}</h1>
      {change?.why && <p>{change.why}</p>}
      <Figures
        figures={{
          ...(change && {
            Files: formatCount(change.totalFiles),
            Lines: `+${formatCount(change.additions)} −${formatCount(change.deletions)}`,
            Symbols: formatCount(totals.symbols),
          }),
          'Dependent files': `${formatCount(dependents.files)}${dependents.isComplete ? '' : '+'}`,
          Routes: formatCount(totals.routes),
          Tests: formatCount(totals.tests),
        }}
      />
      {totals.symbols > 1 && totals.routes + totals.tests > 0 && (
        <button class="more" onClick={() => document.querySelector<HTMLElement>('.consequences a')?.focus()}>
          Skip to the routes and tests
        </button>
      )}
      <p class="muted">{notes.filter(Boolean).join(' ')}</p>
    </header>
  );
}

function Review(view: SourceProps): VNode {
  const { source, params } = view;
  const offset = countIn(params.offset);
  const subject = params.symbol ? { symbol_name: params.symbol } : { diff: params.diff ?? 'working' };
  const query = { ...subject, file_path: params.path, path: source.path, offset, max_tokens: MOST_TOKENS };
  const loaded = useLoad((signal) => callTool('impact', query, { source, signal }), [query]);
  const pagesOf: ListsProps['pagesOf'] = (list, rowsIn) => async (list_offset, signal) =>
    rowsIn((await callTool('impact', { ...query, list, list_offset }, { source, signal })).data);
  return (
    <Await loaded={loaded} doing="Working out the impact">
      {({ data: report, hints }) => {
        const { change, symbols, totals, miss } = report;
        const end = offset + symbols.length;
        if (miss) return <Empty title={`No definition of ${params.symbol}`} />;
        if (change?.totalFiles === 0) {
          return (
            <Empty title="Nothing has changed">
              <p>
                Name a commit or a range above, or <a href={hrefHere({ diff: 'HEAD' })}>review the last commit</a>.
              </p>
            </Empty>
          );
        }
        return (
          <>
            <Summary report={report} symbol={params.symbol} />
            {change && params.path && (
              <p class="muted">
                Only {params.path}. <a href={hrefHere({ path: undefined, offset: undefined })}>The whole change</a>
              </p>
            )}
            <Caveats hints={hints} />
            {change && <Warnings change={change} pagesOf={pagesOf} />}
            {symbols.map((_, position) => (
              <ChangedSymbol key={position} {...view} report={report} position={position} />
            ))}
            <Pager
              shown={`Symbols ${offset + 1} to ${end} of ${totals.symbols}`}
              previous={offset > 0 && { offset: String(Math.max(0, offset - symbols.length)) }}
              next={end < totals.symbols && { offset: String(end) }}
            />
            {change && <OtherChanges change={change} pagesOf={pagesOf} />}
            <Consequences report={report} pagesOf={pagesOf} />
          </>
        );
      }}
    </Await>
  );
}

export function ReviewView({ params }: ViewProps): VNode {
  return (
    <QueryView
      params={params}
      view="review"
      name="diff"
      label="Change"
      placeholder="working, staged, a commit, or a range such as main...HEAD"
      action="Review"
      frame="pane"
    >
      {(view) => (
        <div class="column">
          <Review {...view} />
        </div>
      )}
    </QueryView>
  );
}
