import type { VNode } from 'preact';
import type { Hunk } from '../../features/versions/hunks.js';
import type { Report, ReportedCaller, ReportedSymbol } from '../../tools/impact/report.js';
import { Diff } from '../code/diff.js';
import { PlaceLink } from '../reader/places.js';
import { href } from '../route.js';
import { counted, fileName } from '../ui/format.js';
import { Badge, type Tone } from '../ui/parts.js';
import type { SourceProps } from '../view.js';

const CHANGES: Record<NonNullable<ReportedSymbol['change']>, [Tone, string]> = {
  removed: ['bad', 'removed'],
  signature: ['warn', 'new signature'],
  moved: ['warn', 'moved'],
  body: ['plain', 'changed'],
  added: ['good', 'added'],
};

export function HunkDiff({ hunk: { lines, changed } }: { hunk: Hunk }): VNode {
  return <Diff lines={lines} hidden={changed - lines.filter((line) => /^[+-]./.test(line)).length} />;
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

/** One symbol of a report: its changed lines, and what depends on it. */
export function ChangedSymbol({ report, position, source }: SourceProps & { report: Report; position: number }): VNode {
  const symbol = report.symbols[position]!;
  const { name, path, line, change, hunk, exists, otherName, previousPath, isCut, spelledIn } = symbol;
  const [tone, label] = change ? CHANGES[change] : [];
  const badge = tone && <Badge tone={tone}>{otherName ? `${label}, see ${otherName}` : label}</Badge>;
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
      {hunk && <HunkDiff hunk={hunk} />}
      <p class="card-note muted">
        {usesOf(symbol)}
        {isCut && '; not all are listed. '}
        {isCut && exists && report.change && (
          <a href={href('review', { source: source.path, symbol: name, path })}>See more</a>
        )}
      </p>
      <div class="uses">
        {report.callers.map((caller, at) => caller.of === position && <Caller key={at} caller={caller} />)}
        {report.overrides.map(
          (override) =>
            override.of === position && (
              <PlaceLink key={override.identifier} {...override}>
                <span class="kind">override</span>
              </PlaceLink>
            ),
        )}
        {spelledIn?.files.map((file) => (
          <PlaceLink key={file} name={fileName(file)} path={file} />
        ))}
      </div>
    </article>
  );
}
