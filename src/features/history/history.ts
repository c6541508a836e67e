// Why code is as it is. Import it with `await import()`: it loads the stemmer and the index.
import { sumOf } from '../../platform/collections.js';
import type { Location } from '../../files/location.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { stemsOf } from '../../syntax/terms/words.js';
import { type Commit, readCommits } from './commits.js';
import { followFile, followFolder } from './follow-file.js';
import { followLines } from './follow-lines.js';
import { wholePattern } from '../versions/likeness.js';
import { withoutTrailers } from '../versions/messages.js';
import { findByQuery } from './queries.js';
import { Repository } from './repository.js';
import type { Span, Trail } from './trail.js';

/** With neither, the subject is the whole file or folder. */
export interface Subject {
  /** Of the file, and the name of the symbol that they are. */
  lines?: Span & { name?: string };
  query?: string;
  /** A question, whose words decide which commits have first claim to room. */
  about?: string;
}

export interface Page {
  offset: number;
  commits: number;
  /** How many of them get a hunk. */
  hunks: number;
}

export interface History extends Omit<Trail, 'touches'> {
  /** The page's, with the first claim to room first; then the introducing one, if it is not among them. */
  commits: (Commit & { age: number })[];
  total: number;
}

async function trailOf(repository: Repository, { lines, query }: Subject): Promise<Trail> {
  const { location, path } = repository;
  if (query) return findByQuery(repository, query);
  if (lines) return followLines(repository, { ...lines, path }, location.absolutePath);
  return location.isFolder ? followFolder(repository, path) : followFile(repository, path);
}

export async function historyOf(
  location: Location,
  subject: Subject,
  page: Page,
  context: CallContext,
): Promise<History> {
  const repository = await Repository.open(location, context);
  const { touches, ...trail } = await trailOf(repository, subject);
  if (page.offset > 0 && page.offset >= touches.length)
    throw new ToolError('invalid', `offset is past the end: the number of commits is ${touches.length}.`);
  const chosen = touches
    .toSorted((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    .slice(page.offset, page.offset + page.commits);
  const first = touches.find(({ sha }) => sha === trail.introducedBy);
  // New code is its own hunk, and the caller can read it as it is today.
  const hunks = chosen.filter((touch) => touch.path && (trail.literal || touch !== first)).slice(0, page.hunks);
  if (first && !chosen.includes(first)) chosen.push(first);
  if (first && trail.literal && !hunks.includes(first)) hunks.push(first);
  const holding = trail.literal ? wholePattern(trail.literal) : undefined;
  const read = await readCommits(repository, chosen, { hunks, holding });
  const commits = subject.about ? nearestFirst(read, subject.about) : read;
  const ageOf = ({ sha }: Commit): number => touches.findIndex((touch) => touch.sha === sha);
  return { ...trail, commits: commits.map((commit) => ({ ...commit, age: ageOf(commit) })), total: touches.length };
}

/** A word counts by how few of the commits have it. One in a line that a commit only rewrote does not count. */
function nearestFirst(commits: Commit[], question: string): Commit[] {
  const stems = commits.map(({ subject, body, hunk }) => {
    const signed = (sign: string): string[] => stemsOf(hunk?.lines.filter((line) => line[0] === sign).join(' ') ?? '');
    const removed = new Set(signed('-'));
    return new Set([
      ...stemsOf(`${subject} ${withoutTrailers(body)}`),
      ...signed('+').filter((stem) => !removed.has(stem)),
    ]);
  });
  const weights = [...new Set(stemsOf(question))].map((stem) => ({
    stem,
    weight: 1 / stems.filter((own) => own.has(stem)).length,
  }));
  const scores = stems.map((own) => sumOf(weights, ({ stem, weight }) => (own.has(stem) ? weight : 0)));
  return [...commits.keys()].sort((a, b) => scores[b]! - scores[a]!).map((at) => commits[at]!);
}
