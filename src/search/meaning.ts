// A model's sense of similarity, as one more feature of files and units.
import type { FileRef } from '../model/tree.js';
import type { Corpus } from './corpus.js';

/** Cosines between a query and the code. They are missing for what has no vector. */
export interface Meaning {
  ofFile(file: FileRef): number | undefined;
  ofUnits(file: FileRef): Map<number, number>;
}

/** How many files join the candidates for their meaning alone. */
const NEAREST_FILES = 10;
/** In log-odds, from the furthest candidate to the nearest. They are not fitted, since the user chooses the model. */
const WEIGHT = { file: 1.5, bestUnit: 2, unit: 2.5 };

/** The slots of the files nearest to the query, which may share no word with it. */
export function nearestSlots(meaning: Meaning, corpus: Corpus): number[] {
  const cosines = Float32Array.from(corpus.files, (file) => (file && meaning.ofFile(file)) ?? 0);
  return corpus.bestSlots(cosines, NEAREST_FILES);
}

/** From 0 to 1, because each model has a range of its own. What has no vector lies in the middle. */
function scaled(cosines: (number | undefined)[]): number[] {
  const known = cosines.filter((cosine) => cosine !== undefined).sort((a, b) => a - b);
  const [least = 0, most = 0] = [known[0], known.at(-1)];
  return cosines.map((cosine) => (cosine === undefined || most === least ? 0.5 : (cosine - least) / (most - least)));
}

/** What to add to each file's score. */
export function fileMeanings(files: FileRef[], meaning: Meaning): number[] {
  const ofUnits = scaled(files.map((file) => [...meaning.ofUnits(file).values()].sort((a, b) => b - a)[0]));
  const ofFiles = scaled(files.map((file) => meaning.ofFile(file)));
  return files.map((_, at) => WEIGHT.file * ofFiles[at]! + WEIGHT.bestUnit * ofUnits[at]!);
}

/** What to add to the score of each of a file's units. */
export function unitMeanings(file: FileRef, units: number[], meaning: Meaning): number[] {
  const cosines = meaning.ofUnits(file);
  return scaled(units.map((unit) => cosines.get(unit))).map((nearness) => WEIGHT.unit * nearness);
}
