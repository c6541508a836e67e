import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import { isCredentialFolder, isCredentialPath } from '../credential-files.js';
import type { Listing } from '../listing/listing.js';
import { type Location, pathWithin } from '../location.js';
import { globsMatcher } from '../globs.js';
import { childPath, isUnder, parentPath } from '../paths.js';
import type { FileFilter } from './query.js';

const MAX_LINKED_FILES = 200_000;

/** The files that one search may read. Every path is from the root, unless it says otherwise. */
export class Scope {
  /** Where ripgrep runs, and where globs start. */
  readonly folder: string;
  readonly #isIncluded: (path: string) => boolean;
  readonly #isExcluded: (path: string) => boolean;
  readonly #configFolder?: string;

  constructor(
    readonly location: Location,
    readonly listing: Listing,
    readonly filter: FileFilter,
    { services }: CallContext,
  ) {
    const { include = [], exclude = [] } = filter;
    const wanted = include.filter((glob) => !glob.startsWith('!'));
    const unwanted = include.filter((glob) => glob.startsWith('!')).concat(exclude);
    this.folder = location.isFolder ? location.relativePath : parentPath(location.relativePath);
    const required = [wanted, filter.within ? [filter.within] : []]
      .filter((globs) => globs.length > 0)
      .map(globsMatcher);
    this.#isIncluded = (path) => required.every((matches) => matches(path));
    this.#isExcluded = globsMatcher(unwanted.map((glob) => glob.replace(/^!/, '')));
    this.#configFolder = pathWithin(location.root.path, services.environment.configFolder);
  }

  absolutePathOf(path: string): string {
    return join(this.location.root.path, path);
  }

  fromFolder(path: string): string {
    return this.folder ? path.slice(this.folder.length + 1) : path;
  }

  passesGlobs(path: string): boolean {
    return this.#isIncluded(this.fromFolder(path)) && !this.#isExcluded(this.fromFolder(path));
  }

  isOffLimits(path: string, isFolder = false): boolean {
    return (
      (isFolder ? isCredentialFolder : isCredentialPath)(path) ||
      (this.#configFolder !== undefined && isUnder(path, this.#configFolder))
    );
  }

  /** Ripgrep's globs override its ignore rules, so the listing has the last word on what it reports. */
  holds(path: string): boolean {
    const { listing, filter } = this;
    const isListed = filter.noIgnore ? !this.isOffLimits(path) : listing.entry(path) !== undefined;
    return isListed && (filter.hidden || !listing.isHiddenByDefault(path, this.folder)) && this.passesGlobs(path);
  }

  /** Flags that keep ripgrep's walk close to what `holds` lets through. */
  get walkFlags(): string[] {
    const { include = [], exclude = [], type, hidden, noIgnore } = this.filter;
    const namesOnlyFiles = include.every((glob) => /^(?:\*\*\/)?\*\.[\w{},.]+$/.test(glob));
    const globs = [...(namesOnlyFiles && !type ? include : []), ...exclude.map((glob) => glob.replace(/^!?/, '!'))];
    return [
      ...(noIgnore ? ['--no-ignore'] : this.listing.ripgrepFlags),
      ...(hidden ? ['--hidden', '--glob=!.git'] : []),
      ...(type ? [`--type=${type}`] : []),
      ...globs.map((glob) => `--glob=${glob}`),
    ];
  }

  /** The files reached through links. Ripgrep is never left to follow one, since it would walk out of the root. */
  linkedFiles(warn: CallContext['warn']): string[] {
    const found: string[] = [];
    const visit = (folder: string, shownAs: string, trail: string[]): void => {
      for (const entry of this.listing.children(folder)) {
        if (found.length >= MAX_LINKED_FILES) return warn(`Links were followed to only ${MAX_LINKED_FILES} files.`);
        const path = childPath(shownAs, entry.name);
        if (!this.filter.hidden && entry.name.startsWith('.')) continue;
        const real = entry.type === 'link' ? this.#targetOf(entry.path, warn) : entry.path;
        const type = real === undefined ? undefined : this.listing.entry(real)?.type;
        if (type === 'file' && real !== path && this.passesGlobs(path)) found.push(path);
        if (type === 'folder' && !trail.some((seen) => isUnder(seen, real!))) visit(real!, path, [...trail, real!]);
      }
    };
    visit(this.folder, this.folder, [this.folder]);
    return found;
  }

  #targetOf(link: string, warn: CallContext['warn']): string | undefined {
    try {
      const target = pathWithin(this.location.root.path, realpathSync.native(this.absolutePathOf(link)));
      if (target === undefined) warn('Links that lead out of the root were not followed.');
      return target;
    } catch {
      return undefined;
    }
  }
}
