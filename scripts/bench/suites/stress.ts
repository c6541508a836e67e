import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy } from '../../../src/platform/collections.js';
import { messageOf } from '../../../src/platform/errors.js';
import { type CorpusCopy, onCopies } from '../corpus-copy.js';
import { type Product, startProduct } from '../product.js';
import {
  broadQuestions,
  type Client,
  clusterQuestions,
  hasOwnFolder,
  openClient,
  overCli,
  questionsAbout,
} from '../stress/clients.js';
import { isRunning, openFilesOf, type Process, treeOf } from '../stress/processes.js';
import { type Checkout, Probe, Repository } from '../stress/repository.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

const KILL_DELAY_MS = 200;
const SAMPLE_MS = 1000;
const SWITCH_MS = 5000;
const CLUSTER_MS = 2000;
const PUSHED_NAME = 'stress';
const VISIT_MS = 20_000;
const LASTING_WORKTREES = 2;
const BURST_CALLS = 1000;
const SHOWN_PROBLEMS = 10;
const EXIT_GRACE_MS = 3000;

/** No signal reaches one thread, so the server is started with a listener that ends all of its workers. */
const THREAD_KILLER = `const threads = new Set();
process.on('worker', (thread) => threads.add(thread.once('exit', () => threads.delete(thread))));
process.on('SIGUSR2', () => threads.forEach((thread) => thread.terminate()));`;

/** The children that last, by their commands. */
const CHILDREN = { 'language servers': /--lsp/, 'the SQL process': /sql\.worker/, 'the launcher': /launcher\.worker/ };

interface Plan {
  seconds: number;
  clients: number;
  /** Between a client's calls, in milliseconds. */
  pause: number;
  /** How often the workers, the language servers and the launcher are killed. */
  kills: number;
  hasCluster: boolean;
}

interface Sample {
  tree: Process[];
  openFiles: number;
}

class Run {
  readonly times: { tool: string; ms: number }[] = [];
  readonly samples: Sample[] = [];
  readonly counts = { checked: 0, wrong: 0, failed: 0, killed: 0, visits: 0 };
  readonly #endsAt: number;

  constructor(
    private readonly product: Product,
    private readonly repository: Repository,
    private readonly plan: Plan,
  ) {
    this.#endsAt = Date.now() + plan.seconds * 1000;
  }

  /** A client edits its own probe before every third call, and asks about that, the branch's probe or the corpus. */
  converse(client: Client, own: Probe, { branch }: Checkout, position: number): Promise<void> {
    let turn = position;
    return this.every(this.plan.pause, () => {
      if (++turn % 3 === 0) own.write(own.version! + 1);
      const probe = turn % 7 === 0 ? undefined : turn % 4 === 0 ? branch : own;
      const questions = probe ? questionsAbout(probe) : broadQuestions(this.repository);
      return this.#ask(client, ...questions[turn % questions.length]!, probe);
    });
  }

  /** The commit was pushed from the second branch, so each answer names that version. */
  askCluster(client: Client): Promise<void> {
    const { branch } = this.repository;
    const pushed = { version: 1, versionsIn: (reply: string) => branch.versionsIn(reply) };
    const questions = clusterQuestions(PUSHED_NAME, branch);
    let turn = 0;
    return this.every(CLUSTER_MS, () => this.#ask(client, ...questions[turn++ % questions.length]!, pushed));
  }

  /** As an agent does for one task: a new worktree, a few questions, and then it is deleted. */
  async #visitWorktree(): Promise<void> {
    const worktree = await this.repository.addWorktree();
    const client = overCli(this.product, worktree.root);
    const questions = questionsAbout(worktree.branch).filter(([tool]) => /^smart_(search|callers)$/.test(tool));
    for (const question of questions) await this.#ask(client, ...question, worktree.branch);
    await this.repository.removeWorktree(worktree);
    this.counts.visits++;
  }

