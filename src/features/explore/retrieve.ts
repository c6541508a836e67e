// The searches behind one question.
import type { CallContext } from '../../platform/call-context.js';
import { type Hit, topHits } from '../../search/hits.js';
import type { Query } from '../../search/query.js';
import type { Scope } from '../../search/scope.js';
import { type Search, search } from '../../search/search.js';
import { FILE_ROLES, type FileRole } from '../../files/roles.js';
import { nameOf } from '../../files/paths.js';
import type { Codebase, Piece } from './codebase.js';
import { isAboutOtherLanguage } from './focus.js';
import { ranked, type Relevance } from './relevance.js';
import { RETRIEVAL } from './weights.js';

export const GUIDE_ROLES: FileRole[] = ['docs', 'example'];
export const PROSE_ROLES: FileRole[] = [...GUIDE_ROLES, 'test'];
const CODE_ROLES = FILE_ROLES.filter((role) => !PROSE_ROLES.includes(role));
const PROSE_LANGUAGES = ['markdown', 'text'];
/** Release notes and proposals say what was, or might be. */
const HISTORY =
  /(^|\/)(change(s|logs?)|history|news|releases?|release[-_]notes|blog|decisions|adrs?|rfcs?|proposals)\b/i;
const ABOUT_HISTORY = /\b(changelog|history|released?|introduced|since|rationale|proposal|rfc)\b/i;

export interface Found {
  search: Search;
  /** Not spread over files: several functions of one file often make the answer. */
  hits: Hit[];
}

/** Searches within one scope. */
export class Retriever {
  constructor(
    private readonly codebase: Codebase,
    private readonly scope: Scope,
    private readonly context: CallContext,
  ) {}

  /** The code itself, with tests only if they are asked for. A folder of tests or docs has no other. */
  async code(query: Query): Promise<Found> {
    const roles = [...CODE_ROLES, ...query.roles];
    const found = await this.#find(query, { ...this.scope, roles }, RETRIEVAL.files, RETRIEVAL.pieces);
    return found.search.filesInScope > 0 ? found : this.anything(query);
  }

  anything(query: Query): Promise<Found> {
    return this.#find(query, this.scope, RETRIEVAL.files, RETRIEVAL.pieces);
  }

  /** What describes the code or uses it. A guide to a package need not lie in its folder. */
  async prose(query: Query, roles: FileRole[]): Promise<Found & { relevance: Relevance }> {
    const { under, languages } = this.scope;
    const scope = { under, roles, languages: languages && [...languages, ...PROSE_LANGUAGES] };
    const found = await this.#find({ ...query, roles }, scope, RETRIEVAL.proseFiles, RETRIEVAL.prosePieces);
    const hits = found.hits.filter(
      ({ file: { path }, kind }) =>
        kind !== 'key' &&
        (!HISTORY.test(path) || ABOUT_HISTORY.test(query.text)) &&
        (!languages || !isAboutOtherLanguage(path, languages)),
    );
    const scores = new Map<string, [Piece, number]>();
    for (const hit of hits) {
      // Docs that are kept for each version repeat their sections.
      const key = hit.kind === 'section' ? `${nameOf(hit.file.path)}#${hit.name}` : `${hit.file.path}:${hit.startLine}`;
      if (!scores.has(key)) scores.set(key, [this.codebase.pieceOfHit(hit), hit.score]);
    }
    return { ...found, hits, relevance: ranked(scores.values()) };
  }

  async #find(query: Query, scope: Scope, files: number, pieces: number): Promise<Found> {
    const { index } = this.codebase;
    const found = await search(index, query, { limit: files, scope }, this.context);
    return { search: found, hits: topHits(index, found.files, pieces, 1) };
  }
}

/** The words that the code has neither as they are nor in other words. */
export function unknownWords({ evidence }: Search): string[] {
  const isParaphrased = (word: string): boolean =>
    evidence.words.some(
      ({ label, forms }) => label === word && forms.some(({ weight }) => weight >= RETRIEVAL.paraphrase),
    );
  return evidence.absentWords.filter((word) => !isParaphrased(word));
}

/** The share of the question that some of its words make, with rare ones counting for more. */
export function shareOf(words: string[], { evidence }: Search): number {
  return evidence.words.reduce((sum, { label, share }) => sum + (words.includes(label) ? share : 0), 0);
}
