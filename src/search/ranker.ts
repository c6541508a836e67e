// The ranker's front door.
import { LRUCache } from 'lru-cache';
import type { Snapshot } from '../model/snapshot.js';
import type { Terms } from '../model/terms.js';
import { type Evidence, gatherEvidence } from './evidence.js';
import type { Meaning } from './meaning.js';
import type { Query } from './query.js';
import { type RankedFile, rankFiles } from './rank-files.js';
import { Corpus } from './corpus.js';
import type { Scope } from './scope.js';

/** How many files get the close look. More changes the first ten too seldom to be worth the time. */
const CANDIDATE_FILES = 30;
/** The first pass already puts the files that define a name ahead. */
const LOOKUP_CANDIDATE_FILES = 10;
const CACHED_SCOPES = 8;

export interface Ranking {
  query: Query;
  evidence: Evidence;
  /** Best first. */
  files: RankedFile[];
  filesInScope: number;
}

export class Ranker {
  readonly #corpora = new LRUCache<string, Corpus>({ max: CACHED_SCOPES });
  #generation = -1;
  #terms?: Terms;

  constructor(readonly index: Snapshot) {}

  rank(query: Query, scope: Scope, limit: number, meaning?: Meaning): Ranking {
    return this.index.readTerms((terms) => {
      const corpus = this.#corpusOf(terms, scope);
      const evidence = gatherEvidence(query, corpus);
      const candidates = Math.max(limit, evidence.isLookup ? LOOKUP_CANDIDATE_FILES : CANDIDATE_FILES);
      const files = rankFiles(query, evidence, corpus, candidates, meaning);
      return { query, evidence, files, filesInScope: corpus.count };
    });
  }

  #corpusOf(terms: Terms, scope: Scope): Corpus {
    if (terms !== this.#terms || this.index.generation !== this.#generation) this.#corpora.clear();
    [this.#terms, this.#generation] = [terms, this.index.generation];
    const key = JSON.stringify(scope);
    let corpus = this.#corpora.get(key);
    if (!corpus) this.#corpora.set(key, (corpus = new Corpus(this.index, terms, scope)));
    return corpus;
  }
}
