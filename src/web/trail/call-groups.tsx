import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TrailRow } from '../../http/trail-routes.js';
import { PAGE_CALLER } from '../api/client.js';
import { href, type Params } from '../route.js';
import { counted, fileName, formatClock, formatCompact, formatCount, formatDuration } from '../ui/format.js';
import { Badge, type Tone } from '../ui/parts.js';

const SHOWN_PER_GOAL = 12;

interface GroupProps {
  calls: TrailRow[];
  params: Params;
}

const outcomes: Record<TrailRow['status'], [Tone, string]> = {
  running: ['busy', 'running'],
  hasResults: ['good', 'found'],
  empty: ['plain', 'none'],
  error: ['bad', 'failed'],
};

export const sumOf = (calls: TrailRow[], field: 'ms' | 'tokens'): number =>
  calls.reduce((sum, call) => sum + (call[field] ?? 0), 0);

export function outcomeOf({ status, errorKind }: TrailRow): [Tone, string] {
  return errorKind === 'not_ready' ? ['warn', 'not ready'] : outcomes[status];
}

export function Outcome(call: TrailRow): VNode {
  const [tone, text] = outcomeOf(call);
  return <Badge tone={tone}>{text}</Badge>;
}

function CallRow({ call, params }: { call: TrailRow; params: Params }): VNode {
  const { id, startedAt, tool, subject, research, ms, tokens } = call;
  return (
    <a
      class="call"
      href={href('trail', { source: params.source, call: String(id) })}
      aria-current={params.call === String(id)}
    >
      <time class="muted figure">{formatClock(startedAt)}</time>
      <span class="what">
        {research.researchGoal && <span class="goal">{research.researchGoal}</span>}
        <span class="clip">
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

/** One goal's calls, in the order in which they were made. */
function Goal({ goal, calls, params }: GroupProps & { goal?: string }): VNode {
  const [showsAll, setShowsAll] = useState(false);
  const hidden = showsAll ? 0 : Math.max(0, calls.length - SHOWN_PER_GOAL);
  return (
    <details class="card flush story" open>
      <summary>
        <h3 class={goal ? undefined : 'muted'}>{goal || 'No goal given'}</h3>
        <span class="muted figure">
          {counted(calls.length, 'call')} · {formatDuration(sumOf(calls, 'ms'))} ·{' '}
          {formatCompact(sumOf(calls, 'tokens'))} tokens
        </span>
      </summary>
      {hidden > 0 && (
        <button class="quiet" onClick={() => setShowsAll(true)}>
          Show {counted(hidden, 'earlier call')}
        </button>
      )}
      {calls.slice(hidden).map((call) => (
        <CallRow key={call.id} call={call} params={params} />
      ))}
    </details>
  );
}

/** The group that began last comes first, so that a new call does not shuffle what is being read. */
function groupsOf(calls: TrailRow[], keyOf: (call: TrailRow) => string): [string, TrailRow[]][] {
  return [...Map.groupBy(calls, keyOf)].reverse();
}

export function CallGroups({ calls, params }: GroupProps): VNode {
  // What was asked on this page goes below what the agents did.
  const isOwn = ({ caller }: TrailRow): number => Number(caller.endsWith(PAGE_CALLER['x-code-research-client']));
  const ordered = calls.toSorted((a, b) => isOwn(b) - isOwn(a));
  return (
    <>
      {groupsOf(ordered, ({ caller, folder }) => `${caller}\n${folder}`).map(([key, callers]) => {
        const { caller, folder } = callers[0]!;
        return (
          <section key={key} class="stack tight" aria-label={caller}>
            <h2 class="caller" title={folder}>
              {caller} {folder && <span class="muted">in {fileName(folder)}</span>}
            </h2>
            {groupsOf(callers, ({ research }) => research.mainResearchGoal ?? '').map(([goal, group]) => (
              <Goal key={goal} goal={goal} calls={group} params={params} />
            ))}
          </section>
        );
      })}
    </>
  );
}
