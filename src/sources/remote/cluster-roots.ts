import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Cluster } from '../../cluster/client.js';
import { textFileAt } from '../../cluster/file-records.js';
import type { Repository } from '../../cluster/heads.js';
import { CLUSTER_PREFIX, type ClusterTarget, clusterSource } from '../../cluster/names.js';
import { repositoryStarting, selectRepositories } from '../../cluster/find-repositories.js';
import { clusterSettings } from '../../cluster/settings.js';
import type { CallContext } from '../../platform/call-context.js';
import { messageOf, ToolError } from '../../platform/errors.js';
import { counted, joined } from '../../platform/wording.js';
import { excerptsOf } from './cluster-excerpts.js';
import { pullOf } from './cluster-pull.js';
import { isOutage, type RemoteRoot, remoteSources } from './remote-sources.js';

const MOST_WHOLE = { repositories: 16, files: 100_000 };

function keyOf({ name, current }: Repository, context: CallContext): string {
  const { nodes, prefix } = clusterSettings(context.services);
  return `${nodes.join()}/${prefix}/${current.digest}/${clusterSource(name, current.sha)}`;
}

/** The whole of a repository's commit, in the cache. */
export function openRepository(repository: Repository, context: CallContext): Promise<RemoteRoot> {
  return context.services.get(remoteSources).supplied(keyOf(repository, context), pullOf(repository, context), context);
}

/** Those that are ready in time. The others are named, and go on. */
export async function openRepositories(repositories: Repository[], context: CallContext): Promise<RemoteRoot[]> {
  const roots = repositories.map((each) =>
    openRepository(each, context).catch((error: unknown) => {
      if (!(error instanceof ToolError) || !['not_ready', 'too_large'].includes(error.kind)) throw error;
      (context.announce ?? context.warn)(`Left out: ${CLUSTER_PREFIX}${each.name}. ${error.message}`);
      return [];
    }),
  );
  return (await Promise.all(roots)).flat();
}

/** For a tool that reads each repository whole. */
export async function openAllFitting(pattern: string, context: CallContext): Promise<RemoteRoot[]> {
  const { repositories, fileCount } = await selectRepositories([pattern], context);
  if (repositories.length <= MOST_WHOLE.repositories && fileCount <= MOST_WHOLE.files)
    return openRepositories(repositories, context);
  const size = `${pattern} is ${counted(repositories.length, 'repository', 'repositories')} with ${fileCount} files`;
  const limit = `This tool fetches each whole, up to ${MOST_WHOLE.repositories} with ${MOST_WHOLE.files} files.`;
  throw new ToolError('too_large', `${size}. ${limit} Name fewer; a search tells which matter.`);
}

/** A commit that this caller has read lately. */
function readLately({ start, sha = '' }: ClusterTarget, { services, caller }: CallContext): RemoteRoot | undefined {
  const wanted = sha ? clusterSource(start.toLowerCase(), sha) : `${CLUSTER_PREFIX}${start.toLowerCase()}@`;
  return services
    .get(remoteSources)
    .usedBy(caller)
    .find(({ name, path }) => name.startsWith(wanted) && existsSync(path));
}

/** The root that holds a place in the cluster, and the path within it. */
export async function openInCluster(
  target: ClusterTarget,
  context: CallContext,
): Promise<{ root: RemoteRoot; path: string }> {
  const announce = context.announce ?? context.warn;
  const lately = readLately(target, context);
  const repository = await repositoryStarting(target.start, context).catch((error: unknown) => {
    if (!lately || !isOutage(error)) throw error;
    announce(`Used ${lately.name} from the cache, and could not check for a newer commit. ${messageOf(error)}`);
  });
  if (!repository) return { root: lately!, path: target.path };

  const { name, current } = repository;
  const [source, path] = [
    clusterSource(name, current.sha),
    joined('/', target.start.slice(name.length + 1), target.path),
  ];
  const isReplaced = target.sha !== undefined && !current.sha.startsWith(target.sha.slice(0, current.sha.length));
  if (isReplaced && lately) {
    context.warn(`This is ${lately.name}. The cluster has moved on to ${source}.`);
    return { root: lately, path };
  }
  if (isReplaced || !target.sha)
    announce(`This is ${source}${isReplaced ? `; the cluster no longer has ${target.sha}` : ''}.`);

  const cached = await context.services.get(remoteSources).reopen(keyOf(repository, context), context);
  if (cached && existsSync(join(cached.path, path))) return { root: cached, path };
  const plain = posix.join('.', path, '.').replace(/\/$/, '');
  if (/^\.\.(?:\/|$)/.test(plain)) throw new ToolError('forbidden', `${path} leads out of ${source}.`);
  const file = plain === '.' ? undefined : await textFileAt(new Cluster(context), repository, plain);
  const [alone] = file && !cached && context.readsFilesAlone ? await excerptsOf([file], context) : [];
  return { root: alone ? { ...alone, leftOut: [] } : await openRepository(repository, context), path };
}
