// Fuses a model's sense of similarity with the ranking by words.
import type { FileRef } from '../model/tree.js';
import type { RankedFile } from './rank-files.js';
import type { Corpus } from './corpus.js';
import { bestUnitFirst, unscored } from './unit-scores.js';
import { UNIT } from './weights.js';

/** Cosines between a query and the code. They are missing for what has no vector. */
export interface Meaning {
  ofFile(file: FileRef): number | undefined;
  ofUnits(file: FileRef): Map<number, number>;
}

/** How many files join the candidates for their meaning alone. */
const NEAREST_FILES = 10;

/** The slots of the files nearest to the query, which may share no word with it. */
export function nearestSlots(meaning: Meaning, corpus: Corpus): number[] {
  const cosines = Float32Array.from(corpus.files, (file) => (file && meaning.ofFile(file)) ?? 0);
  return corpus.bestSlots(cosines, NEAREST_FILES);
}

/**
 * Sets the candidates' two signals of meaning, and scores their units by it too. Cosines are scaled from the weakest
 * candidate to the strongest, because each model has a range of its own. A file without vectors is taken to be as
 * near in meaning as it is in words.
 */
export function addMeaning(candidates: RankedFile[], meaning: Meaning): void {
  const unitCosines = candidates.map(({ file }) => meaning.ofUnits(file));
  const bestCosines = unitCosines.map((cosines) => (cosines.size > 0 ? Math.max(...cosines.values()) : undefined));
  const fileCosines = candidates.map(({ file }) => meaning.ofFile(file));
  const [scaleUnit, scaleFile] = [scaleOf(bestCosines), scaleOf(fileCosines)];
  const scaleWords = scaleOf(candidates.map(({ signals }) => signals.content));
  candidates.forEach((candidate, position) => {
    const byWords = scaleWords(candidate.signals.content)!;
    candidate.signals.unitMeaning = scaleUnit(bestCosines[position]) ?? byWords;
    candidate.signals.fileMeaning = scaleFile(fileCosines[position]) ?? byWords;
    const units = new Map(candidate.units.map((unit) => [unit.unit, unit]));
    for (const [unit, cosine] of unitCosines[position]!) {
      if (!units.has(unit) && cosine === bestCosines[position]) units.set(unit, unscored(unit));
      if (units.has(unit)) units.get(unit)!.score += UNIT.meaning * scaleUnit(cosine)!;
    }
    candidate.units = [...units.values()].sort(bestUnitFirst);
  });
}

function scaleOf(values: (number | undefined)[]): (value: number | undefined) => number | undefined {
  const known = values.filter((value) => value !== undefined);
  const [least, most] = [Math.min(...known), Math.max(...known)];
  return (value) =>
    value === undefined ? undefined : most === least ? 1 : Math.max(0, (value - least) / (most - least));
}
