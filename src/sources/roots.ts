import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Caller } from '../platform/call-context.js';
import type { Environment } from '../platform/environment.js';
import { defineService } from '../platform/services.js';
import { type UserConfig, userConfig } from '../platform/user-config.js';
import { pathWithin, type Root } from '../files/location.js';
import { realFolder, type StoredSource, storedSources, trustedFolders, unusedName } from './stored-sources.js';

/** The config's sources as they were last found on disk. */
interface Found {
  sources: StoredSource[];
  trusted: string[];
  present: Root[];
  missing: StoredSource[];
}

/** Undefined if no folder is there. */
export function resolvedFolder(path: string): string | undefined {
  try {
    return realpathSync.native(`${path}${sep}`);
  } catch {
    return undefined;
  }
}

function rootOf(name: string, path: string, trusted: string[]): Root {
  return { name, path, trusted: trusted.some((folder) => pathWithin(folder, path) !== undefined) };
}

function findOnDisk(sources: StoredSource[], trusted: string[]): Found {
  const found: Found = { sources, trusted, present: [], missing: [] };
  for (const source of sources) {
    const path = resolvedFolder(source.path);
    if (path) found.present.push(rootOf(source.name, path, trusted));
    else found.missing.push(source);
  }
  return found;
}

/** The innermost root, when they nest. */
export function rootHolding(path: string, visible: readonly Root[]): Root | undefined {
  // Far quicker than `pathWithin`, which has the last word.
  const mayHold = (root: Root): boolean => sep !== '/' || path.startsWith(root.path);
  return visible
    .filter((root) => mayHold(root) && pathWithin(root.path, path) !== undefined)
    .sort((a, b) => b.path.length - a.path.length)[0];
}

/** Decides which folders a caller may read. */
export class Roots {
  readonly #served = new Set<string>();
  readonly #home: string;
  #found?: Found;
  /** Each call has a caller of its own, and asks about it several times. */
  #ofCalls = new WeakMap<Caller, { project?: string; visible?: Root[] }>();

  constructor(
    private readonly environment: Environment,
    private readonly config: UserConfig,
  ) {
    const { homeFolder, variables } = environment;
    this.#home = existsSync(homeFolder) ? realpathSync.native(homeFolder) : homeFolder;
    for (const entry of [...(variables.ALLOWED_PATHS?.split(',') ?? []), variables.WORKSPACE_ROOT ?? '']) {
      const folder = this.expandHome(entry.trim());
      if (folder && existsSync(folder)) this.serve(folder);
    }
  }

  /** The folders that were named for this run alone. */
  get served(): string[] {
    return [...this.#served];
  }

  /** Names a root for as long as this server runs. */
  serve(folder: string): void {
    this.#served.add(realFolder(resolve(folder)));
    this.#ofCalls = new WeakMap();
  }

  /**
   * The named roots, and the project that the caller runs in. There may be thousands of sources, so one whose folder
   * has gone stays here until `recheck`.
   */
  visibleTo(caller: Caller): Root[] {
    return caller.confinedTo ?? (this.#ofCall(caller).visible ??= this.#findVisible(caller));
  }

  /** The project that the CLI or the MCP command runs in. */
  projectOf(caller: Caller): string | undefined {
    return this.#ofCall(caller).project;
  }

  /** The caller's project, and then the others that its editor has open. */
  projectsOf(caller: Caller): string[] {
    const others = caller.otherFolders?.map((folder) => this.projectAround(folder)) ?? [];
    return [...new Set([this.projectOf(caller), ...others])].filter((path) => path !== undefined);
  }

  #ofCall(caller: Caller): { project?: string; visible?: Root[] } {
    const { folder } = caller;
    if (!this.#ofCalls.has(caller)) this.#ofCalls.set(caller, { project: folder && this.projectAround(folder) });
    return this.#ofCalls.get(caller)!;
  }

  #findVisible(caller: Caller): Root[] {
    const { present, missing, trusted } = this.#sources();
    const visible = [...present];
    const served = [...this.#served].filter((path) => existsSync(path));
    for (const path of caller.isOwner ? [...served, ...this.projectsOf(caller)] : served) {
      if (visible.some((root) => root.path === path)) continue;
      visible.push(rootOf(unusedName(path, [...visible, ...missing]), path, trusted));
    }
    return visible;
  }

  /** The named roots whose folder is gone. */
  missingFor(caller: Caller): StoredSource[] {
    if (caller.confinedTo) return [];
    const { sources, missing } = this.#sources();
    const served = [...this.#served].filter(
      (path) => !existsSync(path) && !sources.some((known) => known.path === path),
    );
    return [...missing, ...served.map((path) => ({ name: unusedName(path, this.visibleTo(caller)), path }))];
  }

  /** Looks for every source on disk again. Returns whether any has gone or moved. */
  recheck(): boolean {
    const before = this.#sources();
    const now = findOnDisk(before.sources, before.trusted);
    const isSame = before.present.every(({ path }, at) => path === now.present[at]?.path);
    if (!isSame) this.#found = now;
    this.#ofCalls = new WeakMap();
    return !isSame;
  }

  /** The repository that holds a folder, else the folder itself; none if that would be too wide. */
  projectAround(folder: string): string | undefined {
    if (!existsSync(folder)) return undefined;
    const start = realpathSync.native(folder);
    for (let current = start; !this.isTooWide(current); current = dirname(current)) {
      if (existsSync(join(current, '.git'))) return current;
    }
    return this.isTooWide(start) ? undefined : start;
  }

  /** The home folder and all above it are roots only when the user names them. */
  isTooWide(folder: string): boolean {
    return dirname(folder) === folder || pathWithin(folder, this.#home) !== undefined;
  }

  expandHome(path: string): string {
    return /^~([/\\]|$)/.test(path) ? join(this.environment.homeFolder, path.slice(1)) : path;
  }

  #sources(): Found {
    const [sources, trusted] = [storedSources(this.config), trustedFolders(this.config)];
    const known = this.#found;
    const isCurrent =
      known?.sources === sources &&
      known.trusted === trusted &&
      !known.missing.some(({ path }) => resolvedFolder(path));
    return isCurrent ? known : (this.#found = findOnDisk(sources, trusted));
  }
}

export const roots = defineService({
  create: (services) => new Roots(services.environment, services.get(userConfig)),
});
