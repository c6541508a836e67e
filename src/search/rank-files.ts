// Ranks the files of a corpus: a cheap pass over all, then a close look at the best.
import type { FileRef } from '../model/tree.js';
import type { FileRole } from '../files/roles.js';
import { subjectOfPath } from '../syntax/terms/subject.js';
import { type Evidence, nameCoverage } from './evidence.js';
import { type FileColumns, fileColumns } from './file-signals.js';
import { addMeaning, type Meaning, nearestSlots } from './meaning.js';
import { priorsOf } from './priors.js';
import type { Query } from './query.js';
import type { Corpus } from './corpus.js';
import { scoreUnits, type UnitScore } from './unit-scores.js';
import { type Signal, SIGNAL_WEIGHTS, type Signals } from './weights.js';

export interface RankedFile {
  file: FileRef;
  role: FileRole;
  /** `prior` times the weighted sum of `signals`. */
  score: number;
  prior: number;
  signals: Signals;
  /** Best first. Empty if only the path matches. */
  units: UnitScore[];
}

export function scoreOf(
  { signals, prior }: Pick<RankedFile, 'signals' | 'prior'>,
  weights: Signals = SIGNAL_WEIGHTS,
): number {
  let sum = 0;
  for (const signal in weights) sum += weights[signal as Signal] * signals[signal as Signal];
  return prior * sum;
}

/** The best `limit` files and, with a model, those nearest in meaning. */
export function rankFiles(
  query: Query,
  evidence: Evidence,
  corpus: Corpus,
  limit: number,
  meaning?: Meaning,
): RankedFile[] {
  const columns = fileColumns(evidence, corpus);
  const priorOf = priorsOf(query, corpus);
  const scores = columns.rough.map((score, slot) => score && score * priorOf(slot));
  const slots = new Set([...corpus.bestSlots(scores, limit), ...(meaning ? nearestSlots(meaning, corpus) : [])]);
  const files = [...slots].map((slot) => examine(slot, priorOf(slot), evidence, corpus, columns));
  if (meaning) addMeaning(files, meaning);
  for (const file of files) file.score = scoreOf(file);
  return files.sort((a, b) => b.score - a.score || (a.file.path < b.file.path ? -1 : 1));
}

function examine(slot: number, prior: number, evidence: Evidence, corpus: Corpus, columns: FileColumns): RankedFile {
  const file = corpus.files[slot]!;
  const document = corpus.terms.documents[slot]!;
  const symbols = corpus.index.facts(file)?.symbols ?? [];
  const { units, signals: ofUnits } = scoreUnits({ slot, path: file.path, document, symbols }, evidence);
  const content = columns.content[slot]!;
  const inFileName = columns.fileName[slot]!;
  // What a file is, apart from the query, counts only as far as the file matches at all.
  const relevance = Math.sqrt(content);
  const signals: Signals = {
    content,
    comments: columns.comments[slot]!,
    pairs: columns.pairs[slot]!,
    bestUnit: ofUnits.bestUnit,
    bestFunction: ofUnits.bestFunction,
    wordsTogether: ofUnits.wordsTogether,
    bestName: ofUnits.bestName,
    definition: ofUnits.definition,
    properName: ofUnits.properName,
    message: ofUnits.message,
    rareFileName: columns.rareFileName[slot]!,
    wholeFileName: inFileName && nameCoverage(subjectOfPath(file.path), evidence) ** 2 * Math.sqrt(inFileName),
    folder: columns.folder[slot]!,
    centrality: relevance * corpus.centrality(slot),
    size: (relevance * Math.log(1 + document.length)) / 10,
    unitMeaning: 0,
    fileMeaning: 0,
  };
  return { file, role: document.role, score: 0, prior, signals, units };
}
