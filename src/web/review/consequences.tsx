// The lists of a report that are about the change as a whole.
import type { VNode } from 'preact';
import type { Report } from '../../tools/impact/report.js';
import { PlaceLink } from '../reader/places.js';
import { fileName } from '../ui/format.js';
import { Badge, CopyButton } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';

/** What the change may have broken or forgotten. */
export function Warnings({ change }: Required<Pick<Report, 'change'>>): VNode {
  return (
    <>
      <PlaceList title="Broken imports" total={change.totalBrokenImports} isCard>
        {change.brokenImports.map(({ path, line, imported }) => (
          <PlaceLink key={`${path}:${line}`} name={fileName(path)} path={path} line={line}>
            <span class="muted clip">imports {imported}, which is gone</span>
          </PlaceLink>
        ))}
      </PlaceList>
      <PlaceList title="Usually changed as well" isCard>
        {change.companions.map(({ path, of, together, commits }) => (
          <PlaceLink key={path} name={fileName(path)} path={path}>
            <span class="muted clip">
              in {together} of the last {commits} commits to {fileName(of)}
            </span>
          </PlaceLink>
        ))}
      </PlaceList>
    </>
  );
}

export function Consequences({
  report: { routes, tasks, tests, testCommands, totals, occurrences },
}: {
  report: Report;
}): VNode {
  return (
    <>
      <PlaceList title="Other mentions" isCard>
        {(occurrences?.lines ?? []).map(({ path, line, column, text, kind }) => (
          <PlaceLink key={`${path}:${line}:${column}`} name={text} path={path} line={line}>
            <span class="kind">{kind}</span>
          </PlaceLink>
        ))}
      </PlaceList>
      <PlaceList title="Routes that reach it" total={totals.routes} isCard>
        {routes.map(({ method, pattern, path, line, isCertain }, position) => (
          <PlaceLink key={position} name={`${method} ${pattern}`} path={path} line={line}>
            {!isCertain && <Badge tone="warn">possible</Badge>}
          </PlaceLink>
        ))}
      </PlaceList>
      <PlaceList title="Tasks that reach it" total={totals.tasks} isCard>
        {tasks.map(({ isCertain, ...task }, position) => (
          <PlaceLink key={position} {...task}>
            {!isCertain && <Badge tone="warn">possible</Badge>}
          </PlaceLink>
        ))}
      </PlaceList>
      <PlaceList title="Tests to run" total={totals.tests} isCard>
        {tests.map(({ path, why }) => (
          <PlaceLink key={path} name={fileName(path)} path={path}>
            <span class="muted clip">{why}</span>
          </PlaceLink>
        ))}
      </PlaceList>
      {testCommands.map((command) => (
        <div key={command} class="spread">
          <code class="command">{command}</code>
          <CopyButton label="Copy" text={() => command} />
        </div>
      ))}
    </>
  );
}
