// The `cluster` commands. They run in this process, so a CI job needs no server.
import { resolve } from 'node:path';
import { Cluster } from '../cluster/client.js';
import { TOO_LARGE } from '../cluster/file-records.js';
import { allHeads, type Commit, isReadable } from '../cluster/heads.js';
import { hasIndices } from '../cluster/layout.js';
import { checkedName, clusterSource } from '../cluster/names.js';
import { statusOf } from '../cluster/status.js';
import { removeRepository } from '../cluster/sweep.js';
import { pushCommit, type PushReport } from '../features/cluster/push.js';
import { maskSecrets } from '../files/secrets.js';
import type { CallContext, Progress } from '../platform/call-context.js';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { MEGABYTE } from '../platform/http-client.js';
import { Services } from '../platform/services.js';
import { counted, joined, someOf } from '../platform/wording.js';
import { isRemoteTarget } from '../sources/remote/spec.js';
import { print, table } from './output.js';
import { progressBar } from './progress-bar.js';

/** A CI log is no terminal, and gets a line this often. */
const LOG_PROGRESS_MS = 10_000;

const megabytes = (bytes: number): string => `${(bytes / MEGABYTE).toFixed(1)} MB`;
const contentsOf = ({ files, bytes }: Commit): string => `${counted(files, 'file')}, ${megabytes(bytes)}`;

/** Prints what `run` returns, as JSON or as its text. */
async function command<Data>(
  environment: Environment,
  asJson: boolean | undefined,
  run: (context: CallContext) => Promise<Data>,
  render: (data: Data) => string,
): Promise<Data> {
  const services = new Services(environment);
  const bar = progressBar(process.stderr);
  let loggedAt = Date.now();
  const note = (message: string): void => void process.stderr.write(`${message}\n`);
  const reportProgress = (progress: Progress): void => {
    bar.show(progress);
    if (process.stderr.isTTY || Date.now() - loggedAt < LOG_PROGRESS_MS) return;
    loggedAt = Date.now();
    note(progress.message);
  };
  const context = {
    services,
    caller: { isOwner: true },
    signal: new AbortController().signal,
    reportProgress,
    warn: note,
  };
  try {
    const data = await run(context).finally(bar.clear);
    print(maskSecrets(asJson ? JSON.stringify(data) : render(data)));
    return data;
  } finally {
    await services.close();
  }
}

function describePush({
  name,
  commit,
  wasOvertaken,
  withheld,
  changedFiles,
  sentFiles,
  sentBytes,
}: PushReport): string {
  const source = clusterSource(name, commit.sha);
  if (wasOvertaken) return `A later push ended first, so this one changed nothing. The cluster has ${source}.`;
  return joined(
    '\n',
    `Pushed ${source}: ${contentsOf(commit)}.`,
    `${changedFiles} new or changed. Sent ${counted(sentFiles, 'text')} that the cluster lacked, ${megabytes(sentBytes)}.`,
    withheld.length > 0 && `Not sent, as they may hold credentials: ${someOf(withheld)}.`,
    commit.tooLarge > 0 && `Not sent: ${counted(commit.tooLarge, 'file')} ${TOO_LARGE}.`,
  );
}

export async function push(
  environment: Environment,
  given: string,
  options: { name: string; commit?: string; json?: boolean },
): Promise<void> {
  const source = isRemoteTarget(given) ? given : resolve(given);
  const request = { name: checkedName(options.name), source, revision: options.commit };
  await command(environment, options.json, (context) => pushCommit(request, context), describePush);
}

export async function list(environment: Environment, asJson?: boolean): Promise<void> {
  const run = async (context: CallContext): Promise<(Commit & { name: string })[]> =>
    (await allHeads(new Cluster(context))).filter(isReadable).map(({ name, current }) => ({ name, ...current }));
  await command(environment, asJson, run, (all) =>
    all.length > 0
      ? table(all.map((each) => [clusterSource(each.name, each.sha), each.pushedAt.slice(0, 16), contentsOf(each)]))
      : 'The cluster has no repositories. Send one with "code-research cluster push <folder> --name <name>".',
  );
}

export async function remove(environment: Environment, given: string): Promise<void> {
  const name = checkedName(given);
  const run = async (context: CallContext): Promise<void> => {
    const cluster = new Cluster(context);
    if ((await hasIndices(cluster)) && (await removeRepository(cluster, name))) return;
    throw new ToolError('not_found', `The cluster has no repository named ${name}. "cluster list" shows them.`);
  };
  await command(environment, false, run, () => `Removed cluster:${name}.`);
}

export async function status(environment: Environment, asJson?: boolean): Promise<void> {
  const { health } = await command(
    environment,
    asJson,
    (context) => statusOf(new Cluster(context)),
    ({ health, nodes, unassignedShards, mappingVersion, repositories, files = 0, sourceBytes = 0, storedBytes = 0 }) =>
      joined(
        '\n',
        `The cluster is ${health}, with ${counted(nodes, 'data node')} and mapping ${mappingVersion}.`,
        unassignedShards > 0 &&
          `No node holds ${counted(unassignedShards, 'shard')}, so ${health === 'red' ? 'searches fail' : 'some data has no replica'}.`,
        repositories !== undefined &&
          `It holds ${counted(repositories, 'repository', 'repositories')}: ${counted(files, 'file')}, ${megabytes(sourceBytes)} of text in ${megabytes(storedBytes)} without replicas.`,
      ),
  );
  if (health === 'red') process.exitCode = 1;
}
