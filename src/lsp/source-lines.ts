import { statSync } from 'node:fs';
import { pathWithin } from '../files/location.js';
import { readMasked } from '../files/secret-holders.js';
import { readText } from '../files/text.js';

export const MAX_SOURCE_BYTES = 16 << 20;

/** Undefined if the file is gone, unreadable, binary or huge. */
function readWith(read: () => string | undefined, path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_SOURCE_BYTES ? read() : undefined;
  } catch {
    return undefined;
  }
}

/** Masked, as every tool shows it and as a server is given it. */
export const readSource = (absolutePath: string, root: string): string | undefined =>
  readWith(
    () => readMasked({ absolutePath, relativePath: pathWithin(root, absolutePath) ?? absolutePath }),
    absolutePath,
  );

/** With its secrets, as a server finds it on the disk. */
export const readWritten = (path: string): string | undefined => readWith(() => readText(path), path);

/** Files' lines as the protocol counts them, each file read once. One lives for one call. */
export class SourceLines {
  readonly #files = new Map<string, string[]>();

  constructor(private readonly root: string) {}

  of(path: string): string[] {
    let lines = this.#files.get(path);
    if (!lines) {
      lines = readSource(path, this.root)?.split(/\r\n?|\n/) ?? [];
      if (lines.at(-1) === '') lines.pop();
      this.#files.set(path, lines);
    }
    return lines;
  }
}
