// The numbers that `explore` depends on. A relevance is relative: the best piece has 1.

export const RETRIEVAL = {
  /** How many files, and then how many of their symbols and passages, a search of the code puts forward. */
  files: 30,
  pieces: 300,
  /** The same for docs, examples and tests. */
  proseFiles: 12,
  prosePieces: 40,
  /** How much of a word's evidence the code's usual term for it gives. */
  paraphrase: 0.6,
  /** In a question with several parts, how much a part's own words count, as a power; the whole has the rest. */
  ownWords: 0.4,
  /** The relevance of a piece that only the other of those two searches found. */
  unfound: 0.1,
};

/** What is known about a piece of code, each from 0 to about 1, and what it adds to the piece's score. */
export const SIGNAL_WEIGHTS = {
  /** Its file's score, against the best file's. */
  file: 3,
  /** BM25 of its own lines, against the best piece's. */
  text: 3,
  /** The share of the question that it holds at all, against the best piece's. */
  coverage: 1,
  /** Its name and the question cover each other. */
  name: 1.5,
  /** It defines something that the question spells as code. */
  definition: 1.5,
  /** One of its strings holds the question word for word. */
  message: 3,
  /** Behaviour lives in functions of some length, which BM25 holds against them. */
  length: 2.8,
  /** A type only declares: its methods are pieces of their own. */
  type: -0.8,
  /** Lines outside any symbol are imports and licence notices, mostly. */
  passage: -1,
  /** A test in the file that it tests. */
  test: -1.5,
  /** The more symbols a file has, the less its score says of each. */
  crowd: -1,
  /** The best matches call it, use it, hold it as a method, or declare what it implements. */
  called: 1.2,
  calling: 0.5,
  member: 1.1,
  implementing: 2,
  /** The docs, examples and tests that match best name it, name something in its file, or bear its file's name. */
  named: 0.6,
  namedFile: 0.5,
  namesakeFile: 1.1,
  /** Only in a question about a flow: it calls many functions, or lies in an optional part that is not asked about. */
  hub: 1.5,
  addOn: -2,
};

export type Signals = Partial<Record<keyof typeof SIGNAL_WEIGHTS, number>>;

export const RANKING = {
  /** A piece that scores this much less than another has half its relevance. */
  halving: 2.5,
  /** A function is no likelier for having more lines than this. */
  fullLines: 50,
  /** How many of the best matches vouch for their neighbours, and how many of those have their users looked up. */
  seeds: 12,
  usedSeeds: 6,
  /** How many passages of docs, examples and tests vouch for what they name. */
  passages: 8,
  /** How many of the best matches are tried as hubs. */
  hubs: 20,
  /** How many of the best pieces are the core of the answer, to which others are tied. */
  core: 3,
};

/** The best relevance in a ranking that does not lead the answer. */
export const FACET = {
  guideBesideCode: 0.4,
  /** How many passages of docs and examples may come beside the code. */
  guidesBesideCode: 2,
  /** How many may be shown when they lead. */
  guides: 5,
  codeBesideGuide: 0.6,
  /** The code of an example whose description matches. */
  exampleCode: 0.95,
  /** An exception's own words fit much code that has nothing to do with the trace or the message. */
  wordsBesideError: 0.4,
  /** Beside a sure place, how many pieces may be shown for their words alone. */
  looseBesidePins: 2,
  /** What each frame further out keeps. */
  nextFrame: 0.85,
  /** Enough for a lead. */
  calledByBest: 0.27,
  usingMessage: 0.75,
  /** The definition of a name that comes with other words. */
  named: 0.8,
  /** For names alone: their callees, methods and implementations, and their users. */
  insideNamed: 0.6,
  aroundNamed: 0.3,
};

export const SELECTION = {
  /** Relevance ends here. */
  floor: 0.2,
  /** What each further piece of one file keeps. */
  nextInFile: 0.97,
};

