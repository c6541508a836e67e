import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Report, ReportedChange } from '../../tools/impact/report.js';
import { callTool, MOST_TOKENS } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { PlaceLink } from '../reader/places.js';
import { WithReader } from '../reader/reader.js';
import { countIn, hrefHere } from '../route.js';
import { counted, fileName, formatCount } from '../ui/format.js';
import { Pager } from '../ui/pager.js';
import { Figures } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';
import { QueryBar } from '../ui/query-bar.js';
import { WithSource } from '../ui/source-picker.js';
import { Await, Caveats, Empty } from '../ui/states.js';
import type { SourceProps, ViewProps } from '../view.js';
import { ChangedSymbol, HunkDiff } from './changed-symbol.js';
import { Consequences, Warnings } from './consequences.js';

function Summary({ report: { change, totals, dependents, symbols } }: { report: Report }): VNode {
  const notes = [
    change?.isPast && 'Uses, routes and tests are those of the code as it is now.',
    change?.withheld && `${counted(change.withheld, 'file')} that may hold credentials are left out.`,
    change?.uncompared && `${counted(change.uncompared, 'file')} past the limit were not compared.`,
    change?.isCut && 'Not all changed lines fit. Pick a file to see more of its own.',
  ];
  return (
    <header class="stack tight">
      <h1>{change ? (change.subject ?? change.label) : `What a change to ${symbols[0]?.name} touches`}</h1>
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
      <p class="muted">{notes.filter(Boolean).join(' ')}</p>
    </header>
  );
}

function OtherChanges({ files, totalListedFiles }: ReportedChange): VNode | undefined {
  return (
    <PlaceList title="Other changes" total={totalListedFiles} isCard>
      {files.map(({ path, status, note, hunk }) => (
        <div key={path}>
          <PlaceLink name={fileName(path)} path={path} href={hrefHere({ path, offset: undefined })}>
            <span class="muted clip">{note ?? status}</span>
          </PlaceLink>
          {hunk && <HunkDiff hunk={hunk} />}
        </div>
      ))}
    </PlaceList>
  );
}

function Review(view: SourceProps): VNode {
  const { source, params } = view;
  const offset = countIn(params.offset);
  const subject = params.symbol ? { symbol_name: params.symbol } : { diff: params.diff ?? 'working' };
  const query = { ...subject, file_path: params.path, path: source.path, offset, max_tokens: MOST_TOKENS };
  const loaded = useLoad((signal) => callTool('impact', query, { source, signal }), [query]);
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
            <Summary report={report} />
            {change && params.path && (
              <p class="muted">
                Only {params.path}. <a href={hrefHere({ path: undefined, offset: undefined })}>The whole change</a>
              </p>
            )}
            <Caveats hints={hints} />
            {change && <Warnings change={change} />}
            {symbols.map((_, position) => (
              <ChangedSymbol key={position} {...view} report={report} position={position} />
            ))}
            <Pager
              shown={`Symbols ${offset + 1} to ${end} of ${totals.symbols}`}
              previous={offset > 0 && { offset: String(Math.max(0, offset - symbols.length)) }}
              next={end < totals.symbols && { offset: String(end) }}
            />
            {change && <OtherChanges {...change} />}
            <Consequences report={report} />
          </>
        );
      }}
    </Await>
  );
}

export function ReviewView({ params }: ViewProps): VNode {
  // The working change is another each time.
  const [round, setRound] = useState(0);
  return (
    <WithSource params={params}>
      {(source, sources) => (
        <>
          <QueryBar
            params={params}
            source={source}
            sources={sources}
            view="review"
            name="diff"
            label="Change"
            placeholder="working, staged, a commit, or a range such as main...HEAD"
            action="Review"
            onRepeat={() => setRound(round + 1)}
          />
          <WithReader params={params} source={source}>
            <div class="pane">
              <div class="column" key={round}>
                <Review params={params} source={source} />
              </div>
            </div>
          </WithReader>
        </>
      )}
    </WithSource>
  );
}
