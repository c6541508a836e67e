// Where lines came from that git takes for new: they may have been moved or renamed in the same commit.
import { type Excerpt, type FilePatch, parsePatches } from '../../files/git-patches.js';
import { fieldsOf } from '../../files/git-process.js';
import { parentPath } from '../../files/paths.js';
import { listingOf } from '../../files/listing/listings.js';
import { splitLines } from '../../files/text.js';
import { Pace } from '../../platform/pace.js';
import { qualifiedName } from '../../syntax/facts.js';
import { symbolsOfVersion } from '../versions/parser.js';
import { gistOf, likeness, wholePattern, wordPairsOf } from '../versions/likeness.js';
import { headingIn } from './anchor.js';
import { HEADER_FORMAT, type Repository } from './repository.js';
import type { Span } from './trail.js';

/** A line with fewer letters and digits could be from anywhere. */
const MIN_GIST = 8;
const MAX_PARSED_FILES = 3;
/** How much of the lines another file must have lost to be their source, with and without the name. */
const MIN_SHARE = { named: 0.3, unnamed: 0.6 };
/** How alike an earlier symbol must be. */
const MIN_LIKENESS = { sameName: 0.3, samePlace: 0.5, other: 0.7 };
/** A symbol this short is boilerplate if more files than this, in the folder that it left, declare it alike. */
const BOILERPLATE = { wordPairs: 25, files: 3 };

/** Lines as a commit left them, and what git holds that they were. */
export interface Arrival {
  sha: string;
  path: string;
  previousPath?: string;
  before: Excerpt;
  after: Excerpt;
  /** The name of the symbol that they are. */
  name?: string;
}

export interface Origin extends Span {
  path: string;
  lines: string[];
  name?: string;
  /** With its type's name. */
  title?: string;
}

/** A file that lost lines in the commit. */
interface Loser {
  path: string;
  lost: Excerpt[];
  /** Of the lines that arrived. */
  share: number;
}

function loserOf({ previousPath, hunks }: FilePatch, gists: Set<string>): Loser {
  const lost = hunks.map(({ before }) => before);
  const shared = new Set(lost.flatMap(({ lines }) => lines.map(gistOf).filter((gist) => gists.has(gist))));
  return { path: previousPath!, lost, share: shared.size / (gists.size || 1) };
}

const byNumber = (excerpts: Excerpt[]): Map<number, string> =>
  new Map(excerpts.flatMap(({ startLine, lines }) => lines.map((text, at) => [startLine + at, text])));

/** `source` is a file that they were taken from, though they were no symbol of their own there. */
export async function originOf(
  repository: Repository,
  arrival: Arrival,
): Promise<{ origin?: Origin; source?: string }> {
  const flags = [HEADER_FORMAT, '--patch', '--unified=0', '--no-renames', '--diff-filter=MD'];
  const { output } = await repository.show([arrival.sha], flags);
  const files = (await parsePatches(output))[0]?.files.filter(({ previousPath }) => previousPath) ?? [];
  const gists = new Set(arrival.after.lines.map(gistOf).filter(({ length }) => length >= MIN_GIST));
  const losers: Loser[] = [];
  const pace = new Pace(repository.context.signal);
  for (const file of files) {
    losers.push(loserOf(file, gists));
    if (pace.isDue) await pace.rest();
  }
  losers.sort((a, b) => b.share - a.share);
  const best = gists.size > 1 && losers[0] && losers[0].share >= MIN_SHARE.unnamed ? losers[0] : undefined;
  if (!arrival.name) return { origin: best && linesLost(best, gists) };
  return {
    origin: await earlierSymbol(repository, { ...arrival, name: arrival.name }, losers, files),
    source: best?.path,
  };
}

