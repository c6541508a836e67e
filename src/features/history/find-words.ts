// The commits that some words are about: by their messages, and by the symbols that they changed.
import { join } from 'node:path';
import { COMMIT_MARK } from '../../files/git-patches.js';
import { fieldsOf } from '../../files/git-process.js';
import { pathWithin } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import { maskSecrets } from '../../files/secrets.js';
import { Pace } from '../../platform/pace.js';
import { search } from '../../search/search.js';
import { snapshotOf } from '../../snapshot/indexes.js';
import { splitWords, stem as stemOf, stemsOf } from '../../syntax/terms/words.js';
import { followLines } from './follow-lines.js';
import { withoutTrailers } from '../versions/messages.js';
import { HEADER_FORMAT, readHeader, type Repository } from './repository.js';
import { dayOf, newestFirst, NO_TRAIL, type Touch, type Trail } from './trail.js';

const MAX_STEMS = 12;
const MAX_FOUND = 40;
const FOLLOWED_SYMBOLS = 3;
/** What a word counts for in each part of a commit. */
const WEIGHTS = { subject: 1, body: 0.6, newCode: 0.6, symbol: 0.45, newSymbol: 0.9 };
/** A message of this many words counts half: a long one holds any word. */
const LONG_MESSAGE = 300;
/** Below this share of the query's weight, or of the best commit's score, a commit is no match. */
const MIN_SHARE = { query: 0.35, best: 0.7 };
/** The words of asking about history, which say nothing of what is asked about. */
const ASKING = new Set(stemsOf('why when who commit history introduced added changed last first reason originally'));

interface Candidate {
  touch: Touch;
  /** By stem. */
  weights: Map<string, number>;
  subjectWords: number;
  isBirth?: boolean;
}

export async function findWords(repository: Repository, text: string): Promise<Trail> {
  const all = [...new Set(stemsOf(text))];
  const telling = all.filter((stem) => !ASKING.has(stem));
  const stems = (telling.length > 0 ? telling : all).slice(0, MAX_STEMS);
  if (stems.length === 0) return NO_TRAIL;
  const [{ candidates, total, gap }, symbols] = await Promise.all([
    byMessage(repository, stems),
    symbolsAbout(repository, text),
  ]);
  const pace = new Pace(repository.context.signal);
  for (const { trail, title } of symbols) {
    const named = stems.filter((stem) => stemsOf(title).includes(stem));
    for (const touch of trail.touches) {
      if (pace.isDue) await pace.rest();
      const isBirth = touch.sha === trail.introducedBy;
      const known = candidates.get(touch.sha) ?? { touch, weights: new Map<string, number>(), subjectWords: Infinity };
      const brought = newWordsOf(touch, isBirth);
      for (const stem of stems) {
        const byName = named.includes(stem) ? (isBirth ? WEIGHTS.newSymbol : WEIGHTS.symbol) : 0;
        const [before, here] = [
          known.weights.get(stem) ?? 0,
          Math.max(byName, brought.has(stem) ? WEIGHTS.newCode : 0),
        ];
        if (here > 0) known.weights.set(stem, Math.max(before, here) + Math.min(before, here) / 4);
      }
      // New code is its own hunk.
      if (!known.touch.note)
        known.touch = {
          ...touch,
          ...(isBirth && { path: undefined }),
          note: `${isBirth ? 'adds' : 'changes'} ${title}`,
        };
      candidates.set(touch.sha, { ...known, isBirth: known.isBirth || (isBirth && named.length === stems.length) });
    }
  }
  const holders = (stem: string): number => [...candidates.values()].filter(({ weights }) => weights.has(stem)).length;
  const rarityOf = (count: number): number => Math.log(1 + total / count);
  const counts = stems.map(holders);
  // A word that no commit has tells none apart, so it counts as the commonest.
  const rarity = new Map(stems.map((stem, at) => [stem, rarityOf(counts[at] || Math.max(1, ...counts))]));
  const whole = [...rarity.values()].reduce((sum, each) => sum + each, 0);
  const ranked = [...candidates.values()]
    .map((candidate) => {
      const held = [...candidate.weights].reduce((sum, [stem, weight]) => sum + weight * rarity.get(stem)!, 0);
      // Of two subjects with the same words, the shorter is more about them.
      return { ...candidate, score: (held / whole) * (1 + 0.1 / Math.max(1, candidate.subjectWords / stems.length)) };
    })
    .sort((a, b) => b.score - a.score || a.touch.time - b.touch.time);
  const floor = Math.max(MIN_SHARE.query, (ranked[0]?.score ?? 0) * MIN_SHARE.best);
  const kept = ranked.filter(({ score }) => score >= floor).slice(0, MAX_FOUND);
  return {
    touches: newestFirst(kept.map(({ touch }, rank) => ({ ...touch, rank }))),
    introducedBy: kept.find(({ isBirth }) => isBirth)?.touch.sha,
    bestMatch: kept[0]?.touch.sha,
    unmatched:
      kept[0] &&
      [...new Set(splitWords(text))].filter(
        (word) => stems.includes(stemOf(word)) && !kept[0]!.weights.has(stemOf(word)),
      ),
    passedOver: 0,
    gap,
  };
}

