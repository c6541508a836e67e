// The features of a whole ranking, from which its confidence is told, and whether the repository has the thing at all.
import { sumOf } from '../../platform/collections.js';
import type { PostingList } from '../../model/posting-list.js';
import type { WordClue } from '../evidence.js';
import { highest, softmax, type Table } from '../scorer.js';
import type { Findings } from './file-features.js';

/** Read from the first file's row, and as the highest of any file. */
const OF_FILES = [
  'titleText',
  'titleTopic',
  'allText',
  'bestTitleHeld',
  'bestTitleText',
  'bestAllHeld',
  'termsTopic',
  'bestTermsHeld',
  'titleInNames',
  'titleInPath',
  'titlePairs',
  'wholeNameInTitle',
  'definesTitle',
  'message',
];
const CLOSE_FORM = 0.5;
const OF_QUERY = ['isName', 'isReport', 'isQuestion', 'queryLength', 'hasBody', 'hasTrace', 'titleHasName'];

/** How much of the title the repository lacks. It does not depend on the weights. */
export function lackOf({ query, evidence, corpus }: Findings): Record<string, number> {
  const title = evidence.words.filter((clue) => clue.title > 0);
  const lacking = (has: (postings: PostingList) => boolean): WordClue[] =>
    title.filter(({ forms }) => !forms.some(({ weight, postings }) => weight > CLOSE_FORM && has(postings)));
  const isCode = (slot: number): boolean => !!corpus.files[slot] && ['source', 'test'].includes(corpus.roleAt(slot));
  const unseen = lacking(({ slots }) => slots.some(isCode));
  const unnamed = lacking(({ isInNames }) => isInNames);
  const absent = title.filter(({ isAbsent }) => isAbsent);
  const shareOf = (clues: WordClue[]): number => sumOf(clues, (clue) => clue.title);
  const hasProper = (clues: WordClue[]): number => Number(clues.some(({ word }) => word.isProper));
  const spelled = query.names.filter(({ spelling, isInTitle }) => isInTitle && spelling === 'code');
  const known = new Set([...evidence.names, ...evidence.identifiers].map(({ name }) => name));
  return {
    absentShare: shareOf(absent),
    absentCount: Math.log(1 + evidence.absentWords.length),
    absentProper: hasProper(absent),
    unseenShare: shareOf(unseen),
    unseenProper: hasProper(unseen),
    unnamedShare: shareOf(unnamed),
    unnamedProper: hasProper(unnamed),
    unknownNames: spelled.filter(({ name }) => !known.has(name)).length / (spelled.length || 1),
    titleLength: Math.log(1 + title.length) / 2,
    corpusSize: Math.log(1 + corpus.count) / 8,
  };
}

/** One row. `scores` are those of the rows of `files`. */
export function verdictFeatures(lack: Record<string, number>, files: Table, scores: Float64Array): Table {
  const chances = softmax(scores);
  const [best = 1, second = 0] = chances.toSorted().reverse();
  const first = chances.indexOf(best);
  const odds = (chance: number): number => Math.log((chance + 0.01) / (1.01 - chance)) / 4;
  const row: Record<string, number> = {
    ...lack,
    firstOdds: odds(best),
    secondOdds: odds(second),
    entropy: chances.reduce((sum, chance) => sum - chance * Math.log(chance + 1e-9), 0) / 3,
  };
  for (const name of OF_QUERY) row[name] = files[name]![0]!;
  for (const name of OF_FILES) {
    row[name] = files[name]![first]!;
    row[`${name}Anywhere`] = highest(files[name]!);
  }
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Float32Array.of(value)]));
}
