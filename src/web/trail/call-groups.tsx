import type { VNode } from 'preact';
import type { TrailRow } from '../../http/trail-routes.js';
import { PAGE_CALLER } from '../api/client.js';
import { hrefHere } from '../route.js';
import { counted, formatClock, formatCompact, formatCount, formatDuration, tellingEnd } from '../ui/format.js';
import { Badge, type Tone } from '../ui/parts.js';
import type { ViewProps } from '../view.js';

const SHOWN_PER_GOAL = 12;

export interface CallsProps extends ViewProps {
  calls: TrailRow[];
}

/** Each run of the server counts its calls from 1, so an address names the run too. */
export const addressOf = ({ id }: TrailRow, { startedAt }: ViewProps['status']): string =>
  `${startedAt.toString(36)}-${id}`;

export const hasFailure = ({ status, failedQueries }: TrailRow): boolean => status === 'error' || !!failedQueries;

const outcomes: Record<TrailRow['status'], [Tone, string]> = {
  running: ['busy', 'running'],
  hasResults: ['good', 'found'],
  empty: ['plain', 'none'],
  error: ['bad', 'failed'],
};

export const sumOf = (calls: TrailRow[], field: 'ms' | 'tokens'): number =>
  calls.reduce((sum, call) => sum + (call[field] ?? 0), 0);

export function outcomeOf({ status, errorKind, failedQueries }: TrailRow): [Tone, string] {
  if (failedQueries) return ['warn', `${failedQueries} failed`];
  return errorKind === 'not_ready' ? ['warn', 'not ready'] : outcomes[status];
}

export function Outcome(call: TrailRow): VNode {
  const [tone, text] = outcomeOf(call);
  return <Badge tone={tone}>{text}</Badge>;
}

export function CallRow({ call, params, status }: ViewProps & { call: TrailRow }): VNode {
  const address = addressOf(call, status);
  const { startedAt, tool, subject, research, ms, tokens } = call;
  return (
    <a class="call" href={hrefHere({ call: address })} aria-current={params.call === address}>
      <time class="muted figure">{formatClock(startedAt)}</time>
      <span class="what">
        {research.researchGoal && <span class="goal">{research.researchGoal}</span>}
        <span class="subject">
          <span class="name">{tool}</span> <span class="mono muted">{subject}</span>
        </span>
        {research.reasoning && <span class="muted reasoning">{research.reasoning}</span>}
      </span>
      <Outcome {...call} />
      <span class="figure">{ms !== undefined && formatDuration(ms)}</span>
      <span class="figure">
        {tokens !== undefined && formatCount(tokens)} <span class="muted">{tokens !== undefined && 'tok'}</span>
      </span>
    </a>
  );
}

/** One goal's calls, in the order in which they were made. Those that failed, and the costliest, are never folded away. */
function Goal({ goal, calls, ...view }: CallsProps & { goal?: string }): VNode {
  const mostTokens = Math.max(...calls.map(({ tokens = 0 }) => tokens));
  const costliest = calls.findLast(({ tokens }) => tokens === mostTokens);
  const shown = calls.filter(
    (call, at) => view.params.all || at >= calls.length - SHOWN_PER_GOAL || hasFailure(call) || call === costliest,
  );
  return (
    <details class="card flush story" open>
      <summary>
        <h3 class={goal ? undefined : 'muted'} title={goal}>
          {goal || 'No goal given'}
        </h3>
        <span class="muted figure">
          {counted(calls.length, 'call')} · {formatDuration(sumOf(calls, 'ms'))} ·{' '}
          {formatCompact(sumOf(calls, 'tokens'))} tokens
        </span>
      </summary>
      {shown.length < calls.length && (
        <a class="button quiet" href={hrefHere({ all: 'calls' })}>
          Show {counted(calls.length - shown.length, 'earlier call')}
        </a>
      )}
      {shown.map((call) => (
        <CallRow key={call.id} {...view} call={call} />
      ))}
    </details>
  );
}

/** The group that began last comes first, so that a new call does not shuffle what is being read. */
function groupsOf(calls: TrailRow[], keyOf: (call: TrailRow) => string): [string, TrailRow[]][] {
  return [...Map.groupBy(calls, keyOf)].reverse();
}

export function CallGroups({ calls, ...view }: CallsProps): VNode {
  // What was asked on this page goes below what the agents did.
  const isOwn = ({ caller }: TrailRow): number => Number(caller.endsWith(PAGE_CALLER['x-code-research-client']));
  const ordered = calls.toSorted((a, b) => isOwn(b) - isOwn(a));
  const folders = [...new Set(calls.flatMap(({ folder }) => folder ?? []))];
  return (
    <>
      {groupsOf(ordered, ({ caller, folder }) => `${caller}\n${folder}`).map(([key, callers]) => {
        const { caller, folder } = callers[0]!;
        return (
          <section key={key} class="stack tight" aria-label={caller}>
            <h2 class="caller" title={folder}>
              {caller} {folder && <span class="muted">in {tellingEnd(folder, folders)}</span>}
            </h2>
            {groupsOf(callers, ({ research }) => research.mainResearchGoal ?? '').map(([goal, group]) => (
              <Goal key={goal} goal={goal} calls={group} {...view} />
            ))}
          </section>
        );
      })}
    </>
  );
}
