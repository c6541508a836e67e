import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { childrenOf } from '../files/folder-children.js';
import type { Change } from '../files/listing/change-feed.js';
import type { Listing } from '../files/listing/listing.js';
import { pathWithin } from '../files/location.js';
import { someOf } from '../platform/wording.js';
import { unlistedPlaces } from '../snapshot/coverage.js';
import { DEPENDENCY_FOLDERS } from '../store/skip-rules.js';

/** They are gone through before each query. */
const MAX_WALKED_ENTRIES = 3000;
const MAX_FOLLOWED_FILES = 200;

export function stampOf(path: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(path);
    return `${ino} ${size} ${ctimeMs}`;
  } catch {
    return '';
  }
}

/** The ignored files that a server may read, such as generated code. No watch covers them. Paths are absolute. */
export class IgnoredSources {
  /** Said with every answer. */
  caveat?: string;
  #stamps = new Map<string, string>();
  /** Files that answers have pointed into, the latest last. They may lie where the walk does not go. */
  readonly #followed = new Set<string>();

  constructor(
    listing: Listing,
    private readonly matters: (name: string) => boolean,
  ) {
    this.changes(listing);
  }

  follow(path: string, listing: Listing): void {
    const relativePath = pathWithin(listing.root, path);
    if (relativePath === undefined || listing.entry(relativePath)) return;
    this.#followed.delete(path);
    this.#followed.add(path);
    if (this.#followed.size > MAX_FOLLOWED_FILES) this.#followed.delete([...this.#followed][0]!);
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }

  /** Since the last time. */
  changes(listing: Listing): Change[] {
    const before = this.#stamps;
    this.#stamps = new Map([...this.#walk(listing), ...this.#followed].map((path) => [path, stampOf(path)]));
    return [...new Set([...before.keys(), ...this.#stamps.keys()])].flatMap((path): Change | [] => {
      const [old = '', now = stampOf(path)] = [before.get(path), this.#stamps.get(path)];
      return now === old ? [] : { path, kind: !now ? 'deleted' : old ? 'changed' : 'created' };
    });
  }

  /** Build output comes last, and so gives way. */
  #walk(listing: Listing): string[] {
    const found: string[] = [];
    let room = MAX_WALKED_ENTRIES;
    const visit = (path: string, isFolder = false): boolean => {
      if (!isFolder && this.matters(basename(path))) found.push(path);
      if (!isFolder || DEPENDENCY_FOLDERS.includes(basename(path))) return true;
      return (
        room > 0 && childrenOf(path).every((child) => room-- > 0 && visit(join(path, child.name), child.isDirectory()))
      );
    };
    const unfinished = unlistedPlaces(listing)
      .filter(({ reason }) => reason === 'ignored')
      .sort((a, b) => Number(b.isOwnCode) - Number(a.isOwnCode))
      .filter(({ path, isFolder }) => !visit(join(listing.root, path), isFolder))
      .flatMap(({ path, isOwnCode }) => (isOwnCode ? `${path}/` : []));
    this.caveat =
      unfinished.length > 0
        ? `Types from ${someOf(unfinished)} may be stale: it is ignored, and too large to follow.`
        : undefined;
    return found;
  }
}
