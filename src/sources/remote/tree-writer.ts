import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../../platform/errors.js';
import { MEGABYTE } from '../../platform/http-client.js';
import { type Limits, overLimit } from './limits.js';

// With these a source could hide its own files, or have a grammar of its own loaded.
const STEERING_NAME = /^(\.git|\.rgignore|\.code-research\.json|\.claude-mem\.json)$/i;
const UNWRITABLE_NAME_CODES = ['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL', 'ENOENT'];
const UNSAFE_SEGMENT = process.platform === 'win32' ? /^\.\.$|[\0:]|[. ]$/ : /^\.\.$|\0/;

/** Writes a source's entries, one after the other, as plain files below one folder and within the limits. */
export class TreeWriter {
  /** Links, devices, and names that are unsafe or would steer the tools. */
  readonly leftOut: string[] = [];
  /** Of every entry, written or left out. */
  readonly paths = new Set<string>();
  #files = 0;
  #bytes = 0;
  #descriptor?: number;

  constructor(
    private readonly folder: string,
    private readonly source: string,
    private readonly limits: Limits,
  ) {
    mkdirSync(folder);
  }

  /** `path` is from the source's top. */
  add(path: string, content: Uint8Array): void {
    this.begin(path, content.length, true, false);
    this.write(content);
    this.end();
  }

  begin(entryPath: string, size: number, isPlainFile: boolean, hasTopFolder: boolean): void {
    this.end();
    const { source } = this;
    this.#bytes += size;
    if (++this.#files > this.limits.maxFiles) throw overLimit(source, this.limits, 'maxFiles');
    if (this.#bytes > this.limits.maxUnpackedMegabytes * MEGABYTE) {
      throw overLimit(source, this.limits, 'maxUnpackedMegabytes');
    }
    const all = entryPath.split(/[/\\]/).filter((segment) => segment && segment !== '.');
    const segments = hasTopFolder && all.length > 1 ? all.slice(1) : all;
    this.paths.add(segments.join('/'));
    const isSafe = !all.some((name) => UNSAFE_SEGMENT.test(name) || STEERING_NAME.test(name));
    if (isPlainFile && isSafe && !/^[/\\]/.test(entryPath)) this.#descriptor = create(join(this.folder, ...segments));
    if (this.#descriptor === undefined) this.leftOut.push(segments.join('/'));
  }

  write(chunk: Uint8Array): void {
    if (this.#descriptor !== undefined) writeFileSync(this.#descriptor, chunk);
  }

  end(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}

/** Undefined if this file system cannot hold the name, as when two differ only in case. */
function create(path: string): number | undefined {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, 'wx', 0o600);
  } catch (error) {
    if (UNWRITABLE_NAME_CODES.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}
