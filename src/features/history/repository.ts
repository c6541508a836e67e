// A repository as one call about its history sees it.
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { isCredentialPath } from '../../files/credential-files.js';
import { readBlobs } from '../../files/git.js';
import { withCommitGraph } from '../../files/git-commit-graphs.js';
import { COMMIT_MARK, PATCH_FLAGS } from '../../files/git-patches.js';
import { failure, Git, type Outcome } from '../../files/git-process.js';
import { readSmallFile } from '../../files/listing/small-files.js';
import { type Location, pathWithin } from '../../files/location.js';
import { decodeText } from '../../files/text.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { defineService } from '../../platform/services.js';
import { userConfig } from '../../platform/user-config.js';
import { isRemoteTarget } from '../../sources/remote/spec.js';
import { MAX_PARSED_BYTES } from '../../store/file-content.js';
import { dayOf, type Gap } from './trail.js';

const settingsSchema = z.object({ maxCommits: z.int().positive().default(50_000) }).prefault({});

/** Of one walk through the history. */
const WALK_LIMITS = { bytes: 24 * 2 ** 20, ms: 15_000 };
const MAX_READ_BYTES = 16 * 2 ** 20;
const LOG = ['log', '--no-show-signature', '--no-notes', '--no-relative', '--encoding=UTF-8', ...PATCH_FLAGS];
/** A line for each commit, which `readHeader` reads. */
export const HEADER_FORMAT = `--format=${COMMIT_MARK}%H %ct %P`;

const horizons = defineService({ create: () => new LRUCache<string, { time?: number }>({ max: 64 }) });

export function readHeader(header: string): { sha: string; time: number; parents: string[] } {
  const [sha = '', time, ...parents] = header.trim().split(' ');
  return { sha, time: Number(time), parents };
}

/** The commits of a log that has only their headers. */
export function headersIn({ output }: Outcome): ReturnType<typeof readHeader>[] {
  return output.toString().split(COMMIT_MARK).slice(1).map(readHeader);
}

export class Repository {
  readonly #ignored: ReadonlySet<string>;

  private constructor(
    /** It runs at the repository's top. */
    readonly git: Git,
    readonly head: string,
    readonly location: Location,
    readonly context: CallContext,
    readonly maxCommits: number,
    /** The time of the oldest commit that is looked at, if there are more than `maxCommits`. */
    readonly horizon: number | undefined,
  ) {
    const listed = readSmallFile(join(git.layout.top, '.git-blame-ignore-revs'));
    this.#ignored = new Set(listed?.toLowerCase().match(/^[\da-f]{40,64}/gm));
  }

  /** The innermost repository around a place. Where there is no history, it throws and says why. */
  static async open(location: Location, context: CallContext): Promise<Repository> {
    const { root, absolutePath, isFolder } = location;
    if (isRemoteTarget(root.name)) {
      const advice = 'For its commits, give its repository as github:owner/repo.';
      throw new ToolError('invalid', `${root.name} is a download, which has no history. ${advice}`);
    }
    const folder = isFolder ? absolutePath : dirname(absolutePath);
    const opened = await Git.open(folder, context);
    if (!opened) throw new ToolError('invalid', `${folder} is not in a git repository, so it has no history.`);
    const { top, head } = opened.layout;
    if (!head) throw new ToolError('not_found', `The repository at ${top} has no commits yet.`);
    const git = await withCommitGraph(opened.with({ folder: top, variables: { GIT_LITERAL_PATHSPECS: '1' } }), context);
    const { maxCommits } = context.services.get(userConfig).section('history', settingsSchema);
    return new Repository(git, head, location, context, maxCommits, await horizonOf(git, maxCommits, context));
  }

  /** The asked place, from the repository's top. */
  get path(): string {
    return pathWithin(this.git.layout.top, this.location.absolutePath) ?? '';
  }

  /** A path of the repository as replies give it. Undefined for one that the caller may not read. */
  shown(path: string): string | undefined {
    const fromRoot = pathWithin(this.location.root.path, join(this.git.layout.top, path));
    return fromRoot === undefined || isCredentialPath(fromRoot) ? undefined : fromRoot;
  }

  /** What the last commit calls a file that has been renamed since. */
  async formerPath(path: string): Promise<string | undefined> {
    const flags = ['-M', '-z', '--name-status', '--diff-filter=R', '--ignore-submodules'];
    const fields = (await this.git.ask(['diff-index', ...flags, this.head, '--']))?.split('\0') ?? [];
    const at = fields.findIndex((field, position) => position % 3 === 2 && field === path);
    return at > 0 && this.shown(fields[at - 1]!) !== undefined ? fields[at - 1] : undefined;
  }

  isIgnored(sha: string): boolean {
    return this.#ignored.has(sha);
  }

  /** `git log` back to the horizon. A limit or a missing object leaves the output so far. */
  walk(args: string[]): Promise<Outcome> {
    return this.#log([...(this.horizon === undefined ? [] : [`--max-age=${this.horizon}`]), ...args]);
  }

  /** `git log` of just these commits, in their order. */
  show(shas: string[], args: string[]): Promise<Outcome> {
    return this.#log(['--no-walk=unsorted', '--stdin', ...args], `${shas.join('\n')}\n`);
  }

  async #log(args: string[], input?: string): Promise<Outcome> {
    const outcome = await this.git.attempt([...LOG, ...args], input, WALK_LIMITS);
    if (!outcome.isOk && !outcome.isCut && !outcome.lacksObjects) throw failure(outcome);
    return outcome;
  }

  /** What kept a walk from its end, given the oldest commit that it found. */
  gapOf(outcome: Outcome, oldest?: { time: number; parents: string[] }): Gap | undefined {
    const since = oldest && dayOf(oldest.time);
    if (outcome.isCut) return { kind: 'limit', since };
    if (!outcome.isOk) return { kind: 'partial', since };
    return this.git.layout.isShallow && oldest?.parents.length === 0 ? { kind: 'shallow', since } : undefined;
  }

  get horizonGap(): Gap | undefined {
    const { horizon, maxCommits } = this;
    return horizon === undefined ? undefined : { kind: 'limit', since: dayOf(horizon), commits: maxCommits };
  }

  /** What a search through all commits cannot have seen. */
  get edge(): Gap | undefined {
    return this.horizonGap ?? (this.git.layout.isShallow ? { kind: 'shallow' } : undefined);
  }

  /** Unmasked, by `commit:path`. Absent for a file that is binary, too large or not to be had. */
  async texts(names: string[]): Promise<Map<string, string>> {
    const blobs = await readBlobs(this.git, names, MAX_PARSED_BYTES, MAX_READ_BYTES);
    const texts = [...blobs].map(([name, bytes]) => [name, decodeText(bytes)] as const);
    return new Map(texts.filter((entry): entry is [string, string] => entry[1] !== undefined));
  }
}

async function horizonOf(git: Git, maxCommits: number, { services }: CallContext): Promise<number | undefined> {
  const { head, isShallow } = git.layout;
  const known = services.get(horizons);
  const key = `${head} ${maxCommits}`;
  if (known.has(key)) return known.get(key)!.time;
  const edge = await git.ask(['rev-list', '--timestamp', `--skip=${maxCommits - 1}`, '--max-count=2', head!, '--']);
  const time = edge?.includes('\n') ? parseInt(edge) : undefined;
  if (!isShallow) known.set(key, { time });
  return time;
}
