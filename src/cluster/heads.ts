// A repository's head tells which file documents make up its commit. Those documents never change, and each carries the
// number of the push that wrote it. So one write to the head switches every reader from one commit to the next.
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '../platform/errors.js';
import type { Cluster } from './client.js';
import { hasIndices } from './layout.js';

const MAX_CONFLICTS = 50;
const MAX_BACKOFF_MS = 100;

export interface Head {
  name: string;
  /** What its files are stored under. A repository that is removed and pushed again gets a new one. */
  id: string;
  /** The highest number that a push has taken. */
  lastPush: number;
  /** The pushes that are running, or were killed or overtaken. What they wrote is no part of any commit. */
  unfinished: number[];
  /** Files that later commits replaced. They stay a while, for readers that began before. */
  retired: { at: number; files: string[] }[];
  /** Absent until the first push ends, and while the repository is being removed. */
  current?: Commit;
  isRemoved?: true;
}

export interface Commit {
  sha: string;
  push: number;
  /** Of its paths and texts. Another folder of one commit, or other masking, gives another. */
  digest: string;
  pushedAt: string;
  /** Stands for the code that masked and parsed it. */
  pushedWith: string;
  /** Its text files, and their size. */
  files: number;
  bytes: number;
  /** Those that ranked search reads, and how many words they have. */
  rankedFiles: number;
  rankedLength: number;
  /** Text files that are over the limit, and so cannot be searched. */
  tooLarge: number;
}

/** A repository that can be read. */
export type Repository = Head & { current: Commit };

export const isReadable = (head: Head): head is Repository => head.current !== undefined;

/** By name. */
export async function allHeads(cluster: Cluster): Promise<Head[]> {
  const heads: Head[] = [];
  if (!(await hasIndices(cluster))) return heads;
  for await (const hits of cluster.scan('repositories', {}, 'name'))
    for (const hit of hits) heads.push(hit._source as Head);
  return heads;
}

/** Those of the names that exist. */
export async function headsNamed(cluster: Cluster, names: string[]): Promise<Head[]> {
  if (!(await hasIndices(cluster))) return [];
  return (await cluster.get<Head>('repositories', names)).flatMap(({ found, _source }) => (found ? _source : []));
}

/**
 * Replaces a head with what `change` makes of it: `null` deletes it, and `undefined` leaves it. If another writer comes
 * between, `change` is asked again. Returns the head as it then stands.
 */
export async function changeHead(
  cluster: Cluster,
  name: string,
  change: (head: Head | undefined) => Head | null | undefined,
): Promise<Head | undefined> {
  for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
    const stored = (await cluster.get<Head>('repositories', [name], {}, true))[0]!;
    const before = stored.found ? stored._source : undefined;
    const after = change(before);
    if (after === undefined) return before;
    const condition: Record<string, string | number> = before
      ? { if_seq_no: stored._seq_no, if_primary_term: stored._primary_term }
      : { op_type: 'create' };
    const { status } = await cluster.send({
      method: after ? 'PUT' : 'DELETE',
      path: `/${cluster.index('repositories')}/_doc/${encodeURIComponent(name)}`,
      querystring: { ...condition, refresh: true },
      body: after ?? undefined,
      accepts: [409],
      isWrite: true,
    });
    if (status !== 409) return after ?? undefined;
    await sleep(Math.random() * MAX_BACKOFF_MS);
  }
  throw new ToolError('unavailable', `Too many pushes are changing cluster:${name} at once. Try again.`);
}
