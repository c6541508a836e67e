// The commits that changed a symbol or some lines. `git log -L` does the walk. It stops where code moves, and
// strays into a neighbour where a diff lines up badly, so at such commits it is started again from the right lines.
import { type Excerpt, parsePatches } from '../../files/git-patches.js';
import { Pace } from '../../platform/pace.js';
import { joined } from '../../platform/wording.js';
import { type Anchor, anchorAtHead, headingIn, type Lines } from './anchor.js';
import { followFile } from './follow-file.js';
import { gistOf, isFormattingOnly, wholePattern, wordsIn } from '../versions/likeness.js';
import { type Arrival, type Origin, originOf } from './origin.js';
import { HEADER_FORMAT, readHeader, type Repository } from './repository.js';
import { dayOf, type Gap, newestFirst, type Span, type Touch, type Trail } from './trail.js';

const MAX_RESTARTS = 25;
/** Lines of no symbol are lost once git follows this many more, or lines with less than this share of their words. */
const LOST = { times: 3, lines: 20, words: 0.25 };

type Step = Arrival & { time: number; parents: string[] };

const spanOf = ({ startLine, lines }: Excerpt): Span => ({ startLine, endLine: startLine + lines.length - 1 });

/** Without the blank lines and lone brackets at its ends, which a diff may give to either neighbour. */
function coreOf(lines: string[]): string {
  return lines.slice(Math.max(0, lines.findIndex(gistOf)), lines.findLastIndex(gistOf) + 1).join('\n');
}

export async function followLines(repository: Repository, onDisk: Lines, absolutePath: string): Promise<Trail> {
  const { anchor: first, uncommitted, isOpaque } = await anchorAtHead(repository, onDisk, absolutePath);
  const ofFile = async (gap: Gap): Promise<Trail> => ({
    ...(await followFile(repository, onDisk.path)),
    introducedBy: undefined,
    gap,
  });
  if (isOpaque) return ofFile({ kind: 'opaque' });
  const trail: Trail = { touches: [], passedOver: 0, uncommitted };
  let anchor = first;
  for (let restarts = 0; anchor && restarts < MAX_RESTARTS; restarts++)
    anchor = await extend(repository, trail, anchor);
  if (anchor) trail.gap = { kind: 'limit', since: dayOf(trail.touches.at(-1)?.time ?? 0) };
  if (trail.gap?.kind === 'partial' && trail.touches.length === 0) return ofFile({ kind: 'partial' });
  return { ...trail, touches: newestFirst(trail.touches) };
}

