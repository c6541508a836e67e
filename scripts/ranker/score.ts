// Scores `explore` itself on the cases: its ranking, the changed lines that it shows, and the size of its reply.
//   tsx scripts/ranker/score.ts <work> [pattern of the sets' names] [pattern of the kinds]
// Only repositories that the weights were fitted without give a fair figure.
import { join } from 'node:path';
import type { Answer } from '../../src/features/explore/answer.js';
import type { Snapshot } from '../../src/model/snapshot.js';
import { groupBy } from '../../src/platform/collections.js';
import { dispatch } from '../../src/registry/dispatch.js';
import { isCallable, type SymbolFacts } from '../../src/syntax/facts.js';
import { explore } from '../../src/tools/explore/explore.js';
import { openEngines } from '../bench/search/engine.js';
import { mean } from '../bench/search/practice-set.js';
import { type Case, readCaseSets } from './cases.js';

type Figures = Record<string, number | boolean | undefined>;

/** The outermost function around each changed line. */
function changedFunctions({ gold }: Case, index: Snapshot): { path: string; symbol: SymbolFacts }[] {
  return gold.flatMap(({ path, lines }) => {
    const file = index.file(path);
    const functions = ((file && index.facts(file)?.symbols) ?? []).filter(({ kind }) => isCallable(kind));
    const holders = lines.flatMap(
      (line) => functions.find((each) => each.leadLine <= line && line <= each.endLine) ?? [],
    );
    return [...new Set(holders)].map((symbol) => ({ path, symbol }));
  });
}

function figuresOf(asked: Case, { evidence, spans, leads }: Answer, index: Snapshot): Figures {
  const ranked = [...spans.map(({ path, of }) => ({ path, ...of })), ...leads];
  const places = [...new Map(ranked.map((place) => [`${place.path}:${place.startLine}`, place])).values()];
  const files = [...new Set(places.map(({ path }) => path))];
  const filesAt = (k: number): boolean => asked.gold.every(({ path }) => files.slice(0, k).includes(path));
  const functions = changedFunctions(asked, index);
  const isAmongTen = ({ path, symbol }: (typeof functions)[number]): boolean =>
    places
      .slice(0, 10)
      .some((each) => each.path === path && each.startLine >= symbol.startLine && each.endLine <= symbol.endLine);
  const shown = asked.gold.map(({ path, lines }) =>
    lines.map((line) =>
      Number(spans.some((span) => span.path === path && span.startLine <= line && line <= span.endLine)),
    ),
  );
  return {
    'file @1': filesAt(1),
    'file @5': filesAt(5),
    'files named': mean(asked.gold.map(({ path }) => Number(files.includes(path)))),
    'function @10': functions.length > 0 ? functions.every(isAmongTen) : undefined,
    'lines shown': mean(shown.flat()),
    'shown in part': mean(shown.map((lines) => Number(lines.includes(1)))),
    confident: evidence === 'found',
    'of those right': evidence === 'found' ? asked.gold.some(({ path }) => path === files[0]) : undefined,
    'not here': evidence === 'none',
  };
}

const [work = '', sets, kinds = ''] = process.argv.slice(2);
const scored: { kind: string; figures: Figures }[] = [];
for (const { name, folder, cases } of readCaseSets(work, sets)) {
  const engines = openEngines(join(work, 'homes', name));
  const { index, context } = await engines.open(folder);
  for (const asked of cases.filter(({ kind }) => new RegExp(kinds).test(kind))) {
    const before = process.cpuUsage();
    const question = asked.question.slice(0, 50_000);
    const { data, text } = await dispatch(explore, { question }, { ...context, form: 'text' });
    const cost = { characters: text.length, 'CPU ms': process.cpuUsage(before).user / 1000 };
    scored.push({ kind: asked.kind, figures: { ...figuresOf(asked, data as Answer, index), ...cost } });
  }
  await engines.close();
}
const rows = [...groupBy(scored, ({ kind }) => kind)].map(([kind, group]) => {
  const means = Object.keys(group[0]!.figures).map((name) => {
    const known = group.map(({ figures }) => Number(figures[name])).filter((value) => !Number.isNaN(value));
    return [name, Number(mean(known).toPrecision(3))];
  });
  return [kind, { cases: group.length, ...Object.fromEntries(means) }];
});
console.table(Object.fromEntries(rows));
