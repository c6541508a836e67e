import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ClusterView } from '../../http/cluster-view.js';
import type { SourceStatus } from '../../http/status-routes.js';
import { isInCluster, useCluster, WHOLE_CLUSTER } from '../api/cluster.js';
import { useLoad } from '../api/use-load.js';
import { hrefHere, type Params } from '../route.js';
import { formatCount } from '../ui/format.js';
import { PlaceList } from '../ui/place-list.js';
import { Await } from '../ui/states.js';
import type { ViewProps } from '../view.js';
import { ClusterBadge, ClusterCard } from './cluster-card.js';
import { IndexBadge, SourceCard } from './source-card.js';
import { FilterInput, holdsWords } from '../ui/query-input.js';
import { loadSources, NoSource, usePickedSource } from '../ui/source-picker.js';
import { Upstreams } from './upstreams.js';

const POLL_MS = 1000;
const CLUSTER_POLL_MS = 10_000;
const FIRST_SOURCES = 100;
const FEW_SOURCES = 8;

interface ListProps {
  sources: SourceStatus[];
  picked?: SourceStatus;
  params: Params;
  cluster?: ClusterView;
}

function SourceList({ sources, picked, params, cluster }: ListProps): VNode {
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
      {cluster && (
        <a class="item" href={hrefHere({ source: WHOLE_CLUSTER })} aria-current={isInCluster(params.source)}>
          <span class="clip">Cluster</span>
          <ClusterBadge {...cluster} />
        </a>
      )}
      {matching.length === 0 && params.filter && <p class="muted">None matches.</p>}
    </nav>
  );
}

export function SourcesView({ params, status }: ViewProps): VNode {
  const watched = useRef(params.source);
  watched.current = params.source;
  const loaded = useLoad((signal) => loadSources(signal, watched.current), [], POLL_MS);
  const picked = usePickedSource(loaded.value?.sources, params);
  const asked = useCluster(CLUSTER_POLL_MS);
  const cluster = asked.value?.state === 'none' ? undefined : asked.value;
  const showsCluster = isInCluster(params.source) || (!params.source && !picked && !!cluster);
  return (
    <Await loaded={loaded} doing="Listing the sources">
      {({ sources }) => (
        <div class="with-side">
          {(sources.length > 0 || cluster) && (
            <SourceList sources={sources} picked={picked} params={params} cluster={cluster} />
          )}
          <div class="pane">
            <div class="column">
              {showsCluster && (
                <Await loaded={asked} doing="Asking the cluster">
                  {(view) => <ClusterCard cluster={view} params={params} />}
                </Await>
              )}
              {!showsCluster &&
                (picked ? <SourceCard key={picked.path} source={picked} /> : <NoSource params={params} />)}
              <Upstreams status={status} />
            </div>
          </div>
        </div>
      )}
    </Await>
  );
}
