import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Caller } from '../platform/call-context.js';
import type { Environment } from '../platform/environment.js';
import { defineService } from '../platform/services.js';
import { type UserConfig, userConfig } from '../platform/user-config.js';
import { pathWithin, type Root } from '../workspace/location.js';
import { realFolder, storedSources, trustedFolders, unusedName } from './stored-sources.js';

/** Decides which folders a caller may read. */
export class Roots {
  readonly #served = new Set<string>();
  readonly #home: string;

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

  /** Names a root for as long as this server runs. */
  serve(folder: string): void {
    this.#served.add(realFolder(resolve(folder)));
  }

  /** The named roots, and the project that the caller runs in. */
  visibleTo(caller: Caller): Root[] {
    const sources = storedSources(this.config)
      .filter(({ path }) => existsSync(path))
      .map(({ name, path }) => ({ name, path: realpathSync.native(path) }));
    const project = caller.isOwner && caller.folder ? this.projectAround(caller.folder) : undefined;
    const served = [...this.#served].filter((path) => existsSync(path));
    for (const path of project ? [...served, project] : served) {
      if (!sources.some((source) => source.path === path)) sources.push({ name: unusedName(path, sources), path });
    }
    const trusted = trustedFolders(this.config);
    return sources.map((source) => ({
      ...source,
      trusted: trusted.some((folder) => pathWithin(folder, source.path) !== undefined),
    }));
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
}

export const roots = defineService({
  create: (services) => new Roots(services.environment, services.get(userConfig)),
});
