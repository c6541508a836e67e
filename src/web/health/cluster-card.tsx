import type { VNode } from 'preact';
import type { ClusterView } from '../../http/cluster-view.js';
import { WHOLE_CLUSTER } from '../api/cluster.js';
import { href, type Params } from '../route.js';
import { counted, formatBytes, formatCount } from '../ui/format.js';
import { Badge, Figures, type Tone } from '../ui/parts.js';
import { PlaceList } from '../ui/place-list.js';
import { FilterInput, holdsWords } from '../ui/query-input.js';
import { Failure } from '../ui/states.js';

const FIRST_REPOSITORIES = 50;

const STATES: Record<ClusterView['state'], [Tone, string, problem?: string]> = {
  none: ['plain', 'Not set up'],
  green: ['good', 'Healthy'],
  yellow: ['warn', 'No spare copy'],
  red: ['bad', 'Data lost', 'It has lost a shard, so searches of it fail until the node that held it is back.'],
  failed: ['bad', 'Unreachable'],
};

export function ClusterBadge({ state }: ClusterView): VNode {
  const [tone, text] = STATES[state];
  return <Badge tone={tone}>{text}</Badge>;
}

function Repositories({ cluster: { repositories }, params }: { cluster: ClusterView; params: Params }): VNode {
  if (repositories.length === 0) {
    return (
      <p class="muted">
        It is empty. To send a repository: <code>code-research cluster push --name &lt;name&gt;</code>
      </p>
    );
  }
  return (
    <>
      <FilterInput params={params} name="named" label="Filter the repositories" placeholder="Filter by name" />
      <PlaceList
        title="Repositories"
        rows={repositories.filter(({ source }) => holdsWords(source, params.named))}
        firstRows={FIRST_REPOSITORIES}
        note={<p class="muted">Each opens on the map. The first look fetches its commit into the cache.</p>}
      >
        {({ source, sha, pushedAt, files }) => (
          <a key={source} class="item wrap" href={href('map', { source })}>
            <span class="name clip">{source}</span>
            <span class="muted figure">
              {counted(files, 'file')} at {sha.slice(0, 8)}, pushed {pushedAt.slice(0, 10)}
            </span>
          </a>
        )}
      </PlaceList>
    </>
  );
}

export function ClusterCard({ cluster, params }: { cluster: ClusterView; params: Params }): VNode {
  const { state, addresses, status, error = STATES[state][2] } = cluster;
  const isUsable = status && !error;
  return (
    <section class="card stack" aria-label="Cluster">
      <header class="spread">
        <div>
          <h1>
            Cluster <ClusterBadge {...cluster} />
          </h1>
          <p class="muted mono">{addresses?.join(', ')}</p>
        </div>
        {isUsable && (
          <a class="button" href={href('ask', { source: WHOLE_CLUSTER })}>
            Ask all
          </a>
        )}
      </header>
      {state === 'none' && <p class="muted">Set CODE_RESEARCH_CLUSTER_URL, and restart the server.</p>}
      {error && <Failure message={`${error} Local sources still answer.`} />}
      {isUsable && (
        <>
          <Figures
            figures={{
              Repositories: formatCount(status.repositories ?? 0),
              Files: formatCount(status.files ?? 0),
              Source: formatBytes(status.sourceBytes ?? 0),
              Stored: formatBytes(status.storedBytes ?? 0),
              Nodes: formatCount(status.nodes),
            }}
          />
          <Repositories cluster={cluster} params={params} />
        </>
      )}
    </section>
  );
}
