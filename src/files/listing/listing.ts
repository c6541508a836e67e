import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { remembered } from '../../platform/collections.js';
import type { Environment } from '../../platform/environment.js';
import { Interruption, ToolError } from '../../platform/errors.js';
import { isCredentialFolder, isCredentialPath } from '../credential-files.js';
import { pathWithin } from '../location.js';
import { childPath, nameOf, parentPath } from '../paths.js';
import { type Change, ChangeFeed } from './change-feed.js';
import { type Entry, readEntry } from './entry.js';
import { type Folder, FolderTree, type Omission } from './folder-tree.js';
import { type FolderRules, IgnoreRules, isWorktree, RULE_NAMES } from './ignore-rules.js';
import { Pace } from '../../platform/pace.js';
import { Passes } from '../../platform/passes.js';
import type { ProjectConfig } from './project-config.js';
import type { TreeWatch } from './watches.js';

const UNDECODABLE = '\ufffd';
const MAX_ENTRIES = 1_000_000;

interface ListingOptions {
  root: string;
  top: string;
  environment: Environment;
  firstVersion: number;
  /** Without them, every catch-up is a sweep. */
  watches?: TreeWatch;
  includesIgnored?: boolean;
  maxDepth?: number;
}

/** What is on disk under one folder, less what ignore rules hide, kept current by watches and sweeps. */
export class Listing extends FolderTree {
  readonly #unwatched = new Set<Folder>();
  readonly #linkPaths = new Set<string>();
  #links: ReadonlyMap<string, string> = new Map();
  readonly #feed: ChangeFeed;
  readonly #ownFolders: Set<string | undefined>;
  readonly #closing = new AbortController();
  readonly #passes = new Passes(() => this.#update());
  #rules!: IgnoreRules;
  /** Paths that events have named since the last catch-up. */
  #touched = new Set<string>();
  /** The watches' doubts, and the top folder's identity, at the last complete sweep. */
  #sweptAt?: string;
  #isFirstSweep = true;
  #size = 0;

  constructor(private readonly options: ListingOptions) {
    super(options.root, options.top);
    this.#feed = new ChangeFeed(options.firstVersion);
    const { configFolder, cacheFolder, logFolder } = options.environment;
    this.#ownFolders = new Set([configFolder, cacheFolder, logFolder].map((own) => pathWithin(this.root, own)));
  }

  /** Rises with every change to a file. */
  get version(): number {
    return this.#feed.version;
  }

  get projectConfig(): ProjectConfig {
    return this.#rules.project;
  }

  /** Whether events have told that its folder is gone. */
  get isDeleted(): boolean {
    return this.#touched.has(this.top) && !existsSync(join(this.root, this.top));
  }

  /** The project's own languages, with the folder that their paths start from. */
  get languages(): Pick<ProjectConfig, 'extensions' | 'grammars'> & { root: string } {
    const { extensions, grammars } = this.projectConfig;
    return { extensions, grammars, root: join(this.root, this.top) };
  }

  /** With these and `--hidden`, ripgrep run in the top folder sees these files but the forced ones. */
  get ripgrepFlags(): string[] {
    return this.#rules.ripgrepFlags;
  }

