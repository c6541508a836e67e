// Scores the candidate files, and on demand the units of each. A unit's chance is its file's times its share of that.
import type { FileRole } from '../files/roles.js';
import type { FileRef } from '../model/tree.js';
import { askedFor, spelledOut } from './asked-for.js';
import { bestOf } from './best-of.js';
import type { Findings } from './features/file-features.js';
import { unitFeatures } from './features/unit-features.js';
import type { MatchedFile } from './features/unit-matches.js';
import { fileMeanings, type Meaning, unitMeanings } from './meaning.js';
import { scoreRows, softmax, type Table } from './scorer.js';
import { WEIGHTS } from './weights.js';

/** Chances span many powers of ten. This root of one is a score that people can read and compare. */
export const SCORE_POWER = 1 / 8;

export interface RankedUnit {
  unit: number;
  /** The chance that it is the answer, if its file holds that. */
  share: number;
  /** Whether it has anything of the query. The others are ranked by what they are and what uses them. */
  isMatched: boolean;
  /** Whether it defines a name that the query spells as code. */
  isDefinition: boolean;
  /** How surely one of its strings holds the query word for word, from 0 to 1. */
  message: number;
}

export interface RankedFile {
  file: FileRef;
  role: FileRole;
  /** That it holds the answer, if any candidate does. */
  chance: number;
  /** From 0 to 1. */
  score: number;
  /** Best first. */
  bestUnits(limit: number, isWanted?: (unit: RankedUnit) => boolean): RankedUnit[];
}

function rankUnits(matched: MatchedFile, { query, pointers, corpus }: Findings, meaning?: Meaning): RankedUnit[] {
  const { units, table } = unitFeatures(matched, query, pointers, corpus);
  const nearness = meaning && unitMeanings(corpus.files[matched.slot]!, units, meaning);
  const exactness = spelledOut(table);
  const scores = scoreRows(WEIGHTS.unit, table, units.length);
  for (let row = 0; row < units.length; row++) scores[row] = scores[row]! + exactness(row) + (nearness?.[row] ?? 0);
  const shares = softmax(scores);
  const nearest = nearness?.reduce((most, each) => Math.max(most, each), 0);
  const { allHeld, allPairs, phrases, definesCode, message } = matched.matches;
  return units.map((unit, row) => ({
    unit,
    share: shares[row]!,
    isMatched:
      allHeld[unit]! + allPairs[unit]! + phrases[unit]! + definesCode[unit]! > 0 ||
      (!!nearness && nearness[row] === nearest),
    isDefinition: definesCode[unit]! > 0,
    message: message[unit]!,
  }));
}

const isLikelier = (a: RankedUnit, b: RankedUnit): boolean => a.share > b.share;

/** The scores of the rows of `table`, which are those of the candidates. */
export function scoreFiles({ query, corpus, candidates }: Findings, table: Table, meaning?: Meaning): Float64Array {
  const [bonusOf, exactness] = [askedFor(query, corpus), spelledOut(table)];
  const files = candidates.map(({ slot }) => corpus.files[slot]!);
  const nearness = meaning && fileMeanings(files, meaning);
  return scoreRows(query.isTopic ? WEIGHTS.topic : WEIGHTS.file, table, candidates.length).map(
    (score, row) => score + bonusOf(candidates[row]!.slot) + exactness(row) + (nearness?.[row] ?? 0),
  );
}

/** Best first. */
export function rankFiles(findings: Findings, scores: Float64Array, meaning?: Meaning): RankedFile[] {
  const { corpus, candidates } = findings;
  const chances = softmax(scores);
  const files = candidates.map((matched, row): RankedFile => {
    let units: RankedUnit[] | undefined;
    return {
      file: corpus.files[matched.slot]!,
      role: corpus.roleAt(matched.slot),
      chance: chances[row]!,
      score: chances[row]! ** SCORE_POWER,
      bestUnits(limit, isWanted) {
        units ??= rankUnits(matched, findings, meaning);
        return bestOf(isWanted ? units.filter(isWanted) : units, limit, isLikelier);
      },
    };
  });
  return files.sort((a, b) => b.chance - a.chance || (a.file.path < b.file.path ? -1 : 1));
}
