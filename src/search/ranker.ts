// The ranker's front door: candidates, their features, one scorer.
import { LRUCache } from 'lru-cache';
import type { Snapshot } from '../model/snapshot.js';
import type { Terms } from '../model/terms.js';
import type { Pace } from '../platform/pace.js';
import { findCandidates } from './candidates.js';
import { Corpus } from './corpus.js';
import { type Evidence, gatherEvidence } from './evidence.js';
import { fileFeatures, type Findings } from './features/file-features.js';
import { lackOf, verdictFeatures } from './features/verdict-features.js';
import { type PlacedFrame, placeFrames } from './frames.js';
import type { Meaning } from './meaning.js';
import type { Query } from './query.js';
import { type RankedFile, rankFiles, scoreFiles } from './rank-files.js';
import type { Scope } from './scope.js';
import { highest, scoreRows, sigmoid } from './scorer.js';
import { WEIGHTS } from './weights.js';

const CACHED_SCOPES = 8;
/** If one place has this share of a title's words, the thing is not called absent. */
const WHOLE_TITLE = 0.95;

export interface Ranking {
  query: Query;
  evidence: Evidence;
  /** Best first. */
  files: RankedFile[];
  filesInScope: number;
  /** Those of the query's stack trace that lie in scope, outermost first. */
  frames: PlacedFrame[];
  /** The chance that the first file holds the answer. */
  confidence: number;
  /** The chance that anything in scope does. */
  presence: number;
  /** What the features were read from. */
  findings: Findings;
}

export class Ranker {
  readonly #corpora = new LRUCache<string, Corpus>({ max: CACHED_SCOPES });
  #terms?: Terms;

  constructor(readonly index: Snapshot) {}

  async rank(
    query: Query,
    { scope = {}, limit, meaning }: { scope?: Scope; limit: number; meaning?: Meaning },
    linesOf: Findings['linesOf'],
    pace: Pace,
  ): Promise<Ranking> {
    const terms = await this.index.terms();
    const corpus = await pace.step(() => this.#corpusOf(terms, scope));
    const evidence = await gatherEvidence(query, corpus, pace);
    const frames = await pace.step(() => placeFrames(query.frames, corpus));
    const findings = await findCandidates({ query, evidence, corpus, frames, linesOf }, limit, pace, meaning);
    const table = await pace.step(() => fileFeatures(findings));
    const scores = await pace.step(() => scoreFiles(findings, table, meaning));
    const verdict = scores.length > 0 && verdictFeatures(lackOf(findings), table, scores);
    const chanceOf = (name: 'confidence' | 'presence'): number =>
      verdict ? sigmoid(scoreRows(WEIGHTS[name], verdict, 1)[0]!) : 0;
    return {
      query,
      evidence,
      files: await pace.step(() => rankFiles(findings, scores, meaning)),
      filesInScope: corpus.count,
      frames,
      confidence: chanceOf('confidence'),
      presence: frames.length > 0 || highest(table.bestTitleHeld!) > WHOLE_TITLE ? 1 : chanceOf('presence'),
      findings,
    };
  }

  #corpusOf(terms: Terms, scope: Scope): Corpus {
    if (terms !== this.#terms) this.#corpora.clear();
    this.#terms = terms;
    const key = JSON.stringify(scope);
    let corpus = this.#corpora.get(key);
    if (!corpus) this.#corpora.set(key, (corpus = new Corpus(this.index, terms, scope)));
    return corpus;
  }
}