/** By how sure the answer is: the relevance that earns a piece its source, and the most pieces and leads. */
export const SHOWN = {
  lookup: { floor: 0.45, pieces: 12, leads: 6 },
  pinned: { floor: 0.5, pieces: 7, leads: 6 },
  words: { floor: 0.38, pieces: 26, leads: 10 },
  weak: { floor: 0.5, pieces: 14, leads: 8 },
};

/** Where words match many places about as well, a line or two of each serve better than the bodies of some. */
export const SPREAD = {
  /** From this many pieces above the floor, the evidence is spread, and the floor falls to this share of itself. */
  rivals: 4,
  floor: 0.68,
  /** The best piece keeps all its lines, the second this share of them, the third its square, and so on. */
  nextKeeps: 0.5,
  /** So many pieces are shown whole if they are short. */
  wholePieces: 6,
  /** So many pieces get at least this many lines. The rest get one. */
  nearPieces: 12,
  nearLines: 2,
};

/** In characters, or as shares of the whole. */
export const ROOM = {
  /** The default budget, for which the numbers of lines are set. */
  usual: 15_400,
  /** For the lines that say how the question was understood. */
  notices: 100,
  flowShare: 0.3,
  leadShare: 0.15,
  leads: 1200,
  /** A question of names alone gets this many times the size of the code that it names, or at least `smallLookup`. */
  lookupFactor: 2.5,
  smallLookup: 2100,
};

export const FOLD = {
  /** The lines that the best piece may take, and the fewest that are worth showing of any. */
  mostLines: 40,
  fewestLines: 10,
  /** What each further piece keeps of its lines, where the evidence is not spread. */
  nextKeeps: 0.7,
  /** How fast the lines fall with relevance, as a power. */
  falloff: 2,
  /** What the question names is shown whole, up to this. */
  namedLines: 120,
  /** So is a step of the path, up to this. */
  wholeStep: 22,
  /** A message needs only the condition that leads to it. */
  messageLines: 20,
  /** Over how many lines a match's pull falls by half: what follows it matters more than what precedes it. */
  reachBelow: 5,
  reachAbove: 2,
  /** How many matching lines pull. */
  matches: 8,
  /** Against 1 for the best match in code: a match in a comment, and the start of the body. */
  commentMatch: 0.6,
  head: 0.3,
  /** A line that calls another piece of the answer, at that piece's relevance. */
  call: 1,
  /** A frame of the stack trace, or the line of the message. */
  pin: 4,
  /** A longer comment is cut to this many lines, and those that match best. */
  commentLines: 3,
  /** An excerpt of fewer lines than this goes to one or two places in the code, with one line of a comment. */
  briefLines: 10,
  briefMatches: 3,
};

export const FLOW = {
  /** How many paths are compared, each through one of the best functions. */
  targets: 3,
  steps: { up: 5, down: 3 },
  pinnedSteps: { up: 2, down: 3 },
  lookupSteps: { up: 2, down: 1 },
  /** The innermost frames of a stack trace. */
  frames: 10,
  /** A path is worth the sum of its relevances to this power, so one close match outweighs several loose ones. */
  keenness: 3,
  /** Of more callers than this, one that the question does not favour would be an arbitrary pick. */
  fewCallers: 4,
  /** The relevance that makes a caller favoured, and that a callee needs. Short functions score low, and are often next. */
  favouredCaller: 0.4,
  favouredCallee: 0.3,
  /** How many functions the search for a path between two named ones may visit. */
  visits: 150,
};

export const EVIDENCE = {
  /** Below this share of the question's words in one place, the evidence is weak. */
  weakCoverage: 0.35,
  /** Above this share of words that no file holds, too. */
  absentShare: 0.2,
  /** From here on, a string is the message that the question quotes. */
  message: 0.45,
  /** So is a template of this many fixed words, all in the question, if they are this share of it. */
  templateWords: 3,
  templateShare: 0.5,
  /** Above this share, the rest of the question is only what fills the template. */
  wholeMessage: 0.75,
  /** A question of at most this many words is generic if this many files have a place that holds them all. */
  genericWords: 2,
  genericFiles: 15,
  /** Further down than this, a place that is named after those words is so by chance. */
  namedHits: 5,
};
