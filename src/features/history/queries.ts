// Tells what a query is: a commit, a pull request's number, exact text, or words.
import { findCommit } from '../../files/git.js';
import { uniqueBy } from '../../platform/collections.js';
import { searchWithIndex } from '../../snapshot/narrowing/indexed-search.js';
import { findText } from './find-text.js';
import { findWords } from './find-words.js';
import { pullRequestsOf } from './merged-by.js';
import { HEADER_FORMAT, headersIn, type Repository } from './repository.js';
import { newestFirst, NO_TRAIL, type Trail } from './trail.js';

const QUOTED = /^(["'`])(.+)\1$/s;
const PLAIN_WORD = /^\p{L}\p{Ll}*(?:-\p{Ll}+)*$/u;
const CODE = /[=;{}<>|\\]|\w\(|\w\[/;
const IS_QUESTION = /^(?:why|when|who|how|what|which)\b|\?$/i;
/** Fewer words are often in a comment by chance. */
const MIN_MESSAGE_WORDS = 3;
const MAX_REQUEST_COMMITS = 500;

export async function findByQuery(repository: Repository, query: string): Promise<Trail> {
  const quoted = QUOTED.exec(query)?.[2];
  if (quoted) return findText(repository, quoted);
  const sha = /^[\da-f]{7,64}$/.test(query) && (await findCommit(repository.git, query));
  if (sha) return { ...NO_TRAIL, touches: [{ sha, time: 0 }], bestMatch: sha };
  if (/^#\d+$/.test(query)) return byNumber(repository, query);
  if (await isLiteral(repository, query)) return findText(repository, query);
  const byWords = await findWords(repository, query);
  if (IS_QUESTION.test(query) || byWords.unmatched?.length === 0) return byWords;
  // It may be a message that the code no longer has.
  const byText = await findText(repository, query);
  return byText.touches.length > 0 || byWords.touches.length === 0 ? byText : byWords;
}

async function isLiteral({ location, context }: Repository, query: string): Promise<boolean> {
  const words = query.split(/\s+/);
  if (words.length === 1) return !PLAIN_WORD.test(query);
  if (CODE.test(query) && !IS_QUESTION.test(query)) return true;
  if (words.length < MIN_MESSAGE_WORDS || query.includes('\n')) return false;
  return (await searchWithIndex(location, { pattern: query, syntax: 'literal' }, context)).files.length > 0;
}

async function byNumber(repository: Repository, number: string): Promise<Trail> {
  const flags = [HEADER_FORMAT, '--no-merges', '--extended-regexp', `--grep=${number}([^0-9]|$)`];
  const merged = [...(await pullRequestsOf(repository))].flatMap(([sha, request]) => (request === number ? sha : []));
  const outcomes = await Promise.all([
    repository.walk([...flags, repository.head, '--']),
    ...(merged.length > 0
      ? [repository.show(merged.slice(0, MAX_REQUEST_COMMITS), [HEADER_FORMAT, '--no-merges'])]
      : []),
  ]);
  const touches = newestFirst(uniqueBy(outcomes.flatMap(headersIn), ({ sha }) => sha));
  return { ...NO_TRAIL, touches, bestMatch: touches.at(-1)?.sha, gap: repository.edge };
}
