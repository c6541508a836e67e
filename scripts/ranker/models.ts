// How each of the ranker's networks is fitted.
import { tally } from '../../src/platform/collections.js';
import { spelledOut } from '../../src/search/asked-for.js';
import { FILE_FEATURES } from '../../src/search/features/file-features.js';
import { type FeatureGroups, namesIn } from '../../src/search/features/groups.js';
import { UNIT_FEATURES } from '../../src/search/features/unit-features.js';
import { verdictFeatures } from '../../src/search/features/verdict-features.js';
import { type Network, OF_BEST, ROOT, scoreRows, type Table } from '../../src/search/scorer.js';
import type { Kind } from './cases.js';
import type { Choice, Example } from './examples.js';
import { train, type Training, type Weighted } from './train.js';

/** What one case of each kind counts for. Commits are many, but people wrote the issues and questions unaware of the answer. */
const KIND_WEIGHTS: Record<Kind, number> = {
  issue: 2,
  question: 4,
  newcomer: 4,
  described: 1,
  search: 2,
  fix: 1,
  change: 0.7,
  blind: 1,
  upkeep: 0.4,
  lookup: 0.4,
  absent: 1,
};

export type Settings = Pick<Training, 'hidden' | 'epochs' | 'rate' | 'decay'> & { without?: string };
export const SETTINGS: Settings = { hidden: 10, epochs: 7, rate: 0.01, decay: 0.006 };

/** Tests and docs stand back unless asked for, so a commit that changed only those, and does not say so, is left out. */
export function isFair({ kind, files: { table, rows, targets } }: Example): boolean {
  return (
    rows > 0 && (kind !== 'upkeep' || targets.flat().every((row) => table.isTest![row]! + table.isProse![row]! === 0))
  );
}

function inputsOf({ matches, facts }: FeatureGroups, without?: string): string[] {
  const kept = (groups: FeatureGroups['facts']): FeatureGroups['facts'] => ({ ...groups, [without ?? '']: [] });
  const readings = namesIn({ matches: kept(matches), facts: {} }).flatMap((name) => [name + ROOT, name + OF_BEST]);
  return [...readings, ...namesIn({ matches: {}, facts: kept(facts) })];
}

/** A repository with many cases of a kind does not get to decide for all. */
function weighted(examples: Example[], choicesOf: (example: Example) => Choice[], weights = KIND_WEIGHTS): Weighted[] {
  const keyOf = ({ repository, kind }: Example): string => `${repository} ${kind}`;
  const counts = tally(examples.map(keyOf));
  return examples.flatMap((example) => {
    const weight = weights[example.kind] * Math.min(1, Math.sqrt(100 / counts.get(keyOf(example))!));
    return choicesOf(example).map((choice, _, { length }) => ({ choice, weight: weight / length }));
  });
}

export const fitFiles = (examples: Example[], settings: Settings): Network =>
  train(
    weighted(examples, ({ files }) => [files]),
    { ...settings, inputs: inputsOf(FILE_FEATURES, settings.without) },
  );

/** A search wants the file that is about a topic, where a report wants the one that is most often at fault. */
export function fitTopics(examples: Example[], { without }: Settings): Network {
  const some = examples.filter(
    ({ kind }, at) => KIND_WEIGHTS[kind] > 2 || kind === 'search' || kind === 'lookup' || at % 3 === 0,
  );
  const choices = weighted(some, ({ files }) => [files], { ...KIND_WEIGHTS, search: 12 });
  return train(choices, { ...SETTINGS, hidden: 0, inputs: inputsOf(FILE_FEATURES, without) });
}

export const fitUnits = (examples: Example[], settings: Settings): Network =>
  train(
    weighted(examples, ({ units }) => units),
    { ...settings, inputs: inputsOf(UNIT_FEATURES, settings.without) },
  );

function scoresOf(network: Network, { table, rows, bonuses }: Choice): Float64Array {
  const exactness = spelledOut(table);
  return scoreRows(network, table, rows).map((score, row) => score + exactness(row) + (bonuses?.[row] ?? 0));
}

/** The place of each target in the ranking, from 0. */
function ranksOf(scores: Float64Array, { targets }: Choice): number[] {
  const rankOf = (row: number): number =>
    scores.filter((score, at) => score > scores[row]! || (score === scores[row] && at < row)).length;
  return targets.map((rows) => Math.min(...rows.map(rankOf)));
}

/** An example, ranked by networks that never saw its repository. */
export interface Judged extends Example {
  fileRanks: number[];
  unitRanks: number[];
  verdict: Table;
}

export function judge(example: Example, file: Network, unit: Network): Judged {
  const scores = scoresOf(file, example.files);
  return {
    ...example,
    fileRanks: ranksOf(scores, example.files),
    unitRanks: example.units.flatMap((choice) => ranksOf(scoresOf(unit, choice), choice)),
    verdict: verdictFeatures(example.lack, example.files.table, scores),
  };
}

export function fitVerdict(examples: Judged[], isYes: (example: Judged) => boolean, hidden: number): Network {
  const choiceOf = (example: Example): Choice[] => {
    const judged = example as Judged;
    return [{ table: judged.verdict, rows: 1, targets: isYes(judged) ? [[0]] : [] }];
  };
  const inputs = Object.keys(examples[0]!.verdict);
  return train(weighted(examples, choiceOf), { inputs, hidden, epochs: 30, rate: 0.01, decay: 0.003, isYesOrNo: true });
}
