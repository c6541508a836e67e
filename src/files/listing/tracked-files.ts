// Reads git's index file itself (gitformat-index, versions 2 to 4): a listing asks in the middle of a walk, and for a
// thousand repositories, so it cannot start a git for each answer.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countWhile, remembered } from '../../platform/collections.js';
import { asBytes } from './ignore-file.js';
import { readSmallFile, stampAt } from './small-files.js';

const HEADER_BYTES = 12;
/** Times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const EXTENDED_FLAG = 0x4000;

/** As bytes, in git's order. */
function pathsIn(file: string, idBytes: number): string[] {
  if (!statSync(file).isFile()) return [];
  const bytes = readFileSync(file);
  const text = bytes.toString('latin1');
  if (!text.startsWith('DIRC')) return [];
  const sharesPrefixes = bytes.readUInt32BE(4) === 4;
  const paths: string[] = [];
  for (let at = HEADER_BYTES, left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at;
    at += STAT_BYTES + idBytes;
    at += bytes.readUInt16BE(at) & EXTENDED_FLAG ? 4 : 2;
    let prefix = '';
    if (sharesPrefixes) {
      let dropped = bytes[at]! & 0x7f;
      while (bytes[at++]! & 0x80) dropped = ((dropped + 1) << 7) | (bytes[at]! & 0x7f);
      prefix = paths.at(-1)?.slice(0, -dropped || undefined) ?? '';
    }
    const end = text.indexOf('\0', at);
    if (end < 0) break;
    paths.push(prefix + text.slice(at, end));
    at = sharesPrefixes ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}

/** What one repository tracks. Nothing is read until something is asked. */
export class TrackedFiles {
  readonly #answers = new Map<string, boolean>();
  #paths?: string[];
  #stamp = NaN;

  /** A worktree has a git folder of its own, and shares the settings of the common one. */
  constructor(
    private readonly gitFolder: string,
    private readonly commonFolder: string,
  ) {}

  /** Whether git tracks this path from the repository's top, or something below it. */
  has(path: string): boolean {
    return remembered(this.#answers, path, () => this.#find(path));
  }

  /** Whether `has` would now answer an earlier question differently. */
  haveChanged(): boolean {
    if (!this.#paths || stampAt(join(this.gitFolder, 'index')) === this.#stamp) return false;
    this.#paths = this.#read();
    return [...this.#answers].some(([path, answer]) => this.#find(path) !== answer);
  }

  #find(path: string): boolean {
    const paths = (this.#paths ??= this.#read());
    const firstFrom = (start: string): string | undefined =>
      paths[countWhile(paths.length, (at) => paths[at]! < start)];
    const bytes = asBytes(path);
    return firstFrom(bytes) === bytes || firstFrom(`${bytes}/`)?.startsWith(`${bytes}/`) === true;
  }

  #read(): string[] {
    const index = join(this.gitFolder, 'index');
    this.#stamp = stampAt(index);
    const idBytes = /^\s*objectformat\s*=\s*sha256/im.test(readSmallFile(join(this.commonFolder, 'config')) ?? '')
      ? 32
      : 20;
    try {
      // A split index keeps most of its entries in a shared file.
      const shared = readdirSync(this.gitFolder).filter((name) => name.startsWith('sharedindex.'));
      const own = pathsIn(index, idBytes);
      return shared.length === 0
        ? own
        : own.concat(...shared.map((name) => pathsIn(join(this.gitFolder, name), idBytes))).sort();
    } catch {
      // Nothing was added yet, or git cannot read it either.
      return [];
    }
  }
}
