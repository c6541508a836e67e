// Picks the few repositories of a workspace that a question about one of them needs, and opens their indexes.
import { existsSync } from 'node:fs';
import { snapshotOf } from '../indexes.js';
import type { Tree } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { topOf } from '../../sources/data-sources.js';
import { listNames } from '../../sources/workspaces.js';
import { kindMark, ROUTING_MARK } from '../../syntax/keys/facts.js';
import { looksLikeRoute } from '../../syntax/keys/paths.js';
import type { Root } from '../../files/location.js';
import type { Reach } from '../graphs.js';
import { mayUse, WorkspacePackages } from './packages.js';

/** In each direction. */
export const MAX_LINKED = 16;
/** Past this, only a repository whose manifests ask for a package is searched for its imports. */
const SMALL_WORKSPACE = 32;
const MAX_SEARCHED = 128;
const SEARCHED_AT_ONCE = 8;
const WAIT_SECONDS = 15;
/** The marks of a file that consumes a key which may cross repositories, and of one that provides it. */
const KEY_PAIRS = [
  [kindMark('http', 'consumes'), ROUTING_MARK] as const,
  ...(['event', 'task', 'rpc'] as const).map(
    (kind) => [kindMark(kind, 'consumes'), kindMark(kind, 'provides')] as const,
  ),
];

export interface Question extends Reach {
  /** The name whose uses are asked for. */
  name?: string;
}

export class Links {
  /** Those that are ready, the home repository aside. */
  readonly trees = new Map<Root, Tree>();
  readonly #tried: Set<Root>;
  readonly #deadline: number;

  constructor(
    private readonly home: Root,
    private readonly siblings: Root[],
    private readonly packages: WorkspacePackages,
    private readonly reach: Question,
    private readonly context: CallContext,
  ) {
    this.#tried = new Set([home]);
    this.#deadline = Date.now() + (reach.seconds ?? WAIT_SECONDS) * 1000;
  }

  /** What the home repository imports, and what that imports, the nearest to the file at `path` first. */
  async openProviders(index: Tree, path: string): Promise<void> {
    let room = MAX_LINKED;
    for (let level = [this.home]; level.length > 0 && room > 0;) {
      const found = await Promise.all(
        level.map((root) =>
          root === this.home
            ? this.packages.providersOf(root, index, path)
            : this.packages.providersOf(root, this.trees.get(root)!),
        ),
      );
      const isWanted = (root: Root): number => Number(root.path === this.reach.also?.path);
      const fresh = [...new Set(found.flat())]
        .filter((root) => !this.#tried.has(root))
        .sort((a, b) => isWanted(b) - isWanted(a));
      if (level[0] === this.home) this.#warnOfRest('Imports were not followed into', fresh.slice(room));
      level = await this.#open(fresh.slice(0, room));
      room -= fresh.length;
    }
  }

  /** What imports the home repository, and what imports that, the nearest first. */
  async openUsers(): Promise<void> {
    let room = MAX_LINKED;
    const seen = new Set([this.home]);
    for (let level = [this.home]; level.length > 0 && room > 0;) {
      const { users, unsearched } = await this.#usersOf(level, seen, room);
      if (level[0] === this.home) this.#warnOfRest('Uses were not looked for in', unsearched);
      for (const user of users) seen.add(user);
      await this.#open(users.filter((root) => !this.#tried.has(root)));
      level = users;
      room -= users.length;
    }
  }

  /** In a small workspace, those that serve what the home repository requests or publishes, and the reverse. */
  async openPeers(home: Tree): Promise<void> {
    const { name, follows } = this.reach;
    const about =
      name === undefined || looksLikeRoute(name)
        ? undefined
        : new Set([...home.filesDefining(name), ...home.filesMentioning(name)]);
    const pairs =
      follows === 'imports' ? KEY_PAIRS : [...KEY_PAIRS, ...KEY_PAIRS.map(([own, other]) => [other, own] as const)];
    const wanted = pairs.filter(([own]) => home.filesMentioning(own).some((file) => about?.has(file) ?? true));
    if (wanted.length === 0 || this.siblings.length > MAX_LINKED) return;
    const fresh = this.siblings.filter((root) => !this.#tried.has(root) && existsSync(root.path));
    for (const root of await this.#open(fresh)) {
      if (!wanted.some(([, other]) => this.trees.get(root)!.filesMentioning(other).length > 0)) this.trees.delete(root);
    }
  }

  async #usersOf(providers: Root[], seen: Set<Root>, room: number): Promise<{ users: Root[]; unsearched: Root[] }> {
    const published = providers.flatMap((root) => this.packages.publishedBy(root));
    const others = published.length > 0 ? this.siblings.filter((root) => !seen.has(root)) : [];
    const named = others.filter(({ path }) => path === this.reach.also?.path);
    const declaring = others.filter((root) => this.packages.requires(root, published));
    const candidates = [
      ...new Set([...named, ...declaring, ...(this.siblings.length < SMALL_WORKSPACE ? others : [])]),
    ];
    // Of too many users, only those matter that spell the name in question.
    const word = declaring.length > room ? this.reach.name : undefined;
    const users: Root[] = [];
    let searched = 0;
    for (; searched < Math.min(candidates.length, MAX_SEARCHED) && users.length < room; searched += SEARCHED_AT_ONCE) {
      const batch = candidates.slice(searched, searched + SEARCHED_AT_ONCE);
      const uses = await Promise.all(
        batch.map((root) => existsSync(root.path) && mayUse(root, published, word, this.context)),
      );
      users.push(...batch.filter((_, at) => uses[at]));
    }
    return { users: users.slice(0, room), unsearched: [...users.slice(room), ...candidates.slice(searched)] };
  }

  /** Returns those that are ready in time. The others go on building. */
  async #open(roots: Root[]): Promise<Root[]> {
    const seconds = Math.max(0, this.#deadline - Date.now()) / 1000;
    await Promise.all(
      roots.map(async (root) => {
        this.#tried.add(root);
        try {
          this.trees.set(root, (await snapshotOf(topOf(root), this.context, { seconds })).home);
        } catch (error) {
          if (!(error instanceof ToolError) || error.kind !== 'not_ready') throw error;
          this.context.warn(`Not ready: ${root.name} is still being indexed, so it is left out. Call again shortly.`);
        }
      }),
    );
    return roots.filter((root) => this.trees.has(root));
  }

  #warnOfRest(what: string, rest: Root[]): void {
    const names = listNames(rest.map(({ name }) => name));
    if (names) this.context.warn(`Cut short at ${MAX_LINKED} repositories. ${what} ${names}.`);
  }
}
