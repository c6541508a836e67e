// The lists of a report that are about the change as a whole.
import type { VNode } from 'preact';
import type { ImpactInput } from '../../tools/impact/impact.js';
import type { Report, ReportedChange } from '../../tools/impact/report.js';
import { PlaceLink } from '../reader/places.js';
import { hrefHere } from '../route.js';
import { fileName } from '../ui/format.js';
import { Badge, CopyButton } from '../ui/parts.js';
import { type Pages, PlaceList } from '../ui/place-list.js';
import { HunkDiff } from './changed-symbol.js';

export interface ListsProps {
  /** Asks the report's question again, for one list alone. */
  pagesOf<Row>(list: NonNullable<ImpactInput['list']>, rowsIn: (report: Report) => Row[]): Pages<Row>;
}

type ChangeProps = ListsProps & { change: ReportedChange };

/** What the change may have broken or forgotten. */
export function Warnings({ change, pagesOf }: ChangeProps): VNode {
  const rest = pagesOf('imports', (page) => page.change!.brokenImports);
  return (
    <>
      <PlaceList
        title="Broken imports"
        rows={change.brokenImports}
        total={change.totalBrokenImports}
        rest={rest}
        isCard
      >
        {({ path, line, imported }) => (
          <PlaceLink name={fileName(path)} path={path} line={line}>
            <span class="muted clip">imports {imported}, which is gone</span>
          </PlaceLink>
        )}
      </PlaceList>
      <PlaceList title="Usually changed as well" rows={change.companions} isCard>
        {({ path, of, together, commits }) => (
          <PlaceLink name={fileName(path)} path={path}>
            <span class="muted clip">
              in {together} of the last {commits} commits to {fileName(of)}
            </span>
          </PlaceLink>
        )}
      </PlaceList>
    </>
  );
}

export function OtherChanges({ change: { files, totalListedFiles }, pagesOf }: ChangeProps): VNode {
  const rest = pagesOf('files', (page) => page.change!.files);
  return (
    <PlaceList title="Other changes" rows={files} total={totalListedFiles} rest={rest} isCard>
      {({ path, status, note, hunk }) => (
        <div>
          <PlaceLink name={fileName(path)} path={path} href={hrefHere({ path, offset: undefined })}>
            <span class="muted clip">{note ?? status}</span>
          </PlaceLink>
          {hunk && <HunkDiff hunk={hunk} path={path} />}
        </div>
      )}
    </PlaceList>
  );
}

export function Consequences({ report, pagesOf }: ListsProps & { report: Report }): VNode {
  const { routes, tasks, tests, testCommands, totals, occurrences } = report;
  const rest = {
    mentions: pagesOf('mentions', (page) => page.occurrences!.lines),
    routes: pagesOf('routes', (page) => page.routes),
    tasks: pagesOf('tasks', (page) => page.tasks),
    tests: pagesOf('tests', (page) => page.tests),
  };
  return (
    <div class="column consequences">
      <PlaceList title="Routes that reach it" rows={routes} total={totals.routes} rest={rest.routes} isCard>
        {({ method, pattern, path, line, isCertain }) => (
          <PlaceLink name={`${method} ${pattern}`} path={path} line={line}>
            {!isCertain && <Badge tone="warn">possible</Badge>}
          </PlaceLink>
        )}
      </PlaceList>
      <PlaceList title="Tasks that reach it" rows={tasks} total={totals.tasks} rest={rest.tasks} isCard>
        {({ isCertain, ...task }) => (
          <PlaceLink {...task}>{!isCertain && <Badge tone="warn">possible</Badge>}</PlaceLink>
        )}
      </PlaceList>
      <PlaceList title="Tests, likeliest first" rows={tests} total={totals.tests} rest={rest.tests} isCard>
        {({ path, why }) => (
          <PlaceLink name={fileName(path)} path={path}>
            <span class="muted clip">{why}</span>
          </PlaceLink>
        )}
      </PlaceList>
      {testCommands.map((command) => (
        <div key={command} class="spread">
          <code class="command">{command}</code>
          <CopyButton label="Copy" text={() => command} />
        </div>
      ))}
      {occurrences && (
        <PlaceList
          title="Other mentions"
          rows={occurrences.lines}
          total={occurrences.totalLines}
          rest={rest.mentions}
          isCard
        >
          {({ path, line, text, kind }) => (
            <PlaceLink name={text} path={path} line={line}>
              <span class="kind">{kind}</span>
            </PlaceLink>
          )}
        </PlaceList>
      )}
    </div>
  );
}
