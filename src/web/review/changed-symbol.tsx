import type { VNode } from 'preact';
import type { Hunk } from '../../features/versions/hunks.js';
import type { Report, ReportedCaller, ReportedSymbol } from '../../tools/impact/report.js';
import type { Source } from '../api/client.js';
import { Diff } from '../code/diff.js';
import { PlaceLink, readerHref } from '../reader/places.js';
import { href, hrefHere, useRoute } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Badge, type Tone } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';
import type { SourceProps } from '../view.js';

const CHANGES: Record<NonNullable<ReportedSymbol['change']>, [Tone, string]> = {
  removed: ['bad', 'removed'],
  signature: ['warn', 'new signature'],
  moved: ['warn', 'moved'],
  body: ['plain', 'changed'],
  added: ['good', 'added'],
};

/** A review of its file alone has more room for a hunk. Where that is too little, the file itself is left. */
export function HunkDiff({
  hunk: { lines, changed },
  path,
  line = 1,
}: {
  hunk: Hunk;
  path: string;
  line?: number;
}): VNode {
  const restHref = useRoute().params.path === path ? readerHref({ path, line }) : hrefHere({ path, offset: undefined });
  const hidden = changed - lines.filter((each) => /^[+-]./.test(each)).length;
  return <Diff lines={lines} hidden={hidden} restHref={restHref} />;
}

function Caller({ caller }: { caller: ReportedCaller }): VNode {
  const { symbol, path, line, text, why, isDangling, isTouched } = caller;
  return (
    <PlaceLink name={symbol || fileName(path)} path={path} line={line}>
      {isDangling && <Badge tone="bad">still uses it</Badge>}
      {isTouched && <Badge tone="plain">changed too</Badge>}
      {why && <Badge tone="warn">possible</Badge>}
      <code class="muted clip">{text}</code>
    </PlaceLink>
  );
}

function usesOf({ totals, isLinked, spelledIn }: ReportedSymbol): string {
  if (!isLinked)
    return `The call graph cannot follow it. Its name is in ${counted(spelledIn?.total ?? 0, 'other file')}.`;
  const { calls, possible, overrides, dangling, untouched } = totals;
  return [
    dangling > 0 ? `${counted(dangling, 'use')} left behind` : counted(calls, 'use'),
    untouched && `${untouched} not updated`,
    possible && `${possible} possible`,
    overrides && counted(overrides, 'override'),
  ]
    .filter(Boolean)
    .join(', ');
}

/** From a change to the symbol's own report, and from there to its callers. What the graph lacks is found as text. */
function allUsesHref({ name, path, exists, isLinked }: ReportedSymbol, { change }: Report, source: Source): string {
  if (exists && isLinked) return href(change ? 'review' : 'map', { source: source.path, symbol: name, path });
  return href('ask', { source: source.path, mode: 'text', case: 'exact', q: name.split('.').at(-1) });
}

/** One symbol of a report: its changed lines, and what depends on it. */
export function ChangedSymbol({ report, position, source }: SourceProps & { report: Report; position: number }): VNode {
  const symbol = report.symbols[position]!;
  const { name, path, line, change, hunk, exists, otherName, previousPath, isCut, spelledIn } = symbol;
  const [tone, label] = change ? CHANGES[change] : [];
  const badge = tone && <Badge tone={tone}>{otherName ? `${label}, see ${otherName}` : label}</Badge>;
  const uses = [
    ...report.callers.filter(({ of }) => of === position).map((caller) => <Caller caller={caller} />),
    ...report.overrides
      .filter(({ of }) => of === position)
      .map((override) => (
        <PlaceLink {...override}>
          <span class="kind">override</span>
        </PlaceLink>
      )),
    ...(spelledIn?.files ?? []).map((file) => <PlaceLink name={fileName(file)} path={file} />),
  ];
  return (
    <article class="card flush" aria-label={name}>
      {exists ? (
        <PlaceLink name={name} path={path} line={line}>
          {badge}
          {previousPath && <span class="muted clip">from {previousPath}</span>}
        </PlaceLink>
      ) : (
        <div class="item place">
          <span class="name clip">{name}</span>
          {badge}
          <span class="anchor">
            <bdi>{path}</bdi>
          </span>
        </div>
      )}
      {hunk && <HunkDiff hunk={hunk} path={path} line={line} />}
      <p class="card-note muted">
        {usesOf(symbol)}
        {(isCut || (spelledIn && spelledIn.total > spelledIn.files.length)) && (
          <>
            ; not all are listed. <a href={allUsesHref(symbol, report, source)}>See all</a>
          </>
        )}
      </p>
      <div class="uses">
        <PlaceList title={`Uses of ${name}`} name={`rows.${position}`} rows={uses} isUntitled>
          {(use) => use}
        </PlaceList>
      </div>
    </article>
  );
}
