/**
 * How often `explore` shows the answer, and how fast, beside codegraph's. It prints totals only.
 * Corpora named as in the question set are scored; `django` and `go` are timed.
 *   --set split=tuning|held-out|none   which questions (tuning)
 *   --set timing=off                   score only
 *   --set keep=<folder>                keep both tools' indexes there between runs
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readQuestions, type Score, scoreReply, total } from '../explore/questions.js';
import { openMcpSession } from '../mcp-session.js';
import { peerLaunch } from '../peers.js';
import { startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

const BUDGET_CHARS = 16_000;
const TIMED_QUESTIONS: Record<string, string[]> = {
  django: [
    'How does a request reach a view?',
    'How is a QuerySet turned into SQL?',
    'Where are migrations put in order?',
    'How are template variables resolved?',
    'How does a form validate its fields?',
  ],
  go: [
    'How does the HTTP server handle a new connection?',
    'How does the scheduler find a goroutine to run?',
    'Where is a JSON object decoded into a struct?',
    'How is a TLS certificate chain verified?',
    'How does a map grow?',
  ],
};
const TIMED_ROUNDS = 2;

interface Explorer {
  ask(question: string): Promise<string>;
  close(): Promise<void>;
}

type Open = (corpus: string, input: BenchInput, kept: string) => Promise<Explorer | undefined>;

const openOurs: Open = async (corpus, input, kept) => {
  const product = await startProduct(input.corpora.get(corpus)!, { home: join(kept, 'home') });
  await product.data('smart_index', {});
  const session = await product.mcp();
  return {
    ask: (question) => session.call('explore', { question }),
    close: () => session.close().then(() => product.stop()),
  };
};

const openCodegraph: Open = async (corpus, input, kept) => {
  // Codegraph writes its index into the project.
  const copy = join(kept, 'peer', corpus);
  const init = peerLaunch(input, 'codegraph', ['init', '--yes', copy], copy);
  if (!init) return undefined;
  if (!existsSync(join(copy, '.codegraph'))) {
    mkdirSync(copy, { recursive: true });
    execFileSync('cp', ['-R', `${input.corpora.get(corpus)}/.`, copy]);
    execFileSync(init.command, init.args, { cwd: copy, env: init.env, stdio: 'ignore' });
  }
  const session = await openMcpSession(peerLaunch(input, 'codegraph', ['serve', '--mcp'], copy)!);
  return { ask: (query) => session.call('codegraph_explore', { query }), close: () => session.close() };
};

async function askAll(explorer: Explorer | undefined, questions: string[]): Promise<{ reply: string; ms: number }[]> {
  if (!explorer) return [];
  const replies: { reply: string; ms: number }[] = [];
  for (const question of questions) {
    let reply = '';
    const ms = await timeMs(async () => (reply = await explorer.ask(question)));
    replies.push({ reply, ms });
  }
  await explorer.close();
  return replies;
}

const beside = (value: number): Row['peer'] => (Number.isNaN(value) ? undefined : { name: 'codegraph', value });

async function* quality(split: string, input: BenchInput, kept: string): AsyncIterable<Row> {
  const [ours, theirs, theirsCut]: [Score[], Score[], Score[]] = [[], [], []];
  for (const { name, questions } of readQuestions(split).filter(({ name }) => input.corpora.has(name))) {
    const texts = questions.map(({ question }) => question);
    const scores = (replies: { reply: string }[], most = Infinity): Score[] =>
      replies.map(({ reply }, at) => scoreReply(reply.slice(0, most), questions[at]!, input.corpora.get(name)!));
    ours.push(...scores(await askAll(await openOurs(name, input, kept), texts)));
    const replies = await askAll(await openCodegraph(name, input, kept), texts);
    theirs.push(...scores(replies));
    theirsCut.push(...scores(replies, BUDGET_CHARS));
  }
  if (ours.length === 0) return;
  const corpus = `${split} (${ours.length} questions)`;
  const shares: [string, keyof Score, keyof Score][] = [
    ['Gold files named', 'filesNamed', 'files'],
    ['Gold spans shown in part', 'spansShown', 'spans'],
    ['Gold lines shown', 'linesShown', 'lines'],
  ];
  for (const [label, part, whole] of shares) {
    const share = (scores: Score[]): number => (100 * total(scores, part)) / total(scores, whole);
    const row = { corpus, unit: `% of ${total(ours, whole)}`, ours: share(ours) };
    yield { ...row, measure: label, peer: beside(share(theirs)) };
    if (theirs.length > 0) yield { ...row, measure: `${label}, in 4,000 tokens`, peer: beside(share(theirsCut)) };
  }
  const size = (scores: Score[]): number => total(scores, 'chars') / scores.length;
  yield { measure: 'Mean reply', corpus, unit: 'characters', ours: size(ours), peer: beside(size(theirs)) };
}

async function* speed(corpus: string, input: BenchInput, kept: string): AsyncIterable<Row> {
  const questions = TIMED_QUESTIONS[corpus]!;
  // The first question loads code, and is not counted.
  const asked = ['Where are errors logged?', ...Array.from({ length: 1 + TIMED_ROUNDS }, () => questions).flat()];
  const ours = await askAll(await openOurs(corpus, input, kept), asked);
  const theirs = await askAll(await openCodegraph(corpus, input, kept), asked);
  const rounds: [string, number, number | undefined][] = [
    ['explore, a new question', 1, 1 + questions.length],
    ['explore, warm', 1 + questions.length, undefined],
  ];
  for (const [measure, from, to] of rounds) {
    const median = (replies: { ms: number }[]): number =>
      percentile(
        replies.slice(from, to).map(({ ms }) => ms),
        0.5,
      );
    yield { measure, corpus, unit: 'ms', ours: median(ours), peer: beside(median(theirs)) };
  }
}

export default async function* explore(input: BenchInput): AsyncIterable<Row> {
  const { split = 'tuning', timing, keep } = Object.fromEntries(input.settings);
  const kept = keep ?? mkdtempSync(join(tmpdir(), 'bench-explore-'));
  if (split !== 'none') yield* quality(split, input, kept);
  for (const corpus of timing === 'off' ? [] : Object.keys(TIMED_QUESTIONS)) {
    if (input.corpora.has(corpus)) yield* speed(corpus, input, kept);
  }
  if (!keep) rmSync(kept, { recursive: true });
}
