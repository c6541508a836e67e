// The numbers that `explore` depends on. A relevance is relative: the best piece has 1.

export const RETRIEVAL = {
  /** How many files, and then how many of their symbols and passages, each search puts forward. */
  files: 40,
  pieces: 120,
  /** How much a piece's own match counts, as a power, beside that of its file at 1. */
  ownMatch: 0.5,
  /** In a question with several parts, the share of a part's ranking that its own words decide. */
  ownWords: 0.5,
};

export const SELECTION = {
  /** Relevance ends here: below it a piece is at most a lead. */
  sourceFloor: 0.5,
  leadFloor: 0.3,
  /** What each further piece of one file keeps. */
  nextInFile: 0.9,
  pieces: 12,
  leads: 10,
  /** When the evidence is weak, a guess is not worth much reading. */
  weakPieces: 3,
  /** The share of the room that is kept for leads. */
  leadRoom: 0.1,
};

export const FOLD = {
  /** The lines that the best piece may take, and the fewest that are worth showing of any. */
  mostLines: 60,
  fewestLines: 12,
  /** Over how many lines a match's pull falls by half: what follows it matters more than what precedes it. */
  reachBelow: 5,
  reachAbove: 2,
  /** A match in a comment, against 1 for one in code. */
  commentMatch: 0.6,
  /** The start of the body, and a line that calls another piece of the answer, against 1 for the best match. */
  head: 0.5,
  call: 1,
  /** What a line of a long comment is worth, against 1 for code. */
  longComment: 0.2,
};

/** Below this share of the question's words in one place, the evidence is weak. */
export const WEAK_COVERAGE = 0.4;
