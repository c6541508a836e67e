// How likely a file is to be the answer before its words are looked at.
import type { QueryAcross } from './named-repositories.js';
import type { Corpus } from './corpus.js';
import { PRIOR, ROLE_WEIGHTS } from './weights.js';

/** A factor for each slot, 1 for plain source. */
export function priorsOf(
  { roles, languages, text, repositories = [] }: QueryAcross,
  corpus: Corpus,
): (slot: number) => number {
  const namesVersion = /\bv\d/i.test(text);
  return (slot) => {
    const { role } = corpus.terms.documents[slot]!;
    const isOtherLanguage =
      languages.length > 0 && role !== 'docs' && !languages.includes(corpus.files[slot]!.language ?? '');
    const isInNamed =
      repositories.length > 0 && repositories.includes(corpus.index.locationOf(corpus.files[slot]!)!.root.name);
    return (
      (isInNamed ? PRIOR.namedRepository : 1) *
      (roles.includes(role) ? PRIOR.askedRole : ROLE_WEIGHTS[role]) *
      (isOtherLanguage ? PRIOR.otherLanguage : 1) *
      (corpus.isSuperseded[slot] && !namesVersion ? PRIOR.superseded : 1)
    );
  };
}
