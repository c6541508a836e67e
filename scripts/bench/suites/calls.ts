// The call graph against compilers. Name a corpus `language:name`, as in `--corpus go:gin=../gin`; the languages are
// the files in calls/truth. `--set mistakes=folder` writes every wrong edge and missed site there, and
// `--set home=folder` keeps the indexes between runs. codegraph, if it is installed, writes its index into each corpus.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { graphOf } from '../../../src/snapshot/graphs.js';
import { locate } from '../../../src/sources/locate.js';
import { scorePeer } from '../calls/peer-score.js';
import { type Score, score } from '../calls/score.js';
import { truthOf } from '../calls/truth.js';
import { indexWithCodegraph } from '../peers.js';
import { openEngines } from '../search/engine.js';
import type { BenchInput, Row } from '../suite.js';

async function scoreCorpus(language: string, folder: string, keptHome?: string): Promise<Score> {
  const truth = await truthOf(language, folder);
  const home = keptHome ?? mkdtempSync(join(tmpdir(), 'bench-home-'));
  const engines = openEngines(home);
  try {
    const { context } = await engines.open(folder);
    return await score(await graphOf(await locate(folder, context), context), truth);
  } finally {
    await engines.close();
    if (!keptHome) rmSync(home, { recursive: true, force: true });
  }
}

function rowsOf(corpus: string, scores: Score[]): Row[] {
  const sum = (read: (each: Score) => number): number => scores.reduce((total, each) => total + read(each), 0);
  const [sites, right, wrong] = [sum((each) => each.sites), sum((each) => each.right), sum((each) => each.wrong)];
  const allRight = right + sum((each) => each.possibleRight);
  const allWrong = wrong + sum((each) => Object.values(each.possibleWrong).reduce((total, count) => total + count, 0));
  const figures = {
    'call sites': sites,
    precision: right / (right + wrong),
    recall: sum((each) => each.found) / sites,
    'precision, if every unconfirmed edge is wrong': right / (right + wrong + sum((each) => each.unconfirmed)),
    'precision with possible': allRight / (allRight + allWrong),
    'recall with possible': sum((each) => each.foundWithPossible) / sites,
  };
  return Object.entries(figures).map(([measure, ours]) => ({ measure, corpus, unit: '', ours }));
}

export default async function* calls(input: BenchInput): AsyncIterable<Row> {
  const { corpora, settings } = input;
  const scores: Score[] = [];
  const mistakesFolder = settings.get('mistakes');
  for (const [corpus, folder] of corpora) {
    const [language = '', name] = corpus.split(':');
    if (!name) continue;
    const result = await scoreCorpus(language, folder, settings.get('home'));
    scores.push(result);
    if (mistakesFolder) {
      mkdirSync(mistakesFolder, { recursive: true });
      const lines = [`wrong among possible: ${JSON.stringify(result.possibleWrong)}`, ...result.mistakes];
      writeFileSync(join(mistakesFolder, `${language}-${name}.txt`), `${lines.join('\n')}\n`);
    }
    const peer: Record<string, number> = (await indexWithCodegraph(input, folder))
      ? scorePeer(folder, await truthOf(language, folder))
      : {};
    for (const row of rowsOf(corpus, [result]))
      yield row.measure in peer ? { ...row, peer: { name: 'codegraph', value: peer[row.measure]! } } : row;
  }
  if (scores.length > 1) yield* rowsOf('all', scores);
}
