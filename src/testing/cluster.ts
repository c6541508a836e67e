import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe } from 'vitest';
import { Cluster } from '../cluster/client.js';
import { pushCommit } from '../features/cluster/push.js';
import type { CallContext } from '../platform/call-context.js';
import { gitIn } from './git.js';
import { hasOpenSearch, type Nodes, START_MS, startNodes } from './opensearch.js';
import { type Files, openProject, type ProjectOptions, temporaryFolder, writeFiles } from './project.js';

/** A suite with nodes of its own. Where OpenSearch is missing, it is skipped and says so; in CI it fails. */
export function describeWithNodes(title: string, count: number, define: (nodes: () => Nodes) => void) {
  if (!hasOpenSearch && process.env.CI) throw new Error('OpenSearch is missing: run .ci/install-opensearch.');
  if (!hasOpenSearch)
    process.stderr.write(`Skipped "${title}": OpenSearch is not installed. .ci/install-opensearch installs it.\n`);
  describe.skipIf(!hasOpenSearch)(title, { timeout: 180_000 }, () => {
    let nodes: Nodes;
    beforeAll(async () => void (nodes = await startNodes(count)), START_MS + 10_000);
    afterAll(() => nodes?.stop());
    define(() => nodes);
  });
}

/** A repository outside any root, whose files are its first commit. */
export function checkout(files: Files) {
  const folder = temporaryFolder(files);
  const { git, commit } = gitIn(folder);
  git('init', '--quiet', '--initial-branch=main');
  const first = commit();
  return { folder, git, commit, first, write: (more: Files) => writeFiles(folder, more) };
}

/** A project whose cluster is empty: its indices have a prefix of their own. */
export function openWithCluster(urls: string[], files: Files = {}, options: ProjectOptions = {}) {
  const variables = {
    CODE_RESEARCH_CLUSTER_URL: urls.join(),
    CODE_RESEARCH_CLUSTER_PREFIX: `test-${randomBytes(4).toString('hex')}`,
    ...options.variables,
  };
  const project = openProject(files, { ...options, variables });
  const context = (changes: Partial<CallContext> = {}): CallContext => ({
    services: project.services,
    caller: { isOwner: true },
    signal: new AbortController().signal,
    reportProgress() {},
    warn(message) {
      throw new Error(message);
    },
    ...changes,
  });
  const push = (name: string, source: string, changes?: Partial<CallContext>, revision?: string) =>
    pushCommit({ name, source, revision }, context(changes));
  return {
    ...project,
    variables,
    context,
    push,
    cluster: () => new Cluster(context()),
    /** Commits the files and pushes them. */
    async add(name: string, own: Files) {
      const repository = checkout(own);
      await push(name, repository.folder);
      return { ...repository, source: `cluster:${name}@${repository.first.slice(0, 12)}` };
    },
    /** The identifiers of the files that hold a text. */
    async holders(query: string, more: object = {}): Promise<string[]> {
      const reply = await project.call('grep_search', {
        query,
        data_sources: ['cluster:*'],
        max_results: 500,
        ...more,
      });
      if (reply.status === 'error') throw new Error(reply.message);
      return reply.data.results.map(({ identifier }: any) => identifier).sort();
    },
  };
}