  /** The threads are killed just after a switch, when they have work in hand. */
  disturb(): Promise<unknown> {
    const { pid } = this.product;
    const killChildren = (pattern: RegExp): void => {
      for (const child of treeOf(pid).slice(1)) if (pattern.test(child.command)) this.#kill(child.pid, 'SIGKILL');
    };
    return Promise.all([
      this.every(SWITCH_MS, () => this.repository.switchBranch()),
      this.every(VISIT_MS, () => this.#visitWorktree()),
      this.every(SAMPLE_MS, () => this.samples.push({ tree: treeOf(pid), openFiles: openFilesOf(pid) })),
      this.every((this.plan.seconds * 1000) / (this.plan.kills + 0.5), async () => {
        killChildren(/--lsp|launcher\.worker/);
        for (const { switches } = this.repository; switches === this.repository.switches && this.#isOn;)
          await sleep(10);
        await sleep(KILL_DELAY_MS);
        this.#kill(pid, 'SIGUSR2');
      }),
    ]);
  }

  get #isOn(): boolean {
    return Date.now() < this.#endsAt;
  }

  async every(pauseMs: number, action: () => unknown): Promise<void> {
    while (Date.now() + pauseMs < this.#endsAt) await sleep(pauseMs).then(action);
  }

  #kill(pid: number, signal: NodeJS.Signals): void {
    process.kill(pid, signal);
    this.counts.killed++;
  }

  async #ask(
    client: Client,
    tool: string,
    query: Record<string, unknown>,
    probe?: Pick<Probe, 'version' | 'versionsIn'>,
  ): Promise<void> {
    const { version } = probe ?? {};
    const { switches, branch } = this.repository;
    const started = performance.now();
    const reply = await client.call(tool, query).catch((error: unknown) => new Error(messageOf(error)));
    this.times.push({ tool, ms: performance.now() - started });
    // While git replaces the file, either version is right, and so is "does not exist".
    const isInFlux = probe === branch && (version === undefined || switches !== this.repository.switches);
    if (reply instanceof Error) {
      if (!isInFlux || !/does not exist|is empty/.test(reply.message)) this.#note('failed', tool, reply.message);
    } else if (reply.startsWith('Not ready')) {
      this.#note('failed', tool, reply);
    } else if (probe && !isInFlux) {
      this.counts.checked++;
      if (probe.versionsIn(reply).join() !== String(version)) this.#note('wrong', tool, `not v${version}: ${reply}`);
    }
  }

  #note(kind: 'wrong' | 'failed', tool: string, detail: string): void {
    if (++this.counts[kind] <= SHOWN_PROBLEMS) console.error(`${kind}: ${tool}: ${detail.slice(0, 600)}`);
  }
}

const count = (measure: string, ours: number): Row => ({ measure, unit: '', ours });

function* rowsOf({ times, counts, samples }: Run): Iterable<Row> {
  yield count('Calls', times.length);
  yield count('Answers checked against the disk', counts.checked);
  yield count('Wrong answers', counts.wrong);
  yield count('Failed calls', counts.failed);
  yield count('Worktrees made and deleted', counts.visits);
  yield count('Kills of workers, the language server and the launcher', counts.killed);
  const timeOf = (calls: Run['times'], share: number): number =>
    percentile(
      calls.map(({ ms }) => ms),
      share,
    );
  for (const share of [0.5, 0.99, 1])
    yield { measure: `Call time, percentile ${share * 100}`, unit: 'ms', ours: timeOf(times, share) };
  for (const [tool, calls] of groupBy(times, ({ tool }) => tool))
    yield { measure: `Median time of ${tool}`, unit: 'ms', ours: timeOf(calls, 0.5) };
  const memoryOf = (processes: Process[]): number => processes.reduce((sum, { megabytes }) => sum + megabytes, 0);
  const gauges: [string, string, (sample: Sample) => number][] = [
    ['Memory of the server', 'MB', ({ tree }) => tree[0]!.megabytes],
    ['Memory with its children', 'MB', ({ tree }) => memoryOf(tree)],
    ...Object.entries(CHILDREN).map(([name, pattern]): (typeof gauges)[number] => [
      `Memory of ${name}`,
      'MB',
      ({ tree }) => memoryOf(tree.filter(({ command }) => pattern.test(command))),
    ]),
    ['Open files', '', ({ openFiles }) => openFiles],
    ['Children', '', ({ tree }) => tree.length - 1],
  ];
  for (const [name, unit, read] of gauges) {
    for (const quarter of [1, 2, 3, 4]) {
      const part = samples.slice((samples.length * (quarter - 1)) / 4, (samples.length * quarter) / 4);
      yield { measure: `${name}, median of quarter ${quarter}`, unit, ours: percentile(part.map(read), 0.5) };
    }
  }
}

