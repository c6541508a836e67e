// The commits that added or removed a name or a literal.
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { sumOf } from '../../platform/collections.js';
import { type FilePatch, parsePatches } from '../../files/git-patches.js';
import { roleOfPath } from '../../files/roles.js';
import { maskSecrets } from '../../files/secrets.js';
import { Pace } from '../../platform/pace.js';
import { joined } from '../../platform/wording.js';
import { versionsOf } from './follow-file.js';
import { isRemark, wholePattern } from '../versions/likeness.js';
import { HEADER_FORMAT, headersIn, readHeader, type Repository } from './repository.js';
import { dayOf, type Gap, newestFirst, type Touch, type Trail } from './trail.js';

/** One git reads this many commits, and several run at once. */
const BATCH = 1000;
const MAX_LANES = 6;
/** No batch starts after this long, or after this many commits were found. */
const LIMITS = { ms: 20_000, found: 400 };
const MAX_PATHS_SEARCHED_AGAIN = 100;

type Commit = ReturnType<typeof readHeader>;

export async function findText(repository: Repository, text: string): Promise<Trail> {
  const { location, path, head } = repository;
  const names = location.isFolder
    ? []
    : (await versionsOf(repository, path)).entries.flatMap((each) => each.path ?? []);
  const paths = path ? [...new Set([path, ...names])] : [];
  const all = headersIn(await repository.walk([HEADER_FORMAT, '--no-merges', head, '--', ...paths]));
  const { shas, gap } = await search(repository, all, [`-S${text}`, '--', ...paths]);
  const found = await weigh(repository, shas, text, [`-S${text}`, '--', ...paths]);
  // git counts `getUser` in `getUserById` too, so it sees no change where one was renamed to the other.
  const shadowed = [...found.shadowed].slice(0, MAX_PATHS_SEARCHED_AGAIN);
  if (shadowed.length > 0 && /^\w+$/.test(text)) {
    const flags = ['--pickaxe-regex', `-S(^|[^A-Za-z0-9_])${text}([^A-Za-z0-9_]|$)`, '--', ...shadowed];
    const more = headersIn(await repository.walk([HEADER_FORMAT, '--no-merges', '--no-renames', head, ...flags]));
    const missed = more.map(({ sha }) => sha).filter((sha) => !shas.includes(sha));
    found.changes.push(...(await weigh(repository, missed, text, flags)).changes);
  }
  const order = new Map(all.map(({ sha }, at) => [sha, at]));
  const changes = found.changes.sort((a, b) => (order.get(a.sha) ?? 0) - (order.get(b.sha) ?? 0));
  const first = changes.findLast(({ isAdding }) => isAdding);
  const stop = gap ?? found.gap ?? repository.edge;
  const touches = changes.filter((change) => change === first || (change.note && !repository.isIgnored(change.sha)));
  return {
    touches: newestFirst(touches),
    introducedBy: stop ? undefined : first?.sha,
    passedOver: changes.length - touches.length,
    literal: text,
    gap: stop,
  };
}

async function search(repository: Repository, all: Commit[], flags: string[]): Promise<{ shas: string[]; gap?: Gap }> {
  const deadline = performance.now() + LIMITS.ms;
  const batches = Array.from({ length: Math.ceil(all.length / BATCH) }, (_, at) =>
    all.slice(at * BATCH, (at + 1) * BATCH),
  );
  let count = 0;
  const outcomes = await pLimit(Math.min(MAX_LANES, availableParallelism())).map(batches, async (batch) => {
    if (count > LIMITS.found || performance.now() > deadline) return undefined;
    const outcome = await repository.show(
      batch.map(({ sha }) => sha),
      [HEADER_FORMAT, '--no-renames', ...flags],
    );
    const commits = headersIn(outcome);
    count += commits.length;
    return { outcome, commits };
  });
  const shas: string[] = [];
  for (const [at, result] of outcomes.entries()) {
    shas.push(...(result?.commits.map(({ sha }) => sha) ?? []));
    if (result?.outcome.isOk) continue;
    const reached = all[at * BATCH - 1];
    const stopped: Gap = { kind: 'limit', since: reached && dayOf(reached.time), commits: at * BATCH };
    return {
      shas,
      gap: result && !result.outcome.isCut ? repository.gapOf(result.outcome, result.commits.at(-1)) : stopped,
    };
  }
  return { shas };
}

interface Weighed {
  /** One with no note only moved the text. */
  changes: (Touch & { isAdding: boolean })[];
  /** The files in which the text is part of a longer name. */
  shadowed: Set<string>;
  gap?: Gap;
}

/** Counts the text in each commit's patch, once secrets are masked: no search may tell what a secret is. */
async function weigh(repository: Repository, shas: string[], text: string, flags: string[]): Promise<Weighed> {
  const result: Weighed = { changes: [], shadowed: new Set() };
  if (shas.length === 0) return result;
  const outcome = await repository.show(shas, [HEADER_FORMAT, '--patch', '--unified=3', '-M', ...flags]);
  const whole = new RegExp(wholePattern(text), 'gu');
  const balanceOf = ({ hunks, path, previousPath }: FilePatch): number => {
    const file = (path ?? previousPath)!;
    const countIn = (lines: string[]): number => {
      const raw = lines.join('\n');
      const masked = raw.includes(text) ? maskSecrets(raw, file) : '';
      const count = masked.match(whole)?.length ?? 0;
      if (masked.split(text).length - 1 > count) result.shadowed.add(file);
      return count;
    };
    return sumOf(hunks, ({ before, after }) => countIn(after.lines) - countIn(before.lines));
  };
  const isOpen = ({ path, previousPath }: FilePatch): boolean =>
    [path, previousPath].every((each) => each === undefined || repository.shown(each) !== undefined);
  const pace = new Pace(repository.context.signal);
  let last: Commit | undefined;
  for (const { header, files } of await parsePatches(outcome.output)) {
    if (pace.isDue) await pace.rest();
    last = readHeader(header);
    const counted = files.filter(isOpen).map((file) => ({ ...file, balance: balanceOf(file) }));
    const changed = counted.filter(({ balance }) => balance !== 0);
    if (changed.length === 0) continue;
    const net = sumOf(changed, ({ balance }) => balance);
    const isCode = (line: string): boolean => line.includes(text) && !isRemark(line);
    const rank = ({ balance, path, previousPath, hunks }: (typeof changed)[number]): number =>
      4 * Number(balance * net < 0) +
      2 * Number(roleOfPath((path ?? previousPath)!) !== 'source') +
      Number(!hunks.some(({ before, after }) => [...before.lines, ...after.lines].some(isCode)));
    const { path, previousPath } = changed.sort((a, b) => rank(a) - rank(b))[0]!;
    const note = joined(' ', net && (net > 0 ? 'added' : 'removed'), Math.abs(net) > 1 && `${Math.abs(net)} times`);
    result.changes.push({
      ...last,
      path: path ?? previousPath,
      previousPath,
      isRemoval: !path,
      note,
      isAdding: net > 0,
    });
  }
  return { ...result, gap: outcome.isOk ? undefined : repository.gapOf(outcome, last) };
}
