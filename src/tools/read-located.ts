import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import type { Location } from '../files/location.js';
import { sourceOfFile, sourceOfText, type TextSource } from '../files/reading/text-source.js';
import { headOf } from '../files/reading/written-text.js';
import { decodeText } from '../files/text.js';
import { isOfUnknownEncoding, notUtf8Notice } from '../files/text-search/unmatchable.js';
import { MAX_PARSED_BYTES } from '../store/file-content.js';
import { isNamedAsSource } from '../store/skip-rules.js';

/** Which UTF-16 the NUL bytes of a text point to, as the high halves of its ASCII characters. */
function utf16Of(head: Buffer): string | undefined {
  const shareAt = (parity: number): number =>
    head.filter((byte, at) => byte === 0 && at % 2 === parity).length / head.length;
  return shareAt(1) > 1 / 8 ? 'utf-16le' : shareAt(0) > 1 / 8 ? 'utf-16be' : undefined;
}

/** An encoding that does not fit the file is not used: it would garble a secret's name, and so unmask its value. */
function checkedEncoding(file: Location, label: string, { warn }: CallContext): string | undefined {
  const encoding = normalizeEncoding(label);
  if (!encoding || encoding === 'replacement') {
    throw new ToolError(
      'invalid',
      `"${label}" is no encoding. Give one such as shift_jis, gbk, euc-kr or windows-1251.`,
    );
  }
  const head = headOf(file.absolutePath);
  const hasNul = head.includes(0);
  const known = getBOMEncoding(head) ?? (hasNul ? utf16Of(head) : isUtf8(head) ? 'utf-8' : undefined);
  if (known) {
    if (known !== encoding) warn(`${file.relativePath} is in ${known}, and was read so.`);
    return known;
  }
  if (!encoding.startsWith('utf-16')) return hasNul ? undefined : encoding;
  throw new ToolError('invalid', `${file.relativePath} is not in UTF-16. Leave "encoding" out, or give another.`);
}

function sourceWithNul({ absolutePath, relativePath }: Location): TextSource | undefined {
  if (!isNamedAsSource(relativePath) || statSync(absolutePath).size > MAX_PARSED_BYTES) return undefined;
  const text = decodeText(readFileSync(absolutePath), true);
  return text === undefined ? undefined : sourceOfText(text, relativePath);
}

/** The text of a file that a caller asked to read. */
export function textOfLocated(file: Location, context: CallContext, label?: string): TextSource {
  const plain = sourceOfFile(file, context.signal);
  const encoding = label && checkedEncoding(file, label, context);
  if (!encoding && isOfUnknownEncoding(file.absolutePath)) context.warn(notUtf8Notice([file.relativePath]));
  const source = encoding ? sourceOfFile(file, context.signal, encoding) : (plain ?? sourceWithNul(file));
  if (source) return source;
  throw new ToolError(
    'invalid',
    `${file.relativePath} holds NUL bytes: it is binary, or UTF-16 without a byte order mark, for which read_file takes "encoding": "utf-16le".`,
  );
}
