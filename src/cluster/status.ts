import { sumOf } from '../platform/collections.js';
import type { Cluster } from './client.js';
import { allHeads, isReadable } from './heads.js';
import { hasIndices, MAPPING_VERSION } from './layout.js';

export interface ClusterStatus {
  nodes: number;
  /** Of our indices. Yellow lacks a replica; red lacks data, and searches then fail. */
  health: 'green' | 'yellow' | 'red';
  unassignedShards: number;
  mappingVersion: number;
  /** The rest is unknown while the health is red. */
  repositories?: number;
  files?: number;
  sourceBytes?: number;
  /** Without replicas. */
  storedBytes?: number;
}

interface Health {
  status: ClusterStatus['health'];
  number_of_data_nodes: number;
  unassigned_shards: number;
}

export async function statusOf(cluster: Cluster): Promise<ClusterStatus> {
  const indices = (await hasIndices(cluster))
    ? `/${(['repositories', 'files', 'contents'] as const).map((name) => cluster.index(name)).join()}`
    : '';
  const { body } = await cluster.send<Health>({
    method: 'GET',
    path: `/_cluster/health${indices}`,
    querystring: { local: true },
  });
  const known = {
    nodes: body.number_of_data_nodes,
    health: body.status,
    unassignedShards: body.unassigned_shards,
    mappingVersion: MAPPING_VERSION,
  };
  if (body.status === 'red') return known;
  const commits = (await allHeads(cluster)).filter(isReadable).map(({ current }) => current);
  type Stats = { _all: { primaries: { store?: { size_in_bytes: number } } } };
  const stats = indices ? await cluster.send<Stats>({ method: 'GET', path: `${indices}/_stats/store` }) : undefined;
  return {
    ...known,
    repositories: commits.length,
    files: sumOf(commits, ({ files }) => files),
    sourceBytes: sumOf(commits, ({ bytes }) => bytes),
    storedBytes: stats?.body._all.primaries.store?.size_in_bytes ?? 0,
  };
}