/** The words that a commit brought into a symbol. No search may tell what a secret is. */
function newWordsOf({ texts, path }: Touch, isBirth: boolean): Set<string> {
  const { before = [], after = [] } = texts ?? {};
  const [was, is] = [new Set(isBirth ? [] : before), new Set(after)];
  const wordsOf = (lines: string[]): string[] => stemsOf(maskSecrets(lines.join('\n'), path));
  const gone = new Set(wordsOf([...was].filter((line) => !is.has(line))));
  return new Set(wordsOf(after.filter((line) => !was.has(line))).filter((stem) => !gone.has(stem)));
}

async function byMessage(
  repository: Repository,
  stems: string[],
): Promise<Pick<Trail, 'gap'> & { candidates: Map<string, Candidate>; total: number }> {
  const { head, path, git, maxCommits } = repository;
  const scope = ['--no-merges', head, '--', ...(path ? [path] : [])];
  // A stem may end in a letter that its word lacks, as "retri" does.
  const greps = stems.map((stem) => `--grep=${stem.length > 3 ? stem.replace(/[ie]$/, '') : stem}`);
  const [outcome, count] = await Promise.all([
    repository.walk([`${HEADER_FORMAT}%n%B`, '-z', '--fixed-strings', '--regexp-ignore-case', ...greps, ...scope]),
    git.ask(['rev-list', '--count', `--max-count=${maxCommits}`, ...scope]),
  ]);
  const candidates = new Map<string, Candidate>();
  const pace = new Pace(repository.context.signal);
  let oldest: ReturnType<typeof readHeader> | undefined;
  for (const field of fieldsOf(outcome.output)) {
    if (pace.isDue) await pace.rest();
    const [header = '', subject = '', ...rest] = maskSecrets(field.slice(COMMIT_MARK.length)).split('\n');
    oldest = readHeader(header);
    const [inSubject, inBody] = [stemsOf(subject), stemsOf(withoutTrailers(rest.join('\n')))];
    const bodyWeight = WEIGHTS.body / (1 + inBody.length / LONG_MESSAGE);
    const weights = new Map<string, number>();
    for (const stem of stems)
      if (inSubject.includes(stem)) weights.set(stem, WEIGHTS.subject);
      else if (inBody.includes(stem)) weights.set(stem, bodyWeight);
    if (weights.size > 0 && !repository.isIgnored(oldest.sha))
      candidates.set(oldest.sha, { touch: oldest, weights, subjectWords: inSubject.length });
  }
  const stop = outcome.isOk ? undefined : { kind: 'limit' as const, since: oldest && dayOf(oldest.time) };
  return { candidates, total: Number(count) || 1, gap: stop ?? repository.edge };
}

/** The few symbols of today's code that fit the words best, each with its commits. */
async function symbolsAbout(repository: Repository, text: string): Promise<{ title: string; trail: Trail }[]> {
  const { location, context, git } = repository;
  const { hits } = await search(await snapshotOf(location, context), text, { limit: 12 }, context);
  const symbols = hits.flatMap(({ file, symbol, name: title, role }) => {
    const absolutePath = join(location.root.path, file.path);
    const path = pathWithin(git.layout.top, absolutePath);
    if (!symbol || !path || role !== 'source' || !isUnder(file.path, location.relativePath)) return [];
    const lines = { path, name: symbol.name, startLine: symbol.leadLine, endLine: symbol.endLine };
    return [{ title, lines, absolutePath }];
  });
  return Promise.all(
    symbols.slice(0, FOLLOWED_SYMBOLS).map(async ({ title, lines, absolutePath }) => ({
      title,
      trail: await followLines(repository, lines, absolutePath),
    })),
  );
}
