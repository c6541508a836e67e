import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TrailChanges, TrailRow } from '../../http/trail-routes.js';
import { request } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { formatCompact, formatCount, formatDuration } from '../ui/format.js';
import { Figures } from '../ui/parts.js';
import { Await, Empty } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { CallDetail } from './call-detail.js';
import { CallGroups, outcomeOf, sumOf } from './call-groups.js';

const POLL_MS = 1000;

/** Returns `known` itself if nothing has changed, so that nothing is drawn again. */
async function followTrail(signal: AbortSignal, known?: TrailChanges): Promise<TrailChanges> {
  const changes = await request<TrailChanges>(`/trail?after=${known?.version ?? 0}`, { signal });
  if (known && changes.calls.length === 0 && changes.firstId === known.firstId) return known;
  const calls = new Map([...(known?.calls ?? []), ...changes.calls].map((call) => [call.id, call]));
  return { ...changes, calls: [...calls.values()].filter(({ id }) => id >= changes.firstId) };
}

function wordsOf(call: TrailRow): string {
  const { caller, folder, tool, subject, research } = call;
  return [caller, folder, tool, subject, outcomeOf(call)[1], ...Object.values(research)].join('\n').toLowerCase();
}

function OwnerNote(): VNode {
  return (
    <p class="muted">
      Calls over MCP and from the CLI are shown to the owner alone. To see them, run <code>code-research open</code>.
    </p>
  );
}

function Trail({ calls, params, status }: ViewProps & { calls: TrailRow[] }): VNode {
  const [filter, setFilter] = useState('');
  const matching = calls.filter((call) => wordsOf(call).includes(filter.toLowerCase()));
  return (
    <>
      <div class="spread wrap">
        <Figures
          figures={{
            Calls: formatCount(matching.length),
            Tokens: formatCompact(sumOf(matching, 'tokens')),
            Time: formatDuration(sumOf(matching, 'ms')),
            Failed: formatCount(matching.filter((call) => call.status === 'error').length),
          }}
        />
        <input
          type="search"
          aria-label="Filter the calls"
          placeholder="Filter the calls"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </div>
      {!status.isOwner && <OwnerNote />}
      {matching.length === 0 && <Empty title="No call matches" />}
      <CallGroups calls={matching} params={params} />
    </>
  );
}

export function TrailView({ params, status }: ViewProps): VNode {
  const loaded = useLoad(followTrail, [], POLL_MS);
  const picked = loaded.value?.calls.find(({ id }) => String(id) === params.call);
  return (
    <div class="split">
      <div class="pane">
        <div class="column">
          <Await loaded={loaded} doing="Reading the trail">
            {({ calls }) =>
              calls.length > 0 ? (
                <Trail calls={calls} params={params} status={status} />
              ) : (
                <Empty title="No calls yet">
                  <p>Each call that an agent makes appears here as it happens, with what it cost and what came back.</p>
                  {!status.isOwner && <OwnerNote />}
                </Empty>
              )
            }
          </Await>
        </div>
      </div>
      {picked && <CallDetail call={picked} params={params} />}
    </div>
  );
}
