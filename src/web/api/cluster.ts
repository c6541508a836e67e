import type { ClusterView } from '../../http/cluster-view.js';
import { request, type Source } from './client.js';
import { type Loaded, useLoad } from './use-load.js';

/** The source that stands for all of the cluster's repositories. */
export const WHOLE_CLUSTER = 'cluster:*';

export const isInCluster = (source = ''): boolean => source.startsWith('cluster:');

/** Only searches take such a source. */
export const isMany = ({ path }: Source): boolean => isInCluster(path) && path.includes('*');

/** It needs no listing, so a cluster that is slow or down holds up no view. */
export const clusterSource = (path: string): Source => ({ name: path, path, isProject: false });

export const useCluster = (pollMs?: number): Loaded<ClusterView> =>
  useLoad((signal) => request<ClusterView>('/status/cluster', { signal }), [], pollMs);

/** In an answer about several repositories, a place's path says which one it is in. */
export const pathIn = ({ dataSource, path }: { dataSource?: string; path: string }): string =>
  dataSource ? `${dataSource}::${path}` : path;
