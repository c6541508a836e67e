// Real OpenSearch nodes on loopback, from the conda-forge package that .ci/install-opensearch installs.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const installed = process.env.OPENSEARCH_PREFIX ?? '/var/tmp/code-research-ci/opensearch';
const home = join(installed, 'libexec/opensearch');

export const hasOpenSearch = existsSync(join(home, 'plugins'));
export const START_MS = 300_000;

export interface Nodes {
  urls: string[];
  /** As a power cut would. */
  kill(node: number): Promise<void>;
  stop(): Promise<void>;
}

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** OpenSearch refuses to run as root. */
function userToRunAs(): { uid: number; gid: number } | undefined {
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

function launch(folder: string, settings: object, jvm: string[]): ChildProcess {
  const user = userToRunAs();
  mkdirSync(folder, { recursive: true });
  if (user) chownSync(folder, user.uid, user.gid);
  const all = { ...settings, 'path.data': join(folder, 'data'), 'path.logs': join(folder, 'logs') };
  writeFileSync(join(folder, 'opensearch.yml'), JSON.stringify(all));
  const own = [`-javaagent:${join(home, 'agent/opensearch-agent.jar')}`, `-Djava.io.tmpdir=${folder}`];
  writeFileSync(join(folder, 'jvm.options'), [...own, '--add-modules=jdk.incubator.vector', ...jvm].join('\n'));
  copyFileSync(join(home, 'config/log4j2.properties'), join(folder, 'log4j2.properties'));
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME: join(installed, 'lib/jvm'),
    OPENSEARCH_PATH_CONF: folder,
    OPENSEARCH_TMPDIR: folder,
  };
  const output = openSync(join(folder, 'output'), 'w');
  return spawn(join(home, 'bin/opensearch'), { cwd: folder, env, stdio: ['ignore', output, output], ...user });
}

/** With `folder`, the data outlasts the nodes. The default JVM options suit a short life. */
export async function startNodes(
  count: number,
  {
    folder: kept,
    jvm = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'],
  }: { folder?: string; jvm?: string[] } = {},
): Promise<Nodes> {
  const folder = kept ?? mkdtempSync(join(tmpdir(), 'code-research-nodes-'));
  const user = userToRunAs();
  mkdirSync(folder, { recursive: true });
  if (user) chownSync(folder, user.uid, user.gid);
  const ports = await freePorts(2 * count);
  const names = ports.slice(count).map((_, at) => `node-${at}`);
  const nodes = names.map((name, at) =>
    launch(
      join(folder, name),
      {
        'node.name': name,
        'network.host': '127.0.0.1',
        'http.port': ports[at],
        'transport.port': ports[count + at],
        'discovery.seed_hosts': ports.slice(count).map((port) => `127.0.0.1:${port}`),
        'cluster.initial_cluster_manager_nodes': [names[0]],
        // Of two managers, neither would have a majority alone.
        'node.roles': at === 0 ? ['cluster_manager', 'data'] : ['data'],
        'cluster.routing.allocation.disk.threshold_enabled': false,
      },
      jvm,
    ),
  );
  const urls = ports.slice(0, count).map((port) => `http://127.0.0.1:${port}`);
  const hasEnded = (node: ChildProcess) => node.exitCode !== null || node.signalCode !== null;
  const end = async (node: ChildProcess, signal: NodeJS.Signals) => {
    if (!hasEnded(node)) await Promise.all([once(node, 'exit'), node.kill(signal)]);
  };
  const stop = async () => {
    await Promise.all(nodes.map((node) => end(node, kept ? 'SIGTERM' : 'SIGKILL')));
    if (!kept) rmSync(folder, { recursive: true, force: true });
  };

  const isReady = (url: string) =>
    fetch(`${url}/_cluster/health?wait_for_nodes=${count}&wait_for_status=green&timeout=2s`).then(
      ({ ok }) => ok,
      () => false,
    );
  for (
    const deadline = Date.now() + START_MS;
    !(await Promise.all(urls.map(isReady))).every(Boolean);
    await sleep(250)
  ) {
    if (!nodes.some(hasEnded) && Date.now() < deadline) continue;
    const output = readFileSync(join(folder, names[Math.max(0, nodes.findIndex(hasEnded))]!, 'output'), 'utf8');
    await stop();
    throw new Error(`OpenSearch did not start:\n${output.slice(-3000)}`);
  }
  return { urls, kill: (node) => end(nodes[node]!, 'SIGKILL'), stop };
}
