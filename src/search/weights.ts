// Every number that ranking depends on. The benchmark fits `SIGNAL_WEIGHTS` and cross-validates them.
import type { FileRole } from '../syntax/terms/file-role.js';

/** What is known about a file, each from 0 to about 1, and what it adds to the file's score. */
export const SIGNAL_WEIGHTS = {
  content: 1,
  comments: 0.2,
  symbolNames: 0.4,
  fileName: 0.6,
  wholeFileName: 0.3,
  folder: 0.3,
  pairs: 0.2,
  pairsInNames: 0.2,
  pairsInFileName: 0.2,
  definition: 1,
  fileDefinition: 0.3,
  message: 4,
  bestUnit: 0.5,
  bestName: 0.3,
  size: 0.1,
  unitMeaning: 0.2,
  fileMeaning: 0.2,
};

export type Signal = keyof typeof SIGNAL_WEIGHTS;
export type Signals = Record<Signal, number>;

/** What is left of the score of a file that the query did not ask for. */
export const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 1,
  legacy: 0.75,
  tooling: 0.7,
  docs: 0.6,
  example: 0.6,
  data: 0.6,
  vendored: 0.6,
  test: 0.55,
  generated: 0.55,
  translation: 0.3,
};

export const FILE = {
  askedRole: 1.1,
  declarations: 0.8,
  otherLanguage: 0.6,
  saturation: 1.5,
  lengthBias: 0.6,
  nameSaturation: 1,
  nameLengthBias: 0.3,
  nextUnit: 0.6,
};

/** How much of a word's evidence each of its other forms gives. */
export const FORM = {
  filler: 0.3,
  abbreviation: 0.7,
  synonym: 0.3,
  shortened: 0.6,
  lengthened: 0.5,
  inside: 0.4,
};

export const UNIT = {
  saturation: 1.2,
  lengthBias: 0.5,
  typicalLength: 60,
  comment: 1,
  signature: 1,
  name: 0.8,
  container: 0.3,
  wholeName: 0.5,
  pairs: 0.3,
  definition: 2,
  message: 2,
  meaning: 0.5,
  member: 0.6,
  passage: 0.7,
  test: 0.5,
  bodiless: 0.8,
};
