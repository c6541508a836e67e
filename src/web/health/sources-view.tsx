import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { SourceStatus } from '../../http/status-routes.js';
import { useLoad } from '../api/use-load.js';
import { hrefHere, type Params } from '../route.js';
import { formatCount } from '../ui/format.js';
import { PlaceList } from '../ui/place-list.js';
import { Await } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { IndexBadge, SourceCard } from './source-card.js';
import { FilterInput, holdsWords } from '../ui/query-input.js';
import { loadSources, NoSource, usePickedSource } from '../ui/source-picker.js';
import { Upstreams } from './upstreams.js';

const POLL_MS = 1000;
const FIRST_SOURCES = 100;
const FEW_SOURCES = 8;

interface ListProps {
  sources: SourceStatus[];
  picked?: SourceStatus;
  params: Params;
}

function SourceList({ sources, picked, params }: ListProps): VNode {
  const matching = sources.filter(({ name, workspaces }) =>
    holdsWords([name, ...workspaces].join('\n'), params.filter),
  );
  return (
    <nav class="pane side" aria-label="Sources">
      <h2 class="label">Sources ({formatCount(sources.length)})</h2>
      {(sources.length > FEW_SOURCES || params.filter) && (
        <FilterInput
          params={params}
          name="filter"
          label="Filter the sources"
          placeholder="Filter by name or workspace"
        />
      )}
      <PlaceList title="Matching sources" rows={matching} firstRows={FIRST_SOURCES} isUntitled>
        {(source) => (
          <a key={source.path} class="item" href={hrefHere({ source: source.path })} aria-current={source === picked}>
            <span class="clip">{source.name}</span>
            <IndexBadge index={source.index} />
          </a>
        )}
      </PlaceList>
      {matching.length === 0 && <p class="muted">None matches.</p>}
    </nav>
  );
}

export function SourcesView({ params, status }: ViewProps): VNode {
  const watched = useRef(params.source);
  watched.current = params.source;
  const loaded = useLoad((signal) => loadSources(signal, watched.current), [], POLL_MS);
  const picked = usePickedSource(loaded.value?.sources, params);
  return (
    <Await loaded={loaded} doing="Listing the sources">
      {({ sources }) => (
        <div class="with-side">
          {sources.length > 0 && <SourceList sources={sources} picked={picked} params={params} />}
          <div class="pane">
            <div class="column">
              {picked ? <SourceCard key={picked.path} source={picked} /> : <NoSource params={params} />}
              <Upstreams status={status} />
            </div>
          </div>
        </div>
      )}
    </Await>
  );
}