/** The run of lost lines that holds most of those that arrived, less its ends that hold none. */
function linesLost({ path, lost }: Loser, gists: Set<string>): Origin {
  const hasArrived = (text: string): boolean => gists.has(gistOf(text));
  const count = ({ lines }: Excerpt): number => lines.filter(hasArrived).length;
  const run = lost.reduce((best, each) => (count(each) > count(best) ? each : best));
  const [first, last] = [run.lines.findIndex(hasArrived), run.lines.findLastIndex(hasArrived)];
  return {
    path,
    startLine: run.startLine + first,
    endLine: run.startLine + last,
    lines: run.lines.slice(first, last + 1),
  };
}

async function earlierSymbol(
  repository: Repository,
  { sha, previousPath, before, after, name }: Arrival & { name: string },
  losers: Loser[],
  files: FilePatch[],
): Promise<Origin | undefined> {
  const pattern = wholePattern(name);
  const promise = ({ path, lost, share }: Loser): number =>
    share +
    MIN_SHARE.named *
      Number(lost.some(({ lines }) => lines.some((text) => text.includes(name) && pattern.test(text)))) +
    Number(path === previousPath && before.lines.some(gistOf));
  const suspects = losers
    .map((loser) => ({ ...loser, promise: promise(loser) }))
    .filter((loser) => loser.promise >= MIN_SHARE.named)
    .sort((a, b) => b.promise - a.promise)
    .slice(0, MAX_PARSED_FILES);
  if (suspects.length === 0) return undefined;
  const { location, context } = repository;
  const [texts, listing] = await Promise.all([
    repository.texts(suspects.map(({ path }) => `${sha}^:${path}`)),
    listingOf(location, context),
  ]);
  const isAdded = (line: string): boolean =>
    files.some(({ hunks }) => hunks.some(({ after }) => after.lines.includes(line)));
  const arrived = wordPairsOf(after.lines, name);
  const candidates: (Origin & { score: number })[] = [];
  for (const { path, lost } of suspects) {
    const text = texts.get(`${sha}^:${path}`) ?? '';
    const [all, headings] = [splitLines(text), byNumber(lost)];
    const symbols = await symbolsOfVersion(listing, path, text, context);
    for (const [at, symbol] of symbols.entries()) {
      const { leadLine: startLine, endLine, nameLine } = symbol;
      const isSameName = symbol.name === name;
      const isSamePlace =
        path === previousPath && nameLine >= before.startLine && nameLine < before.startLine + before.lines.length;
      const heading = headings.get(nameLine);
      // One of another name that lives on is a sibling, however alike.
      const isGone = heading !== undefined && (isSameName || !isAdded(heading));
      if (!isGone && !(isSameName && isSamePlace)) continue;
      const lines = all.slice(startLine - 1, endLine);
      const alike = likeness(wordPairsOf(lines, symbol.name), arrived);
      const score = alike + Number(isSameName) + Number(isSameName && path === previousPath) / 2;
      const needed = isSameName ? MIN_LIKENESS.sameName : isSamePlace ? MIN_LIKENESS.samePlace : MIN_LIKENESS.other;
      if (alike >= needed || (isSameName && isSamePlace))
        candidates.push({
          path,
          startLine,
          endLine,
          lines,
          name: symbol.name,
          title: qualifiedName(symbols, at),
          score,
        });
    }
  }
  const [best] = candidates.sort((a, b) => b.score - a.score);
  const isDoubtful = best && best.path !== previousPath && arrived.size < BOILERPLATE.wordPairs;
  return isDoubtful && (await isBoilerplate(repository, sha, best)) ? undefined : best;
}

/** A short member that many types have alike may come and go in one commit, and has not moved for that. */
async function isBoilerplate({ git }: Repository, sha: string, { lines, name, path }: Origin): Promise<boolean> {
  const heading = headingIn(lines, name!)?.trim() ?? name!;
  const flags = ['--files-with-matches', '--fixed-strings', '--no-textconv', '--no-recurse-submodules', '-z'];
  const { output } = await git.attempt(['grep', ...flags, '-e', heading, `${sha}^`, '--', parentPath(path) || '.']);
  return fieldsOf(output).length > BOILERPLATE.files;
}
