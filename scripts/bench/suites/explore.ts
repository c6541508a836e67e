/**
 * How often `explore` shows the answer, beside codegraph's. It prints totals only.
 * Name the corpora as the question set does.
 *   --set split=tuning|held-out        which questions (tuning)
 *   --set keep=<folder>                keep both tools' indexes there between runs
 */
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readQuestions, type Score, scoreReply, total } from '../explore/questions.js';
import { openCodegraph } from '../peers.js';
import { startProduct } from '../product.js';
import type { BenchInput, Row } from '../suite.js';

const BUDGET_CHARS = 16_000;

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

const openPeer: Open = async (corpus, input, kept) => {
  const copy = join(kept, 'peer', corpus);
  if (input.peersFolder && !existsSync(copy))
    cpSync(realpathSync(input.corpora.get(corpus)!), copy, { recursive: true });
  const session = await openCodegraph(input, copy);
  return session && { ask: (query) => session.call('codegraph_explore', { query }), close: () => session.close() };
};

async function askAll(explorer: Explorer | undefined, questions: string[]): Promise<string[]> {
  if (!explorer) return [];
  const replies: string[] = [];
  for (const question of questions) replies.push(await explorer.ask(question));
  await explorer.close();
  return replies;
}

const beside = (value: number): Row['peer'] => (Number.isNaN(value) ? undefined : { name: 'codegraph', value });

async function* quality(split: string, input: BenchInput, kept: string): AsyncIterable<Row> {
  const [ours, theirs, theirsCut]: [Score[], Score[], Score[]] = [[], [], []];
  for (const { name, questions } of readQuestions(split).filter(({ name }) => input.corpora.has(name))) {
    const texts = questions.map(({ question }) => question);
    const scores = (replies: string[], most = Infinity): Score[] =>
      replies.map((reply, at) => scoreReply(reply.slice(0, most), questions[at]!, input.corpora.get(name)!));
    ours.push(...scores(await askAll(await openOurs(name, input, kept), texts)));
    const replies = await askAll(await openPeer(name, input, kept), texts);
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

export default async function* explore(input: BenchInput): AsyncIterable<Row> {
  const { split = 'tuning', keep } = Object.fromEntries(input.settings);
  const kept = keep ?? mkdtempSync(join(tmpdir(), 'bench-explore-'));
  yield* quality(split, input, kept);
  if (!keep) rmSync(kept, { recursive: true });
}
