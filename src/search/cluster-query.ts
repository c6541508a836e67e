// What the cluster is asked for a query. As with a local index, this need only keep the answer among the candidates.
import { type TermField, tokenOfTerm } from '../cluster/terms.js';
import { compoundOf, definitionKey, keyOf, splitWords } from '../syntax/terms/words.js';
import type { Query, QueryWord } from './query.js';
import { isFiller } from './weights.js';
import { joinedTerms, listedTerms, ownTerms } from './word-forms.js';

/** Each costs the cluster a pass over its postings. */
const MOST = { words: 24, pairs: 16, names: 12, phrases: 60 };
const BOOST = { title: 2, inName: 0.25, inPath: 0.35, pair: 0.35, identifier: 0.5, definition: 3 };

const term = (field: TermField, key: number, boost: number): object => ({
  term: { [field]: { value: tokenOfTerm(key), boost } },
});

export const holding = (key: number): object => ({ term: { terms: tokenOfTerm(key) } });

const wordsOf = ({ words }: Query): QueryWord[] => words.slice(0, MOST.words);
const namesOf = ({ names }: Query): Query['names'] => names.slice(0, MOST.names);

function identifierKeys(query: Query): number[] {
  const parts = namesOf(query).map(({ name }) => splitWords(name));
  return parts.flatMap((words) => (words.length > 1 ? keyOf(compoundOf(words)) : []));
}

function wordClauses(word: QueryWord): object[] {
  const { title, prose, code } = word.counts;
  const weight = word.worth * (title > 0 ? BOOST.title : 1 + Math.log(Math.max(1, prose + code)) / 2);
  const own = keyOf(word.stem);
  if (isFiller(word.worth) || title === 0) return [term('terms', own, weight)];
  // The other forms are rarer than the word, which must not make them count for more.
  const others = [...ownTerms(word).slice(1), ...listedTerms(word)].map(([each, share]) =>
    term('terms', keyOf(each), (weight * share) / 2),
  );
  return [
    { dis_max: { queries: [term('terms', own, weight), ...others], tie_breaker: 0.2 } },
    term('nameTerms', own, weight * BOOST.inName),
    term('pathTerms', own, weight * BOOST.inPath),
  ];
}

/** The clauses that score a file by the query's words. */
export function byWords(query: Query): object[] {
  const pairs = query.pairs.slice(0, MOST.pairs).flatMap(({ words }) => joinedTerms(words));
  return [
    ...wordsOf(query).flatMap(wordClauses),
    ...pairs.map(([each]) => term('terms', keyOf(each), BOOST.pair)),
    ...identifierKeys(query).map((key) => term('terms', key, BOOST.identifier)),
  ];
}

/** Those that find a rare name or a message, which may lie in a file that has few of the other words. */
export function byNames(query: Query): object[] {
  const names = namesOf(query).filter(({ spelling }) => spelling !== 'plain');
  return [
    ...names.map(({ name, isInTitle }) => term('terms', definitionKey(name), BOOST.definition * (isInTitle ? 3 : 1))),
    ...identifierKeys(query).map((key) => term('terms', key, 1)),
    ...query.phrases.slice(0, MOST.phrases).map((key) => term('terms', key, 1)),
  ];
}

/** The terms whose worth depends on how many files hold them. All of the title's words are among them. */
export function keysToCount(query: Query): number[] {
  const words = query.words.filter(({ counts }, at) => at < MOST.words || counts.title > 0);
  const names = namesOf(query).map(({ name }) => definitionKey(name));
  return [...new Set([...words.map(({ stem }) => keyOf(stem)), ...names, ...identifierKeys(query)])];
}
