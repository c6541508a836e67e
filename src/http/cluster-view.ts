// The cluster as the page shows it. Unlike the rest of the status, this asks over the network.
import { CLUSTER_PREFIX } from '../cluster/names.js';
import { clusterSettings, hasCluster } from '../cluster/settings.js';
import type { ClusterStatus } from '../cluster/status.js';
import { maskSecrets } from '../files/secrets.js';
import { ToolError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';

export interface ClusterRepository {
  /** As a call names it. */
  source: string;
  sha: string;
  pushedAt: string;
  files: number;
}

export interface ClusterView {
  /** `none` if no cluster is set up, and `failed` if it cannot be asked. */
  state: 'none' | 'failed' | ClusterStatus['health'];
  error?: string;
  /** Its addresses, without credentials. */
  addresses?: string[];
  status?: ClusterStatus;
  repositories: ClusterRepository[];
}

export async function clusterViewOf(services: Services, signal: AbortSignal): Promise<ClusterView> {
  try {
    if (!hasCluster(services)) return { state: 'none', repositories: [] };
    const [{ Cluster }, { statusOf }, { allHeads, isReadable }] = await Promise.all([
      import('../cluster/client.js'),
      import('../cluster/status.js'),
      import('../cluster/heads.js'),
    ]);
    const cluster = new Cluster({ services, signal });
    const status = await statusOf(cluster);
    const heads = status.health === 'red' ? [] : (await allHeads(cluster)).filter(isReadable);
    const repositories = heads.map(({ name, current: { sha, pushedAt, files } }) => ({
      source: CLUSTER_PREFIX + name,
      ...{ sha, pushedAt, files },
    }));
    return { state: status.health, addresses: clusterSettings(services).nodes, status, repositories };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { state: 'failed', error: maskSecrets(error.message), repositories: [] };
  }
}
