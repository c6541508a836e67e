// The repositories that a question names, as "how does express match a route" does.
import { stemsOf } from '../syntax/terms/words.js';
import { nameOf } from '../files/paths.js';
import type { Query } from './query.js';
import { FRAMING_WORTH, isFiller } from './weights.js';

const TOKEN = /(?<cue>\b(?:in|does|did)\s+)?(?<token>[@\w][\w./-]*\w)(?<owns>['’]s\b)?/g;

/** A name of one plain word counts only where the sentence treats it as a name: "in flask", "flask's". */
function tokensUsedAsNames(text: string): Set<string> {
  const matches = [...text.toLowerCase().matchAll(TOKEN)].map(({ groups }) => groups!);
  return new Set(matches.flatMap(({ cue, token, owns }) => (cue || owns || /[-/]/.test(token!) ? token! : [])));
}

/** A repository's code seldom says its own name, so those words then count for little. */
export function withNamedRepositories(query: Query, names: string[]): Query {
  const tokens = tokensUsedAsNames(query.text);
  const tokenOf = (name: string): string | undefined =>
    [name, nameOf(name), nameOf(name.replace(/^\w+:|(?<=\w)@.*/g, ''))]
      .map((spelling) => spelling.toLowerCase())
      .find((spelling) => tokens.has(spelling));
  const repositories = tokens.size > 0 ? names.filter(tokenOf) : [];
  if (repositories.length === 0) return query;
  const stems = new Set(repositories.flatMap((name) => stemsOf(tokenOf(name)!)));
  const isAllAsked = query.words.every(({ stem, worth }) => isFiller(worth) || stems.has(stem));
  const words = query.words.map((word) =>
    stems.has(word.stem) && !isAllAsked ? { ...word, worth: FRAMING_WORTH } : word,
  );
  return { ...query, words, repositories };
}
