// For compilers that list references and not calls: the text says which references are followed by arguments.
import { readFileSync } from 'node:fs';

export interface WrittenCall {
  name: string;
  /** Counted from 1. */
  line: number;
  /** In characters, from 0. */
  column: number;
}

/** Each name that `pattern`, which has the `g` flag, matches in a file. */
export function writtenCalls(file: string, encoding: BufferEncoding, pattern: RegExp): WrittenCall[] {
  const text = readFileSync(file, encoding);
  let [line, lineStart] = [1, 0];
  return [...text.matchAll(pattern)].map(({ 0: name, index }) => {
    for (let end = text.indexOf('\n', lineStart); end >= 0 && end < index; end = text.indexOf('\n', lineStart)) {
      [line, lineStart] = [line + 1, end + 1];
    }
    return { name, line, column: index - lineStart };
  });
}
