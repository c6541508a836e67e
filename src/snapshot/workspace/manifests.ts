// What a repository provides and requires. Only its manifests are read: it is neither listed, watched nor indexed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { remembered } from '../../platform/collections.js';
import { readEntry } from '../../files/listing/entry.js';
import { readSmallFile } from '../../files/listing/small-files.js';
import { childPath } from '../../files/paths.js';
import { ecosystemOf, manifestAt } from '../../manifests/all.js';
import { type Ecosystem, ecosystems, type Provided } from './ecosystems.js';

const MAX_DEPTH = 4;
const MAX_FOLDERS = 1000;
const NEVER_PACKAGES =
  /^[._]|^(?:node_modules|vendor|third[-_]?party|dist|build|out|target|venv|tests?|testdata|fixtures?|examples?|samples?|templates?|docs?)$/;
const USUAL_HOMES = /^(?:packages|libs|crates|modules|python|go|rust|js|typescript|sdks?|bindings)$/;
const MEMBER_LISTS = ['pnpm-workspace.yaml', 'lerna.json', 'go.work'];

export interface Package extends Provided {
  ecosystem: Ecosystem;
  /** How many folders down its manifest is. */
  depth: number;
}

export const keyOf = ({ id }: Ecosystem, name: string): string => `${id} ${name}`;

export class Manifests {
  /** With paths from the repository's top, the shallowest first. */
  readonly packages: Package[] = [];
  readonly #required = new Map<Ecosystem, Set<string>>();
  /** Of each folder and file that was read. A folder's changes when an entry comes or goes. */
  readonly #stamps = new Map<string, number | undefined>();

  constructor(private readonly root: string) {
    const queue = [{ folder: '', depth: 0 }];
    for (const { folder, depth } of queue) {
      const next = this.#read(folder, depth).map((name) => ({ folder: childPath(folder, name), depth: depth + 1 }));
      if (depth < MAX_DEPTH) queue.push(...next.slice(0, MAX_FOLDERS - queue.length));
    }
  }

  get isCurrent(): boolean {
    return [...this.#stamps].every(([path, stamp]) => this.#stampOf(path) === stamp);
  }

  required(ecosystem: Ecosystem): ReadonlySet<string> {
    return this.#required.get(ecosystem) ?? new Set();
  }

  /** Returns the subfolders that may hold more packages. Those of a lone package hold its code. */
  #read(folder: string, depth: number): string[] {
    const names = this.#list(folder);
    const pathOf = (below: string): string => (below ? childPath(folder, below) : folder);
    let isLone = false;
    let hasMembers = names.some((name) => MEMBER_LISTS.includes(name));
    for (const path of names.map((name) => childPath(folder, name))) {
      const kind = path.endsWith('/') ? undefined : ecosystemOf(path);
      const ecosystem = ecosystems.find(({ id }) => id === kind);
      const manifest = ecosystem && manifestAt(path, this.#text(path));
      if (!manifest) continue;
      const provided = ecosystem.provides(manifest, (below) => this.#list(pathOf(below)));
      for (const each of provided) this.packages.push({ ...each, ecosystem, depth, path: pathOf(each.path) });
      const required = remembered(this.#required, ecosystem, () => new Set<string>());
      for (const name of manifest.requires?.keys() ?? []) required.add(name);
      isLone ||= provided.length > 0;
      hasMembers ||= manifest.hasMembers === true;
    }
    return names
      .flatMap((name) => (name.endsWith('/') ? name.slice(0, -1) : []))
      .filter((name) => (isLone && !hasMembers ? USUAL_HOMES.test(name) : !NEVER_PACKAGES.test(name)));
  }

  #stampOf(path: string): number | undefined {
    return readEntry(this.root, path, '')?.stamp;
  }

  #text(path: string): string | undefined {
    this.#stamps.set(path, this.#stampOf(path));
    return readSmallFile(join(this.root, path));
  }

  /** Links are left out, as they are from an index. */
  #list(folder: string): string[] {
    const entry = readEntry(this.root, folder, '');
    // The stamp of the folder above tells when a missing one appears.
    if (entry || !folder) this.#stamps.set(folder, entry?.stamp);
    if (entry?.type !== 'folder') return [];
    try {
      const entries = readdirSync(join(this.root, folder), { withFileTypes: true });
      return entries.flatMap((each) => (each.isDirectory() ? `${each.name}/` : each.isFile() ? each.name : [])).sort();
    } catch {
      return [];
    }
  }
}
