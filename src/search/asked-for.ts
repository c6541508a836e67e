// What a query asks for outright. These are rules and not fitted, since the cases seldom ask for such things.
import type { Corpus } from './corpus.js';
import type { Query } from './query.js';
import { highest, type Table } from './scorer.js';

/** In log-odds. None is a filter: many a repository, language or kind of file is called by a common word. */
const BONUS = {
  role: 1.5,
  repository: 3,
  otherLanguage: -2.5,
  /** A newer version of its folder lies beside it, and the query names none. */
  superseded: -2,
  /** Tests, docs and the like stand back unless asked for. */
  aside: -2,
  /** The query is just its name, its message, or a stack trace that ends in it. */
  name: 6,
  message: 12,
  frame: 3,
};
const SURE_MESSAGE = 0.7;

/** What to add to the score of the file at a slot. */
export function askedFor(
  { roles, languages, title, repositories = [] }: Query,
  corpus: Corpus,
): (slot: number) => number {
  const namesVersion = /\bv\d/i.test(title);
  return (slot) => {
    const [file, role] = [corpus.files[slot]!, corpus.roleAt(slot)];
    const isOtherLanguage = languages.length > 0 && role !== 'docs' && !languages.includes(file.language ?? '');
    const isInNamed = repositories.length > 0 && repositories.includes(corpus.index.locationOf(file)!.root.name);
    return (
      (isInNamed ? BONUS.repository : 0) +
      (roles.includes(role) ? BONUS.role : 0) +
      (isOtherLanguage ? BONUS.otherLanguage : 0) +
      (corpus.isSuperseded[slot] && !namesVersion ? BONUS.superseded : 0)
    );
  };
}

/** The same for a row of a table of files or of units, which tells what the query gives exactly. */
export function spelledOut(table: Table): (row: number) => number {
  const { isName, hasBody, isAside, message, innerFrame, definesTitle } = table;
  const best = highest(definesTitle!);
  const isNamed = (row: number): boolean => best > 0 && isName![row] === 1 && definesTitle![row] === best;
  // Beside the source's own, a test's definition must not sink out of sight.
  const isNamedInFront = !!isAside?.some((aside, row) => isNamed(row) && !aside);
  return (row) => {
    if (isAside?.[row]) return isNamedInFront && isNamed(row) ? BONUS.name : BONUS.aside;
    if (hasBody![row]) return 0;
    const isQuoted = message![row]! >= SURE_MESSAGE;
    return BONUS.name * Number(isNamed(row)) + BONUS.message * Number(isQuoted) + BONUS.frame * innerFrame![row]!;
  };
}
