// The commits that changed a file, under any of its names, or a folder.
import { COMMIT_MARK } from '../../files/git-patches.js';
import { Pace } from '../../platform/pace.js';
import { isFormattingOnly } from '../versions/likeness.js';
import { HEADER_FORMAT, readHeader, type Repository } from './repository.js';
import { newestFirst, NO_TRAIL, type Touch, type Trail } from './trail.js';

/** How many of the newest commits are read to see whether they only format. */
const MAX_COMPARED = 150;

export type Entry = Touch & { parents: string[]; isAdded: boolean };

/** Reads a log with `HEADER_FORMAT`, `--name-status` and `-z`. */
function entriesIn(output: Buffer): Entry[] {
  const entries: Entry[] = [];
  const fields = output.toString().split('\0').slice(0, -1);
  for (let at = 0; at < fields.length; at++) {
    const field = fields[at]!.trim();
    if (field.startsWith(COMMIT_MARK)) entries.push({ ...readHeader(field.slice(1)), isAdded: false });
    else {
      const from = fields[++at];
      const path = /^[RC]/.test(field) ? fields[++at] : from;
      const isAdded = /^[AC]/.test(field);
      Object.assign(entries.at(-1)!, { path, previousPath: isAdded ? undefined : from, isAdded });
    }
  }
  return entries;
}

/** Newest first, back to where it was added. git would go on into a file that it was copied from. */
export async function versionsOf(
  repository: Repository,
  path: string,
): Promise<Pick<Trail, 'gap'> & { entries: Entry[] }> {
  const walk = (...flags: string[]): ReturnType<Repository['walk']> =>
    repository.walk([HEADER_FORMAT, '-z', '--name-status', '--no-merges', ...flags, repository.head, '--', path]);
  const followed = await walk('--follow', '-M');
  // Renames are told by content, which a partial clone may lack.
  const isBlind = followed.lacksObjects;
  const outcome = isBlind ? await walk('--no-renames') : followed;
  const all = entriesIn(outcome.output);
  const birth = all.findIndex(({ isAdded, path }, at) => isAdded && all[at + 1]?.path !== path);
  const own = birth < 0 ? all : all.slice(0, birth + 1);
  const entries = own.filter((entry) => repository.shown(entry.path ?? path) !== undefined);
  if (entries.length < own.length) return { entries, gap: { kind: 'outside' } };
  const gap = repository.gapOf(isBlind ? followed : outcome, own.at(-1));
  if (gap || birth >= 0) return { entries, gap };
  if (repository.horizonGap) return { entries, gap: repository.horizonGap };
  // Only a merge can have brought it, as `git subtree` does.
  const oldest = own.at(-1)?.previousPath ?? path;
  const merge = entriesIn(
    (await repository.walk([HEADER_FORMAT, '-z', '--merges', repository.head, '--', oldest])).output,
  ).at(-1);
  return { entries: merge ? [...entries, { ...merge, isAdded: true }] : entries };
}

export async function followFile(repository: Repository, path: string): Promise<Trail> {
  const current = await versionsOf(repository, path);
  const former = current.entries.length > 0 || current.gap ? undefined : await repository.formerPath(path);
  const { entries, gap } = former === undefined ? current : await versionsOf(repository, former);
  if (entries.length === 0) return { ...NO_TRAIL, gap, uncommitted: gap ? undefined : 'new' };
  const sidesOf = ({ sha, path, previousPath }: Entry): string[] => [`${sha}^:${previousPath}`, `${sha}:${path}`];
  const texts = await repository.texts(entries.slice(0, MAX_COMPARED).flatMap(sidesOf));
  const pace = new Pace(repository.context.signal);
  const touches: Touch[] = [];
  for (const entry of entries) {
    if (pace.isDue) await pace.rest();
    const { sha, path = '', previousPath = path, isAdded } = entry;
    const [before, after] = sidesOf(entry).map((name) => texts.get(name));
    const isIdle = repository.isIgnored(sha) || (!!before && !!after && isFormattingOnly(before, after, path));
    if (previousPath !== path)
      touches.push({ ...entry, note: `moved from ${repository.shown(previousPath) ?? 'elsewhere'}` });
    else if (isAdded || !isIdle) touches.push(entry);
  }
  const introducedBy = gap ? undefined : entries.at(-1)!.sha;
  return { touches: newestFirst(touches), introducedBy, passedOver: entries.length - touches.length, gap };
}

export async function followFolder(repository: Repository, path: string): Promise<Trail> {
  const outcome = await repository.walk([HEADER_FORMAT, '-z', repository.head, '--', path || '.']);
  const entries = entriesIn(outcome.output).filter(
    ({ parents }, at, all) => parents.length < 2 || at === all.length - 1,
  );
  const oldest = entries.at(-1);
  const gap = repository.gapOf(outcome, oldest) ?? repository.horizonGap;
  const touches = entries.filter((entry) => entry === oldest || !repository.isIgnored(entry.sha));
  return {
    touches,
    introducedBy: gap ? undefined : oldest?.sha,
    passedOver: entries.length - touches.length,
    gap,
    uncommitted: oldest || gap ? undefined : 'new',
  };
}
