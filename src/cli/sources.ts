import { existsSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { Services } from '../platform/services.js';
import { type UserConfig, userConfig } from '../platform/user-config.js';
import { checkoutsIn } from '../sources/checkouts.js';
import { editSources } from '../sources/edit-sources.js';
import { type Roots, roots } from '../sources/roots.js';
import {
  bareWorkspaceName,
  realFolder,
  type StoredSource,
  storedSources,
  storedWorkspaces,
  trustedFolders,
  WORKSPACE_PREFIX,
} from '../sources/stored-sources.js';
import { counted, someOf } from '../platform/wording.js';
import { pathWithin } from '../files/location.js';
import { table } from './output.js';

const SHOWN_NAMES = 8;

const tooWide = (): ToolError =>
  new ToolError('invalid', 'This is your home folder or above it. Name the folder that you mean.');

function describeWorkspace(name: string, members: string[]): string {
  const names = members.length > 0 ? `: ${someOf(members, SHOWN_NAMES)}` : '';
  return `${WORKSPACE_PREFIX}${name} holds ${counted(members.length, 'repository', 'repositories')}${names}`;
}

/** Edits the user's config, which a running server reads afresh on each call. */
export class Sources {
  readonly #config: UserConfig;
  readonly #roots: Roots;

  constructor(environment: Environment) {
    const services = new Services(environment);
    this.#config = services.get(userConfig);
    this.#roots = services.get(roots);
  }

  async add(folder: string | undefined, name?: string): Promise<string> {
    const path = folder === undefined ? this.#currentProject() : this.#pathOf(folder);
    const source = await editSources(this.#config, (edit) => edit.add(path, name));
    return `Added ${source.name}: ${source.path}`;
  }

  async addWorkspace(folder: string, name?: string): Promise<string> {
    const path = realFolder(this.#pathOf(folder));
    if (folder === '.' && this.#roots.isTooWide(path)) throw tooWide();
    const checkouts = checkoutsIn(path).filter((checkout) => !this.#roots.isTooWide(checkout.path));
    if (checkouts.length === 0) {
      throw new ToolError('not_found', `${path} holds no checkouts. To add it as one source, use "sources add".`);
    }
    const workspace = bareWorkspaceName(name ?? basename(path).replaceAll(':', '-'));
    const { added, gone, all } = await editSources(this.#config, (edit) =>
      edit.addCheckouts(workspace, path, checkouts),
    );
    return [
      describeWorkspace(workspace, all),
      added.length > 0 && added.length < all.length && `New: ${someOf(added, SHOWN_NAMES)}`,
      gone.length > 0 && `Removed, as their folders are gone: ${someOf(gone, SHOWN_NAMES)}`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  async group(name: string, members: string[], remove?: boolean): Promise<string> {
    const workspace = bareWorkspaceName(name);
    const all = await editSources(this.#config, (edit) => {
      if (remove)
        return edit.ungroup(
          workspace,
          members.map((member) => this.#sourceNamed(member)?.name ?? member),
        );
      return edit.group(
        workspace,
        members.map((member) => (this.#sourceNamed(member) ?? edit.add(this.#pathOf(member))).name),
      );
    });
    return describeWorkspace(workspace, all);
  }

  list(json?: boolean): string {
    const sources = storedSources(this.#config).map(({ name, path }) => ({
      name,
      path,
      trusted: this.#trustedAround(path) !== undefined,
      exists: existsSync(path),
    }));
    const trusted = trustedFolders(this.#config);
    const workspaces = storedWorkspaces(this.#config);
    if (json) return JSON.stringify({ sources, trusted, ...(workspaces.length > 0 && { workspaces }) });
    const rows = sources.map(({ name, path, trusted, exists }) => [
      name,
      path,
      exists ? (trusted ? 'trusted' : '') : 'missing',
    ]);
    const onlyTrusted = trusted.filter((path) => !sources.some((source) => source.path === path));
    const listed = rows.length > 0 ? table(rows) : 'No sources. Add one with "code-research sources add <folder>".';
    return [
      listed,
      ...workspaces.map(({ name, sources }) => describeWorkspace(name, sources)),
      ...onlyTrusted.map((path) => `Trusted, and not a source: ${path}`),
    ].join('\n');
  }

  async remove(nameOrFolder: string, withSources?: boolean): Promise<string> {
    const source = this.#sourceNamed(nameOrFolder);
    if (source) {
      await editSources(this.#config, (edit) => edit.remove(source));
      return `Removed ${source.name}: ${source.path}`;
    }
    const name = bareWorkspaceName(nameOrFolder);
    if (!storedWorkspaces(this.#config).some((workspace) => workspace.name === name)) {
      throw new ToolError('not_found', `"${nameOrFolder}" is no source. "code-research sources list" shows them.`);
    }
    const removed = await editSources(this.#config, (edit) => edit.removeWorkspace(name, withSources));
    const rest = withSources ? ` and ${counted(removed.length, 'source')}.` : '. Its repositories are still sources.';
    return `Removed ${WORKSPACE_PREFIX}${name}${rest}`;
  }

  async trust(nameOrFolder: string | undefined, revoke?: boolean): Promise<string> {
    const path =
      nameOrFolder === undefined
        ? this.#currentProject()
        : (this.#sourceNamed(nameOrFolder)?.path ?? this.#pathOf(nameOrFolder));
    await editSources(this.#config, (edit) => edit.setTrust(revoke ? path : realFolder(path), !revoke));
    if (!revoke) return `Trusted ${path}. Its language servers may now run its build scripts.`;
    const outer = this.#trustedAround(path);
    if (outer) throw new ToolError('invalid', `${path} is still trusted, as part of ${outer}. Revoke that folder.`);
    return `${path} is not trusted.`;
  }

  #trustedAround(path: string): string | undefined {
    return trustedFolders(this.#config).find((folder) => pathWithin(folder, path) !== undefined);
  }

  #sourceNamed(nameOrFolder: string): StoredSource | undefined {
    const sources = storedSources(this.#config);
    const folder = this.#pathOf(nameOrFolder);
    return sources.find(({ name }) => name === nameOrFolder) ?? sources.find(({ path }) => path === folder);
  }

  #pathOf(folder: string): string {
    const path = resolve(this.#roots.expandHome(folder));
    return existsSync(path) ? realpathSync.native(path) : path;
  }

  #currentProject(): string {
    const project = this.#roots.projectAround(process.cwd());
    if (project) return project;
    throw tooWide();
  }
}
