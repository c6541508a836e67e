import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { Services } from '../platform/services.js';
import { type UserConfig, userConfig } from '../platform/user-config.js';
import { type Roots, roots } from '../sources/roots.js';
import {
  addSource,
  realFolder,
  removeSource,
  setTrust,
  storedSources,
  trustedFolders,
} from '../sources/stored-sources.js';
import { pathWithin } from '../workspace/location.js';
import { table } from './output.js';

/** Edits the user's config, which a running server reads afresh on each call. */
export class Sources {
  readonly #config: UserConfig;
  readonly #roots: Roots;

  constructor(environment: Environment) {
    const services = new Services(environment);
    this.#config = services.get(userConfig);
    this.#roots = services.get(roots);
  }

  add(folder: string | undefined, name?: string): string {
    const source = addSource(this.#config, folder === undefined ? this.#currentProject() : this.#pathOf(folder), name);
    return `Added ${source.name}: ${source.path}`;
  }

  list(json?: boolean): string {
    const sources = storedSources(this.#config).map(({ name, path }) => ({
      name,
      path,
      trusted: this.#trustedAround(path) !== undefined,
      exists: existsSync(path),
    }));
    const trusted = trustedFolders(this.#config);
    if (json) return JSON.stringify({ sources, trusted });
    const rows = sources.map(({ name, path, trusted, exists }) => [
      name,
      path,
      exists ? (trusted ? 'trusted' : '') : 'missing',
    ]);
    const onlyTrusted = trusted.filter((path) => !sources.some((source) => source.path === path));
    const listed = rows.length > 0 ? table(rows) : 'No sources. Add one with "code-research sources add <folder>".';
    return [listed, ...onlyTrusted.map((path) => `Trusted, and not a source: ${path}`)].join('\n');
  }

  remove(nameOrFolder: string): string {
    const path = this.#sourceOrPath(nameOrFolder);
    const source = storedSources(this.#config).find((known) => known.path === path);
    if (!source)
      throw new ToolError('not_found', `"${nameOrFolder}" is no source. "code-research sources list" shows them.`);
    removeSource(this.#config, source);
    return `Removed ${source.name}: ${source.path}`;
  }

  trust(nameOrFolder: string | undefined, revoke?: boolean): string {
    const path = nameOrFolder === undefined ? this.#currentProject() : this.#sourceOrPath(nameOrFolder);
    setTrust(this.#config, revoke ? path : realFolder(path), !revoke);
    if (!revoke) return `Trusted ${path}. Its language servers may now run its build scripts.`;
    const outer = this.#trustedAround(path);
    if (outer) throw new ToolError('invalid', `${path} is still trusted, as part of ${outer}. Revoke that folder.`);
    return `${path} is not trusted.`;
  }

  #trustedAround(path: string): string | undefined {
    return trustedFolders(this.#config).find((folder) => pathWithin(folder, path) !== undefined);
  }

  #sourceOrPath(text: string): string {
    return storedSources(this.#config).find(({ name }) => name === text)?.path ?? this.#pathOf(text);
  }

  #pathOf(folder: string): string {
    const path = resolve(this.#roots.expandHome(folder));
    return existsSync(path) ? realpathSync.native(path) : path;
  }

  #currentProject(): string {
    const project = this.#roots.projectAround(process.cwd());
    if (project) return project;
    throw new ToolError('invalid', 'This is your home folder or above it. Name the folder that you mean.');
  }
}