/** Adds the commits of one walk to the trail, and returns where the next one starts. */
async function extend(repository: Repository, trail: Trail, anchor: Anchor): Promise<Anchor | undefined> {
  const { commit, path, startLine, endLine } = anchor;
  const outcome = await repository.walk([
    HEADER_FORMAT,
    '--patch',
    '--text',
    '-M',
    `-L${startLine},${endLine}:${path}`,
    commit,
  ]);
  const commits = (await parsePatches(outcome.output)).slice(0, outcome.isCut ? -1 : undefined);
  const pace = new Pace(repository.context.signal);
  let { name, heading } = anchor;
  let isBranched = false;
  let last: Step | undefined;
  let asked: string[] | undefined;
  for (const [at, { header, files }] of commits.entries()) {
    if (pace.isDue) await pace.rest();
    const commit = readHeader(header);
    isBranched ||= commit.parents.length > 1;
    const file = files.find(({ hunks }) => hunks.length > 0);
    if (!file?.path || commit.parents.length > 1) continue;
    const hunk = file.hunks.find(({ after }) => !name || headingIn(after.lines, name));
    if (!hunk) continue;
    const step: Step = (last = { ...commit, ...hunk, path: file.path, previousPath: file.previousPath, name });
    if (repository.shown(step.path) === undefined) return void (trail.gap = { kind: 'outside' });
    const own = name && (step.after.lines.includes(heading!) ? heading : headingIn(step.after.lines, name));
    const kept = name && own ? keptHeading(step, name, own) : undefined;
    // Newer versions of git follow lines into a block that they replaced, without printing it.
    const hasPast = step.before.lines.length > 0 ? step.before.lines.some(gistOf) : at < commits.length - 1;
    const isContinued = name ? kept !== undefined : hasPast;
    heading = kept ?? heading;
    asked ??= step.after.lines;
    if (!name && hasPast && areLost(asked, step.before.lines)) {
      trail.touches.push({ ...touchOf(step), before: undefined, texts: { before: [], after: step.after.lines } });
      return void (trail.gap = { kind: 'lost', since: dayOf(step.time) });
    }
    // On a history that has branched, starting again here would lose the other branch.
    if (isContinued && (isBranched || !kept || !hasStrayed(step, kept))) {
      record(repository, trail, step);
      continue;
    }
    const { origin, source } = step.parents.length > 0 ? await originOf(repository, step) : {};
    if (!origin && !isContinued) {
      const from = source && repository.shown(source);
      trail.gap = repository.gapOf({ ...outcome, isOk: true, isCut: false }, step);
      trail.introducedBy = trail.gap ? undefined : step.sha;
      trail.touches.push({ ...touchOf(step), before: undefined, note: from && `taken out of ${from}` });
      return undefined;
    }
    if (origin && repository.shown(origin.path) === undefined) {
      trail.touches.push({ ...touchOf(step), previousPath: undefined, before: undefined });
      return void (trail.gap = { kind: 'outside' });
    }
    record(repository, trail, step, origin);
    if (!origin) continue;
    name = origin.name;
    heading = name && headingIn(origin.lines, name);
    if (!heading) name = undefined;
    const isOnTrack = origin.path === step.previousPath && coreOf(origin.lines) === coreOf(step.before.lines);
    if (!isOnTrack) return { ...origin, commit: step.parents[0]!, name, heading };
  }
  trail.gap = repository.gapOf(outcome, last) ?? repository.horizonGap;
  // Code that a merge itself wrote has no commit of its own.
  const oldest = commits.at(-1) && readHeader(commits.at(-1)!.header);
  if (!trail.gap && oldest) {
    if (oldest.sha !== trail.touches.at(-1)?.sha) trail.touches.push({ sha: oldest.sha, time: oldest.time });
    trail.introducedBy = oldest.sha;
  }
  return undefined;
}

/** git follows all of a hunk that the lines lie in, so their range can grow, or slide into other code. */
function areLost(asked: string[], followed: string[]): boolean {
  if (followed.length > Math.max(asked.length * LOST.times, asked.length + LOST.lines)) return true;
  const [words, found] = [[...wordsIn(asked)], wordsIn(followed)];
  const kept = words.filter((word) => found.has(word));
  return followed.length > 0 && followed.length !== asked.length && kept.length < words.length * LOST.words;
}

/** The line that declared the symbol before a commit, if it plainly did. */
function keptHeading({ before }: Step, name: string, heading: string): string | undefined {
  if (before.lines.includes(heading)) return heading;
  const pattern = wholePattern(name);
  const openingOf = (line: string): string => gistOf(line.slice(0, line.search(pattern)));
  const earlier = headingIn(before.lines, name);
  return earlier && openingOf(heading) && openingOf(earlier) === openingOf(heading) ? earlier : undefined;
}

/** Whether the lines before a commit take in another declaration, beside the symbol's. */
function hasStrayed({ before, after }: Step, heading: string): boolean {
  const depth = heading.search(/\S/);
  const outermost = ({ lines }: Excerpt): number =>
    lines.filter((line) => line.search(/\S/) <= depth && /^\s*\w/.test(line)).length;
  return outermost(before) > outermost(after);
}

function touchOf({ sha, time, path, previousPath, before, after }: Step): Touch {
  return {
    sha,
    time,
    path,
    previousPath,
    before: spanOf(before),
    after: spanOf(after),
    texts: { before: before.lines, after: after.lines },
  };
}

function record(repository: Repository, trail: Trail, step: Step, origin?: Origin): void {
  const previousPath = origin?.path ?? step.previousPath;
  const note = joined(
    ', ',
    origin?.name !== undefined && origin.name !== step.name && `renamed from ${origin.title}`,
    previousPath !== step.path && `moved from ${repository.shown(previousPath ?? '') ?? 'elsewhere'}`,
  );
  const [before, after] = [coreOf((origin ?? step.before).lines), coreOf(step.after.lines)];
  if (!note && before === after) return;
  if (!note && (repository.isIgnored(step.sha) || isFormattingOnly(before, after, step.path))) trail.passedOver++;
  else
    trail.touches.push({
      ...touchOf(step),
      previousPath,
      ...(origin && { before: origin, texts: { before: origin.lines, after: step.after.lines } }),
      note: note || undefined,
    });
}
