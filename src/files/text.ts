import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-16 without a byte order mark, and most binary data, have far more. */
const MAX_NUL_SHARE = 1 / 8;

/** The encoding of bytes that have no byte order mark. A few stray bytes do not cost UTF-8 its other characters. */
export function unmarkedEncoding(bytes: Uint8Array): string {
  if (isUtf8(bytes)) return 'utf-8';
  const outsideAscii = new TextDecoder().decode(bytes).replace(/\p{ASCII}+/gu, '');
  return 2 * outsideAscii.replaceAll('\ufffd', '').length >= outsideAscii.length ? 'utf-8' : 'windows-1252';
}

/** Whether a text's lines end in CR alone, as on the classic Mac. */
export function breaksLinesAtCr(text: string): boolean {
  return !text.includes('\n') && text.includes('\r');
}

/**
 * The one way from bytes to text, without a byte order mark and with LF for line ends that are CR alone.
 * Undefined for binary data: as in ripgrep, any NUL. In a file that is named as source, a few are shown as ␀.
 */
export function decodeText(bytes: Buffer, isSource = false): string | undefined {
  if (isSource && bytes.includes(0) && isUtf8(bytes)) {
    const parts = bytes.toString().split('\0');
    if (parts.length <= bytes.length * MAX_NUL_SHARE) return decodeText(Buffer.from(parts.join('\u2400')));
  }
  // Three NUL bytes hold a NUL character even in UTF-16, which spares decoding most binary files.
  if (bytes.includes('\0\0\0')) return undefined;
  const text = legacyHookDecode(bytes, unmarkedEncoding(bytes));
  if (text.includes('\0')) return undefined;
  return breaksLinesAtCr(text) ? text.replaceAll('\r', '\n') : text;
}

/** A whole file's text, unmasked; undefined if it is binary. For a file of any size, use the reader. */
export function readText(absolutePath: string): string | undefined {
  return decodeText(readFileSync(absolutePath));
}

/** Lines end in LF or CRLF, as ripgrep and tree-sitter count them. A final line break starts no line. */
export function splitLines(text: string): string[] {
  const lines = text.split(text.includes('\r') ? /\r?\n/ : '\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}
