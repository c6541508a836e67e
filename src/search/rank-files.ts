// Ranks the files of a corpus: a cheap pass over all, then a close look at the best.
import type { IndexedFile } from '../index/indexed-file.js';
import { subjectOfPath } from '../syntax/terms/extract-terms.js';
import type { FileRole } from '../syntax/terms/file-role.js';
import { nameCoverage, type Evidence } from './evidence.js';
import { fileSignals, saturate, type SignalColumns } from './file-signals.js';
import { addMeaning, type Meaning, nearestSlots } from './meaning.js';
import type { Query } from './query.js';
import type { Corpus } from './scope.js';
import { scoreUnits, type UnitScore } from './unit-scores.js';
import { FILE, ROLE_WEIGHTS, type Signal, SIGNAL_WEIGHTS, type Signals } from './weights.js';

export interface RankedFile {
  file: IndexedFile;
  role: FileRole;
  /** `prior` times the weighted sum of `signals`. */
  score: number;
  prior: number;
  signals: Signals;
  /** Best first. Empty if only the path matches. */
  units: UnitScore[];
}

const DECLARATIONS = /\.(d\.[cm]?ts|pyi|rbs|rbi|h)$/;

export function scoreOf(signals: Signals, prior: number, weights: Signals = SIGNAL_WEIGHTS): number {
  let sum = 0;
  for (const signal in weights) sum += weights[signal as Signal] * signals[signal as Signal];
  return prior * sum;
}

/** The best `limit` files, and how many match at all. */
export function rankFiles(
  query: Query,
  evidence: Evidence,
  corpus: Corpus,
  limit: number,
  meaning?: Meaning,
): { files: RankedFile[]; matched: number } {
  const columns = fileSignals(evidence, corpus);
  const rough = new Float32Array(corpus.files.length);
  for (const [signal, column] of Object.entries(columns)) {
    const weight = SIGNAL_WEIGHTS[signal as Signal];
    for (let slot = 0; slot < rough.length; slot++) rough[slot]! += weight * column[slot]!;
  }
  const matching: number[] = [];
  for (let slot = 0; slot < rough.length; slot++) {
    if (rough[slot] === 0) continue;
    rough[slot]! *= priorOf(query, corpus, slot);
    matching.push(slot);
  }
  const slots = new Set([
    ...bestSlots(matching, rough, corpus, limit),
    ...(meaning ? nearestSlots(meaning, corpus) : []),
  ]);
  const files = [...slots].map((slot) => examine(slot, query, evidence, corpus, columns));
  if (meaning) {
    addMeaning(files, meaning);
    for (const file of files) file.score = scoreOf(file.signals, file.prior);
  }
  return { files: files.sort((a, b) => b.score - a.score || byPath(a.file, b.file)), matched: matching.length };
}

const byPath = (a: IndexedFile, b: IndexedFile): number => (a.path < b.path ? -1 : 1);

/** Ties go by path, because the order of slots depends on the order of edits. */
function bestSlots(slots: number[], scores: Float32Array, { files }: Corpus, limit: number): number[] {
  const threshold =
    slots.length > limit
      ? Float32Array.from(slots, (slot) => scores[slot]!)
          .sort()
          .at(-limit)!
      : 0;
  return slots
    .filter((slot) => scores[slot]! >= threshold)
    .sort((a, b) => scores[b]! - scores[a]! || byPath(files[a]!, files[b]!))
    .slice(0, limit);
}

function priorOf({ roles, languages }: Query, corpus: Corpus, slot: number): number {
  const { role } = corpus.terms.documents[slot]!;
  const { path, language = '' } = corpus.files[slot]!;
  const isOtherLanguage = languages.length > 0 && role !== 'docs' && !languages.includes(language);
  return (
    (roles.includes(role) ? FILE.askedRole : ROLE_WEIGHTS[role]) *
    (isOtherLanguage ? FILE.otherLanguage : 1) *
    (DECLARATIONS.test(path) ? FILE.declarations : 1)
  );
}

function examine(slot: number, query: Query, evidence: Evidence, corpus: Corpus, columns: SignalColumns): RankedFile {
  const file = corpus.files[slot]!;
  const document = corpus.terms.documents[slot]!;
  const symbols = corpus.index.facts(file)?.symbols ?? [];
  const units = scoreUnits({ slot, path: file.path, document, symbols }, evidence);
  const best = (part: 'text' | 'name' | 'definition' | 'message'): number =>
    units.reduce((most, unit) => Math.max(most, unit[part]), 0);
  const signals = { unitMeaning: 0, fileMeaning: 0 } as Signals;
  for (const signal in columns) signals[signal as Signal] = columns[signal as keyof SignalColumns][slot]!;
  signals.wholeFileName = nameCoverage(subjectOfPath(file.path), evidence) ** 2 * Math.sqrt(signals.fileName);
  signals.definition = best('definition');
  signals.message = best('message');
  signals.bestUnit = best('text');
  signals.bestName = best('name');
  signals.size = saturate(corpus.relativeLengths[slot]!, 1) * Math.sqrt(signals.content);
  const prior = priorOf(query, corpus, slot);
  return { file, role: document.role, score: scoreOf(signals, prior), prior, signals, units };
}
