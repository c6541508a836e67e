// The numbers that ranking depends on. The search-quality benchmark fits and cross-validates `SIGNAL_WEIGHTS`.
import type { FileRole } from '../files/roles.js';

/** What is known about a file, each from 0 to about 1, and what it adds to the file's score. */
export const SIGNAL_WEIGHTS = {
  /** BM25 over the whole file. */
  content: 0.02,
  /** Comments describe code in the words that questions use. */
  comments: 0.17,
  /** Neighbouring words of the query, run together as an identifier. */
  pairs: 0.44,
  /** BM25 of the best symbol or passage: words that meet say more than words scattered over a file. */
  bestUnit: 0.36,
  /** The same for functions alone, which hold behaviour where types and prose only mention it. */
  bestFunction: 0.26,
  /** The share of the query's words, common or rare, that one unit holds. */
  wordsTogether: 0.17,
  /** A symbol's name and the query cover each other. */
  bestName: 0.21,
  /** It defines something that the query spells as code. */
  definition: 0.35,
  /** It defines a word of the query in just that spelling, such as `Logger`. */
  properName: 0.21,
  /** One of its strings holds the query word for word. That outweighs the names in it, which may be placeholders' values. */
  message: 2.5,
  /** Its name holds a word of the query that few file names do. */
  rareFileName: 0.36,
  /** The query accounts for all of its name: `retry.ts` rather than `retry-budget-meter.ts`. */
  wholeFileName: 0.42,
  /** Its folders hold words of the query. */
  folder: 0.25,
  /** Many files mention it, so it is part of the core. */
  centrality: 0.14,
  /** The long file usually implements what the short one declares or wraps. */
  size: 0.35,
  /** With a model: its nearest unit, and the file as a whole. */
  unitMeaning: 0.25,
  fileMeaning: 0.2,
};

export type Signal = keyof typeof SIGNAL_WEIGHTS;
export type Signals = Record<Signal, number>;

/** Stand-ins for the signals, from postings alone, beside BM25 at 1. They need only keep the answer among the candidates. */
export const FIRST_PASS = {
  topic: 1,
  symbolNames: 0.3,
  fileName: 0.6,
  folder: 0.3,
  pairs: 0.5,
  definition: 0.5,
  message: 2,
};

/** What is left of the score of a kind of file that the query did not ask for. */
export const ROLE_WEIGHTS: Record<FileRole, number> = {
  source: 1,
  declarations: 0.85,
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

export const PRIOR = {
  /** A kind of file that the query asks for comes before source. */
  askedRole: 1.1,
  /** The query names a language, and the file is in another. */
  otherLanguage: 0.6,
  /** A newer version of its folder lies beside it. */
  superseded: 0.75,
  /** The query names its repository. Not a filter, since many a repository is called by a common word. */
  namedRepository: 1.6,
};

/** BM25's curves over a file: the counts at which a word is worth half, and how much length counts against it. */
export const FILE = {
  saturation: 1.5,
  commentSaturation: 6,
  /** A file that is about a word, and does not just use it, has it dozens of times. */
  topicSaturation: 12,
  lengthBias: 0.5,
  /** What each further hit in one file keeps, so that hits spread over files. */
  nextUnit: 0.6,
  /** Below 1, because the words that a project is about are common in it and still matter. */
  rarityPower: 0.75,
};

/** How much of a word's evidence each of its other forms gives. */
export const FORM = {
  filler: 0.3,
  abbreviation: 0.7,
  synonym: 0.3,
  /** `conn` for "connection". */
  shortened: 0.6,
  /** `authenticate` for "auth". */
  lengthened: 0.5,
  /** `kmalloc` for "alloc". */
  inside: 0.4,
};

/** The score of a unit within its file, beside BM25 of its lines at 1. */
export const UNIT = {
  saturation: 0.9,
  lengthBias: 0.35,
  /** In words: about a ten-line function. */
  typicalLength: 60,
  /** A word on the declaration's line counts this many more times. */
  signature: 1,
  /** The query's words are in its name. */
  name: 0.4,
  /** And its name has no others. */
  wholeName: 0.5,
  /** They are in the name of its class, which a method does not repeat. */
  container: 0.3,
  pairs: 0.3,
  definition: 2,
  message: 2,
  meaning: 0.5,
  // Factors for units that are seldom the answer.
  member: 0.6,
  passage: 0.7,
  test: 0.5,
  bodiless: 0.8,
};

/** Which of several namesakes is meant: factors, against 1 for a public type of just that spelling. */
export const DEFINITION = {
  function: 0.85,
  /** Methods, constants and variables. */
  other: 0.7,
  /** Fields, and blocks that only add to a type. */
  mention: 0.4,
  otherSpelling: 0.6,
  otherQualifier: 0.4,
  private: 0.85,
};
