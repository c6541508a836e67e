import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { SourceStatus } from '../../http/status-routes.js';
import { href } from '../route.js';
import { formatCount } from '../ui/format.js';
import { Await } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { IndexBadge, SourceCard } from './source-card.js';
import { NoSources, useSources } from '../ui/source-picker.js';
import { Upstreams } from './upstreams.js';

const POLL_MS = 1000;
const MAX_LISTED = 100;
const FEW_SOURCES = 8;

function SourceList({ sources, picked }: { sources: SourceStatus[]; picked?: SourceStatus }): VNode {
  const [filter, setFilter] = useState('');
  const matching = sources.filter(({ name, workspaces }) =>
    [name, ...workspaces].some((text) => text.toLowerCase().includes(filter.toLowerCase())),
  );
  return (
    <nav class="pane side" aria-label="Sources">
      <h2 class="label">Sources ({formatCount(sources.length)})</h2>
      {sources.length > FEW_SOURCES && (
        <input
          type="search"
          aria-label="Filter the sources"
          placeholder="Filter by name or workspace"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      )}
      {matching.slice(0, MAX_LISTED).map((source) => (
        <a
          key={source.path}
          class="item"
          href={href('sources', { source: source.path })}
          aria-current={source === picked}
        >
          <span class="clip">{source.name}</span>
          <IndexBadge index={source.index} />
        </a>
      ))}
      {matching.length === 0 && <p class="muted">None matches.</p>}
      {matching.length > MAX_LISTED && (
        <p class="muted">{formatCount(matching.length - MAX_LISTED)} more: filter to find one.</p>
      )}
    </nav>
  );
}

export function SourcesView({ params, status }: ViewProps): VNode {
  return (
    <Await loaded={useSources(POLL_MS)} doing="Listing the sources">
      {({ sources }) => {
        const picked = sources.find(({ path }) => path === params.source) ?? sources[0];
        return (
          <div class="with-side">
            {picked && <SourceList sources={sources} picked={picked} />}
            <div class="pane">
              <div class="column">
                {picked ? <SourceCard key={picked.path} source={picked} /> : <NoSources />}
                <Upstreams status={status} />
              </div>
            </div>
          </div>
        );
      }}
    </Await>
  );
}