  /** Each link that leads to a place in the root, and that place. The object is the same until they differ. */
  get links(): ReadonlyMap<string, string> {
    if (this.whole.links) return this.whole.links;
    const links = new Map<string, string>();
    for (const path of this.#linkPaths) {
      const target = existsSync(join(this.root, path))
        ? pathWithin(this.root, realpathSync.native(join(this.root, path)))
        : undefined;
      if (target !== undefined) links.set(path, target);
    }
    if (!isDeepStrictEqual(links, this.#links)) this.#links = links;
    return (this.whole.links = this.#links);
  }

  /** Undefined if that is no longer known: then anything may have changed. */
  changesSince(version: number): Change[] | undefined {
    return this.#feed.since(version);
  }

  /** Resolves once the listing holds every change made before the call. */
  catchUp(): Promise<void> {
    return this.#passes.next();
  }

  close(): void {
    this.#closing.abort(new Interruption('The listing was closed while it was read.'));
    for (const folder of this.folders.values()) this.#unwatch(folder);
    this.options.watches?.close?.();
  }

  async #update(): Promise<void> {
    const { watches, environment, includesIgnored } = this.options;
    const askedAt = performance.now();
    await watches?.barrier();
    this.#closing.signal.throwIfAborted();
    const pace = new Pace(this.#closing.signal);
    const touched = this.#touched;
    this.#touched = new Set();
    const absoluteTop = join(this.root, this.top);
    const top = statSync(absoluteTop, { throwIfNoEntry: false });
    const state = `${watches?.doubts} ${top?.dev} ${top?.ino}`;
    const mustSweep = state !== this.#sweptAt || touched.has(this.top) || this.#rules.areOutdated(askedAt);
    this.#sweptAt = undefined;
    if (mustSweep) {
      this.#rules = new IgnoreRules(absoluteTop, environment, this.top === '' && !includesIgnored);
      await this.#scan(this.top, this.#rules.inherited, pace);
      this.#isFirstSweep = false;
    } else {
      for (const { path } of [...this.#unwatched]) await this.#scanAgain(path, pace);
    }
    const namesNow = new Map<Folder, Set<string>>();
    for (const path of touched) {
      const parent = path === this.top ? undefined : this.folders.get(parentPath(path));
      const names =
        parent && watches?.foldsCase ? remembered(namesNow, parent, () => new Set(this.#namesIn(parent))) : undefined;
      const entry = parent && this.#refresh(parent, nameOf(path), true, names);
      if (entry?.type === 'folder' && !mustSweep) await this.#scan(path, parent!.rules, pace);
      if (pace.isDue) await pace.rest();
    }
    this.#sweptAt = state;
  }

  /** Stands in for the events that a folder without a watch does not get. */
  async #scanAgain(path: string, pace: Pace): Promise<void> {
    if (!this.folders.has(path)) return;
    const outer = path === this.top ? this.#rules.inherited : this.folders.get(parentPath(path))!.rules;
    await this.#scan(path, outer, pace);
  }

  async #scan(path: string, outer: FolderRules, pace: Pace): Promise<void> {
    const folder: Folder = this.folders.get(path) ?? { path, rules: outer, children: new Map(), omitted: new Map() };
    this.folders.set(path, folder);
    // The watch comes first, so that no change falls between it and the reading.
    this.#watch(folder);
    const names = this.#namesIn(folder);
    folder.rules = this.#rules.enter(outer, join(this.root, path), names);
    const present = new Set(names);
    for (const name of new Set([...folder.children.keys(), ...folder.omitted.keys(), ...names])) {
      const entry = this.#refresh(folder, name, false, present);
      if (entry?.type === 'folder' && this.#reaches(entry.path)) await this.#scan(entry.path, folder.rules, pace);
      if (pace.isDue) await pace.rest();
    }
    // A name that is not UTF-8 can be listed, but not opened by the text that Node makes of it.
    for (const name of names.filter((name) => name.includes(UNDECODABLE) && !folder.children.has(name))) {
      this.#omit(folder, name, { path: childPath(path, name), isFolder: false, reason: 'unreadable' });
    }
  }

  #reaches(path: string): boolean {
    const { maxDepth } = this.options;
    return maxDepth === undefined || path.split('/').length - (this.top ? this.top.split('/').length : 0) < maxDepth;
  }

  #namesIn({ path }: Folder): string[] {
    try {
      return readdirSync(join(this.root, path));
    } catch {
      const parent = path === this.top ? undefined : this.folders.get(parentPath(path));
      if (parent) this.#omit(parent, nameOf(path), { path, isFolder: true, reason: 'unreadable' });
      return [];
    }
  }

  /** Brings one name up to date, and returns its entry if it is listed. `present` has the folder's names in their true case. */
  #refresh(folder: Folder, name: string, wasTouched: boolean, present?: Set<string>): Entry | undefined {
    const path = childPath(folder.path, name);
    const before = folder.children.get(name);
    const found = present?.has(name) === false ? undefined : readEntry(this.root, path, name);
    const reason = found && this.#applyRules(folder, found);
    this.#omit(folder, name, reason && { path, isFolder: found.type === 'folder', reason });
    const entry = reason ? undefined : found;
    const isSame = before && entry?.stamp === before.stamp && entry.hidden === before.hidden;
    if (isSame && entry.isForced === before.isForced && !wasTouched) return before;

    folder.sorted = undefined;
    this.whole = {};
    const isKept = before !== undefined && before.type === entry?.type;
    if (before && !isKept) this.#remove(folder, before);
    if (!entry) return undefined;
    if (!isKept && ++this.#size > MAX_ENTRIES) throw this.#tooLarge();
    folder.children.set(name, entry);
    if (entry.type === 'link') this.#linkPaths.add(path);
    if (entry.type === 'file' && !this.#isFirstSweep) this.#feed.add({ path, kind: isKept ? 'changed' : 'created' });
    return entry;
  }

  #omit({ omitted }: Folder, name: string, omission: Omission | undefined): void {
    if (omission || omitted.has(name)) this.whole.omissions = undefined;
    if (omission) omitted.set(name, omission);
    else omitted.delete(name);
  }

  /** Returns why the entry is left out, if it is, and marks one that a rule or git keeps. */
  #applyRules({ rules }: Folder, entry: Entry): Omission['reason'] | undefined {
    const { path, type } = entry;
    const isFolder = type === 'folder';
    if (isFolder ? isCredentialFolder(path) || this.#ownFolders.has(path) : isCredentialPath(path)) return 'credential';
    if (isFolder && isWorktree(`${this.root}/${path}`)) return 'worktree';
    const fromTop = this.top ? path.slice(this.top.length + 1) : path;
    if (this.options.includesIgnored) return undefined;
    const verdict = this.#rules.judge(rules, fromTop, isFolder, this.entry(parentPath(path))?.isForced === true);
    if (verdict === 'kept') entry.hidden = false;
    if (verdict === 'forced') entry.isForced = true;
    return verdict === 'ignored' ? verdict : undefined;
  }

  #remove(parent: Folder, { path, name, type }: Entry): void {
    parent.children.delete(name);
    this.#size--;
    this.#linkPaths.delete(path);
    if (type === 'file') this.#feed.add({ path, kind: 'deleted' });
    const folder = this.folders.get(path);
    if (!folder) return;
    for (const child of folder.children.values()) this.#remove(folder, child);
    this.#unwatch(folder);
    this.folders.delete(path);
  }

  #watch(folder: Folder): void {
    const absolutePath = join(this.root, folder.path);
    const watch = this.options.watches?.open(absolutePath, (name) => {
      // An event about the watched folder itself comes under its own name.
      const isAboutTop = folder.path === this.top && name === basename(absolutePath);
      if (isAboutTop || RULE_NAMES.has(name) || name.includes(UNDECODABLE)) this.#touched.add(folder.path);
      if (!name.includes(UNDECODABLE)) this.#touched.add(childPath(folder.path, name));
    });
    this.#unwatch(folder);
    folder.watch = watch;
    // A sweep of a folder covers all below it.
    const isCovered = folder.path !== this.top && !this.folders.get(parentPath(folder.path))?.watch;
    if (!watch && !isCovered) this.#unwatched.add(folder);
  }

  #unwatch(folder: Folder): void {
    folder.watch?.close();
    folder.watch = undefined;
    this.#unwatched.delete(folder);
  }

  #tooLarge(): ToolError {
    return new ToolError(
      'too_large',
      `${join(this.root, this.top)} holds over ${MAX_ENTRIES} files and folders. Add a smaller folder as a root.`,
    );
  }
}