async function* overload({ port }: Product): AsyncIterable<Row> {
  const send = async (): Promise<{ status: number; ms: number }> => {
    let status = 0;
    const ms = await timeMs(async () => {
      const body = JSON.stringify({ query: 'return' });
      const response = await fetch(`http://127.0.0.1:${port}/tools/call/grep_search`, { method: 'POST', body });
      await response.text();
      ({ status } = response);
    }).catch(() => NaN);
    return { status, ms };
  };
  const replies = await Promise.all(Array.from({ length: BURST_CALLS }, send));
  const timesOf = (wanted: number): number[] => replies.flatMap(({ status, ms }) => (status === wanted ? ms : []));
  const [answered, refused] = [timesOf(200), timesOf(429)];
  yield count(`Of ${BURST_CALLS} searches at once, refused with 429`, refused.length);
  yield count('Of those searches, neither answered nor refused', BURST_CALLS - answered.length - refused.length);
  yield { measure: 'Time to a refusal, median', unit: 'ms', ours: percentile(refused, 0.5) };
  yield { measure: 'Time to an answer meanwhile, median', unit: 'ms', ours: percentile(answered, 0.5) };
}

async function* stressCopy({ folder }: CorpusCopy, plan: Plan): AsyncIterable<Row> {
  const repository = new Repository(folder);
  const worktrees: Checkout[] = [];
  while (worktrees.length < LASTING_WORKTREES) worktrees.push(await repository.addWorktree());
  const checkouts = Array.from({ length: plan.clients }, (_, position) =>
    hasOwnFolder(position) ? [repository, ...worktrees][position % (LASTING_WORKTREES + 1)]! : repository,
  );
  const probes = checkouts.map(({ root }, position) => new Probe(root, `client${position}x`));
  const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(THREAD_KILLER)}`;
  const product = await startProduct(folder, { variables: { NODE_OPTIONS } });
  if (plan.hasCluster) product.cli('cluster', 'push', folder, '--name', PUSHED_NAME);
  const clients = await Promise.all(checkouts.map(({ root }, position) => openClient(product, position, root)));
  const run = new Run(product, repository, plan);
  const seen: Process[] = [];
  try {
    await Promise.all([
      run.disturb(),
      plan.hasCluster && run.askCluster({ call: product.text }),
      ...clients.map((client, at) => run.converse(client, probes[at]!, checkouts[at]!, at)),
    ]);
    yield* rowsOf(run);
    yield* overload(product);
    seen.push(...treeOf(product.pid), ...run.samples.flatMap(({ tree }) => tree));
  } finally {
    await Promise.all(clients.map((client) => client.close?.()));
    try {
      if (plan.hasCluster) product.cli('cluster', 'remove', PUSHED_NAME);
    } finally {
      await product.stop();
    }
  }
  await sleep(EXIT_GRACE_MS);
  yield count('Stray processes after the stop', new Set(seen.filter(isRunning).map(({ pid }) => pid)).size);
}

/**
 * Many clients on a copy of each corpus and on its worktrees, while files change, branches switch and processes are
 * killed. Linux only. The defaults are `--set seconds=600`, `clients=50`, `pause=100` and `kills=4`. With
 * CODE_RESEARCH_CLUSTER_URL set, the corpus is also pushed and asked about there: give it a prefix of its own.
 */
export default function stress(input: BenchInput): AsyncIterable<Row> {
  const setting = (name: string, usual: number): number => Number(input.settings.get(name) ?? usual);
  const plan = {
    seconds: setting('seconds', 600),
    clients: setting('clients', 50),
    pause: setting('pause', 100),
    kills: setting('kills', 4),
    hasCluster: Boolean(process.env.CODE_RESEARCH_CLUSTER_URL),
  };
  return onCopies(input, (copy) => stressCopy(copy, plan));
}
