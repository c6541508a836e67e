import type { VNode } from 'preact';
import type { TrailChanges, TrailRow } from '../../http/trail-routes.js';
import { request } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { amend } from '../route.js';
import { formatCompact, formatCount, formatDuration } from '../ui/format.js';
import { Figures } from '../ui/parts.js';
import { FilterInput, holdsWords } from '../ui/query-input.js';
import { Await, Empty } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { CallDetail } from './call-detail.js';
import { addressOf, CallGroups, CallRow, type CallsProps, hasFailure, outcomeOf, sumOf } from './call-groups.js';
import { FirstSteps, OwnerNote } from './first-steps.js';

const POLL_MS = 1000;

const orders: { name: string; title: string; rankOf?(call: TrailRow): number }[] = [
  { name: '', title: 'By goal' },
  { name: 'failed', title: 'Failed first', rankOf: (call) => Number(hasFailure(call)) },
  { name: 'tokens', title: 'Costliest', rankOf: ({ tokens = 0 }) => tokens },
  { name: 'time', title: 'Slowest', rankOf: ({ ms = 0 }) => ms },
];

/** Returns `known` itself if nothing has changed, so that nothing is drawn again. */
async function followTrail(signal: AbortSignal, known?: TrailChanges): Promise<TrailChanges> {
  const changes = await request<TrailChanges>(`/trail?after=${known?.version ?? 0}`, { signal });
  if (known && changes.calls.length === 0 && changes.firstId === known.firstId) return known;
  const calls = new Map([...(known?.calls ?? []), ...changes.calls].map((call) => [call.id, call]));
  return { ...changes, calls: [...calls.values()].filter(({ id }) => id >= changes.firstId) };
}

function wordsOf(call: TrailRow): string {
  const { caller, folder, tool, subject, research } = call;
  return [caller, folder, tool, subject, outcomeOf(call)[1], ...Object.values(research)].join('\n');
}

function Trail({ calls, ...view }: CallsProps): VNode {
  const { params, status } = view;
  const matching = calls.filter((call) => holdsWords(wordsOf(call), params.filter));
  const order = orders.find(({ name }) => name === params.order) ?? orders[0]!;
  const { rankOf } = order;
  return (
    <>
      <div class="spread wrap">
        <Figures
          figures={{
            Calls: formatCount(matching.length),
            Tokens: formatCompact(sumOf(matching, 'tokens')),
            Time: formatDuration(sumOf(matching, 'ms')),
            Failed: formatCount(matching.filter(hasFailure).length),
          }}
        />
        <div class="actions">
          <div class="segments" role="radiogroup" aria-label="Order">
            {orders.map(({ name, title }) => (
              <label key={name}>
                <input
                  type="radio"
                  name="order"
                  checked={name === order.name}
                  onChange={() => amend({ order: name })}
                />
                {title}
              </label>
            ))}
          </div>
          <FilterInput params={params} name="filter" label="Filter the calls" placeholder="Filter the calls" />
        </div>
      </div>
      {!status.isOwner && <OwnerNote />}
      {matching.length === 0 && <Empty title="No call matches" />}
      {rankOf ? (
        <section class="card flush sorted" aria-label={order.title}>
          {matching
            .toSorted((a, b) => rankOf(b) - rankOf(a) || b.id - a.id)
            .map((call) => (
              <CallRow key={call.id} {...view} call={call} />
            ))}
        </section>
      ) : (
        <CallGroups {...view} calls={matching} />
      )}
    </>
  );
}

export function TrailView(view: ViewProps): VNode {
  const { params, status } = view;
  const loaded = useLoad(followTrail, [], POLL_MS);
  const picked = loaded.value?.calls.find((call) => addressOf(call, status) === params.call);
  return (
    <div class="split">
      <div class="pane">
        <div class="column">
          {params.call && loaded.value && !picked && (
            <p class="notice warn" role="status">
              That call is not in the trail. It was made before the server last started, has made room for later ones,
              or is shown to the owner alone.
            </p>
          )}
          <Await loaded={loaded} doing="Reading the trail">
            {({ calls }) => (calls.length > 0 ? <Trail {...view} calls={calls} /> : <FirstSteps {...view} />)}
          </Await>
        </div>
      </div>
      {picked && <CallDetail call={picked} />}
    </div>
  );
}
