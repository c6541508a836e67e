import { statSync } from 'node:fs';
import { readText } from '../files/text.js';

export const MAX_SOURCE_BYTES = 16 << 20;

/** Undefined if the file is gone, unreadable, binary or huge. */
export function readSource(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_SOURCE_BYTES ? readText(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Files' lines as the protocol counts them, each file read once. One lives for one call. */
export class SourceLines {
  readonly #files = new Map<string, string[]>();

  of(path: string): string[] {
    let lines = this.#files.get(path);
    if (!lines) {
      lines = readSource(path)?.split(/\r\n?|\n/) ?? [];
      if (lines.at(-1) === '') lines.pop();
      this.#files.set(path, lines);
    }
    return lines;
  }
}
