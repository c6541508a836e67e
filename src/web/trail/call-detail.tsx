import type { VNode } from 'preact';
import type { TrailEntry, TrailRow } from '../../http/trail-routes.js';
import { request } from '../api/client.js';
import { useLoad } from '../api/use-load.js';
import { counted, formatClock, formatDuration } from '../ui/format.js';
import { Detail } from '../ui/parts.js';
import { Reply } from '../ui/reply.js';
import { Await } from '../ui/states.js';
import { Outcome } from './call-groups.js';

function Fields({ query }: { query: unknown }): VNode {
  const fields = Object.entries(typeof query === 'object' ? (query ?? {}) : query === undefined ? {} : { body: query });
  return (
    <section aria-label="Query">
      <h2 class="label">Query</h2>
      {fields.length === 0 && <p class="muted">No fields.</p>}
      <dl class="fields">
        {fields.map(([name, value]) => (
          <div key={name}>
            <dt class="mono muted">{name}</dt>
            <dd>{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function CallDetail({ call }: { call: TrailRow }): VNode {
  const { id, tool, caller, startedAt, ms, tokens, status } = call;
  const loaded = useLoad((signal) => request<TrailEntry>(`/trail/${id}`, { signal }), [id, status]);
  const heading = (
    <>
      <h1 class="name">
        {tool} <Outcome {...call} />
      </h1>
      <p class="muted">
        {caller} · {formatClock(startedAt)}
        {ms !== undefined && ` · ${formatDuration(ms)} · ${counted(tokens ?? 0, 'token')}`}
      </p>
    </>
  );
  return (
    <Detail label="Call" heading={heading} subject={String(id)} closed={{ call: undefined }}>
      <div class="scroller padded stack" tabIndex={0}>
        <Await loaded={loaded} doing="Reading the reply">
          {({ query, reply }) => (
            <>
              <Fields query={query} />
              {reply === undefined ? <p class="loading">Running…</p> : <Reply title="Exact reply" text={reply} />}
            </>
          )}
        </Await>
      </div>
    </Detail>
  );
}
