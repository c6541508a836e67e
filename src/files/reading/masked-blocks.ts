import type { Secret } from '../secret-kinds/secret.js';
import { findSecrets, MASKING_MARGIN } from '../secrets.js';

export type Blocks = Iterable<string> | AsyncIterable<string>;

/** A text of any size with `mark` in place of each secret. No block ends inside one. */
export async function* maskedBlocks(
  blocks: Blocks,
  path: string,
  mark: (secret: Secret) => string,
): AsyncIterable<string> {
  let text = '';
  /** What lies before this offset has been given, and is kept only for its names. */
  let givenTo = 0;
  const take = (end: number): string => {
    let masked = '';
    for (const secret of findSecrets(text, path)) {
      if (secret.end <= givenTo || secret.start >= end) continue;
      masked += text.slice(givenTo, secret.start) + mark(secret);
      givenTo = secret.end;
    }
    masked += text.slice(givenTo, end);
    givenTo = Math.max(givenTo, end);
    return masked;
  };
  for await (const block of blocks) {
    if (text.length - givenTo > 2 * MASKING_MARGIN) {
      const end = text.length - MASKING_MARGIN;
      yield take(/[\ud800-\udbff]/.test(text[end - 1]!) ? end - 1 : end);
      // The first line stays, since it names a table's columns.
      const header = text.slice(0, text.slice(0, MASKING_MARGIN / 2).indexOf('\n') + 1);
      const from = givenTo - MASKING_MARGIN;
      const lineStart = text.slice(from, from + MASKING_MARGIN / 2).indexOf('\n') + 1;
      text = header + text.slice(from + lineStart);
      givenTo = header.length + MASKING_MARGIN - lineStart;
    }
    text += block;
  }
  yield take(text.length);
}
