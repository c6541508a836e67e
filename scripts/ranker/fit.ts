// Fits the ranker to the features that `extract.ts` stored, and prints its figures, cross-validated by repository.
//   tsx scripts/ranker/fit.ts <work> [--unseen a,b] [--write] [--groups]
// `--unseen` keeps repositories out of everything. `--write` replaces src/search/weights.json. `--groups` says what
// each group of features adds. The words' worths change the features, so after a first fit extract and fit once more.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FILE_FEATURES } from '../../src/search/features/file-features.js';
import { scoreRows, sigmoid } from '../../src/search/scorer.js';
import { LIKELY } from '../../src/search/verdict.js';
import type { Weights } from '../../src/search/weights.js';
import { type Example, readExamples } from './examples.js';
import {
  fitFiles,
  fitTopics,
  fitUnits,
  fitVerdict,
  isFair,
  judge,
  type Judged,
  SETTINGS,
  type Settings,
} from './models.js';
import { figuresOf, printFigures } from './report.js';
import { fitWordWorths } from './word-worths.js';

const FOLDS = 3;
const WEIGHTS_FILE = new URL('../../src/search/weights.json', import.meta.url);

/** The repositories are dealt out by their number of issues, so that each fold has some. */
function foldsOf<Each extends Example>(examples: Each[]): { fitted: Each[]; scored: Each[] }[] {
  const issuesOf = (name: string): number =>
    examples.filter((each) => each.repository === name && each.kind === 'issue').length;
  const names = [...new Set(examples.map(({ repository }) => repository))]
    .sort()
    .sort((a, b) => issuesOf(b) - issuesOf(a));
  const foldOf = ({ repository }: Example): number => names.indexOf(repository) % FOLDS;
  return Array.from({ length: FOLDS }, (_, fold) => ({
    fitted: examples.filter((each) => foldOf(each) !== fold),
    scored: examples.filter((each) => foldOf(each) === fold),
  }));
}

const fitRanking = (examples: Example[], settings: Settings): Pick<Weights, 'file' | 'topic' | 'unit'> => ({
  file: fitFiles(examples, settings),
  topic: fitTopics(examples, settings),
  unit: fitUnits(examples, settings),
});

function crossValidate(examples: Example[], settings: Settings): Judged[] {
  return foldsOf(examples).flatMap(({ fitted, scored }) => {
    const { file, topic, unit } = fitRanking(fitted, settings);
    return scored.map((example) => judge(example, example.kind === 'search' ? topic : file, unit));
  });
}

const isPresent = ({ kind }: Example): boolean => kind !== 'absent';
const fitVerdicts = (judged: Judged[]): Pick<Weights, 'confidence' | 'presence'> => ({
  confidence: fitVerdict(judged.filter(isPresent), ({ fileRanks }) => fileRanks.includes(0), 0),
  presence: fitVerdict(judged, isPresent, 4),
});

function printVerdicts(judged: Judged[]): void {
  const told = foldsOf(judged).flatMap(({ fitted, scored }) => {
    const { confidence, presence } = fitVerdicts(fitted);
    return scored.map((each) => {
      const [sure, present] = [confidence, presence].map((network) => sigmoid(scoreRows(network, each.verdict, 1)[0]!));
      const verdict =
        present! < LIKELY.absent
          ? 'not here'
          : sure! >= LIKELY.sure
            ? 'sure'
            : sure! >= LIKELY.weak
              ? 'likely'
              : 'weak';
      return { ...each, id: `${each.kind}: ${verdict}` };
    });
  });
  printFigures(told, ({ id }) => id);
}

function printGroups(examples: Example[]): void {
  const rowOf = (settings: Settings): Record<string, number | undefined> => {
    const judged = crossValidate(examples, settings);
    const of = (...kinds: string[]): Record<string, number> =>
      figuresOf(judged.filter(({ kind }) => kinds.includes(kind)));
    const [issues, commits] = [of('issue'), of('fix', 'change', 'blind')];
    return {
      'issues @1': issues['file @1'],
      'issues @5': issues['file @5'],
      'issues, in its file @1': issues['in its file @1'],
      'commits @5': commits['file @5'],
      'commits, in its file @1': commits['in its file @1'],
      'search NDCG@10': of('search')['NDCG@10'],
    };
  };
  const groups = Object.keys({ ...FILE_FEATURES.matches, ...FILE_FEATURES.facts });
  // Without the hidden layer, each fit takes a few seconds.
  const linear = { ...SETTINGS, hidden: 0, epochs: 3 };
  const rows = groups.map((without) => [`without ${without}`, rowOf({ ...linear, without })]);
  console.table({ all: rowOf(linear), ...Object.fromEntries(rows) });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { unseen: { type: 'string', default: '' }, write: { type: 'boolean' }, groups: { type: 'boolean' } },
});
const unseen = values.unseen.split(',');
const examples = readExamples(positionals[0]!).filter((each) => !unseen.includes(each.repository) && isFair(each));
if (values.groups) printGroups(examples);
else {
  const judged = crossValidate(examples, SETTINGS);
  printFigures(judged.filter(isPresent), ({ kind, repository }) => (kind === 'issue' ? `issue, ${repository}` : kind));
  printVerdicts(judged);
  if (values.write) {
    const weights: Weights = {
      ...fitRanking(examples, SETTINGS),
      ...fitVerdicts(judged),
      words: fitWordWorths(examples),
    };
    writeFileSync(
      WEIGHTS_FILE,
      `${JSON.stringify(weights, null, 2).replace(/\[[^\]]*\]/g, (list) => list.replace(/\s/g, ''))}\n`,
    );
  }
}
