// Changes to the sources, workspaces and trust in the user's config.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ToolError } from '../platform/errors.js';
import type { UserConfig } from '../platform/user-config.js';
import { tryLock } from '../files/cache/file-lock.js';
import { pathWithin } from '../files/location.js';
import type { Checkout } from './checkouts.js';
import {
  realFolder,
  type StoredSource,
  storedSources,
  type StoredWorkspace,
  storedWorkspaces,
  trustedFolders,
  unusedName,
  WORKSPACE_PREFIX,
} from './stored-sources.js';

const LOCK_WAIT_MS = 20_000;
const LOCK_RETRY_MS = 20;

function checkName(name: string): void {
  if (/^$|^\s|\s$|[:\p{Cc}]/u.test(name)) {
    throw new ToolError(
      'invalid',
      'A name cannot be empty, hold a colon or a line break, or start or end with a space.',
    );
  }
}

/** A draft of the three sections. Nothing is saved if a step throws. */
class SourcesEdit {
  sources: StoredSource[];
  workspaces: StoredWorkspace[];
  trusted: string[];

  constructor(config: UserConfig) {
    this.sources = structuredClone(storedSources(config));
    this.workspaces = structuredClone(storedWorkspaces(config));
    this.trusted = trustedFolders(config);
  }

  /** A folder that is a source already takes the new name, in its workspaces too. */
  add(folder: string, name?: string): StoredSource {
    const path = realFolder(folder);
    if (name !== undefined) checkName(name);
    const namesake = this.sources.find((source) => source.name === name && source.path !== path);
    if (namesake) throw new ToolError('invalid', `"${name}" is the name of ${namesake.path}. Choose another.`);
    const known = this.sources.find((source) => source.path === path);
    const source = { ...known, name: name ?? known?.name ?? unusedName(path, this.sources), path };
    this.sources = [...this.sources.filter((other) => other !== known), source];
    for (const workspace of known ? this.workspaces : []) {
      workspace.sources = workspace.sources.map((member) => (member === known!.name ? source.name : member));
    }
    return source;
  }

  remove({ name, path }: StoredSource): void {
    this.sources = this.sources.filter((source) => source.name !== name);
    for (const workspace of this.workspaces) workspace.sources = workspace.sources.filter((member) => member !== name);
    this.setTrust(path, false);
  }

  setTrust(path: string, trusted: boolean): void {
    this.trusted = [...this.trusted.filter((folder) => folder !== path), ...(trusted ? [path] : [])];
  }

  /** Makes the workspace if need be. Returns all that it then holds. */
  group(name: string, members: string[]): string[] {
    checkName(name);
    if (!this.workspaces.some((workspace) => workspace.name === name)) this.workspaces.push({ name, sources: [] });
    const workspace = this.#workspace(name);
    return (workspace.sources = [...new Set([...workspace.sources, ...members])]);
  }

  ungroup(name: string, members: string[]): string[] {
    const workspace = this.#workspace(name);
    const stranger = members.find((member) => !workspace.sources.includes(member));
    if (stranger) throw new ToolError('not_found', `"${stranger}" is not in ${WORKSPACE_PREFIX}${name}.`);
    return (workspace.sources = workspace.sources.filter((member) => !members.includes(member)));
  }

  /** Brings a workspace into line with a folder's checkouts. One that is a source already keeps its name. */
  addCheckouts(name: string, folder: string, checkouts: Checkout[]): Record<'added' | 'gone' | 'all', string[]> {
    const before = new Set(this.group(name, []));
    const gone = this.sources.filter(
      (source) => before.has(source.name) && pathWithin(folder, source.path) && !existsSync(source.path),
    );
    for (const source of gone) this.remove(source);
    const members = checkouts.map(
      (checkout) => (this.#sourceAt(checkout.path) ?? this.#addCheckout(checkout, name)).name,
    );
    const all = this.group(name, members);
    return { added: all.filter((member) => !before.has(member)), gone: gone.map((source) => source.name), all };
  }

  /** Returns the sources that went with it. */
  removeWorkspace(name: string, withSources = false): StoredSource[] {
    const workspace = this.#workspace(name);
    this.workspaces = this.workspaces.filter((other) => other !== workspace);
    const shared = new Set(this.workspaces.flatMap(({ sources }) => sources));
    const own = new Set(withSources ? workspace.sources.filter((member) => !shared.has(member)) : []);
    const removed = this.sources.filter((source) => own.has(source.name));
    for (const source of removed) this.remove(source);
    return removed;
  }

  #addCheckout({ name, path }: Checkout, workspace: string): StoredSource {
    const isTaken = this.sources.some((source) => source.name === name);
    const source = { name: unusedName(path, this.sources, isTaken ? `${workspace}/${name}` : name), path };
    this.sources.push(source);
    return source;
  }

  #sourceAt(path: string): StoredSource | undefined {
    return this.sources.find((source) => source.path === path);
  }

  #workspace(name: string): StoredWorkspace {
    const workspace = this.workspaces.find((known) => known.name === name);
    if (workspace) return workspace;
    throw new ToolError(
      'not_found',
      `There is no ${WORKSPACE_PREFIX}${name}. "code-research sources list" shows them.`,
    );
  }
}

async function lockOf({ path }: UserConfig): Promise<{ release(): void }> {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline;) {
    const lock = await tryLock(`${path}.lock`, 'exclusive');
    if (lock) return lock;
    await sleep(LOCK_RETRY_MS * Math.random());
  }
  throw new ToolError('unavailable', `Another command is changing ${path}. Nothing was changed. Try again.`);
}

/** Reads, changes and saves under a lock, so that two commands at once lose nothing. */
export async function editSources<Result>(config: UserConfig, change: (edit: SourcesEdit) => Result): Promise<Result> {
  const lock = await lockOf(config);
  try {
    let result!: Result;
    config.update(() => {
      const edit = new SourcesEdit(config);
      result = change(edit);
      return { ...edit };
    });
    return result;
  } finally {
    lock.release();
  }
}
