import { findInColumns } from './secret-kinds/columns.js';
import { findCommandPasswords } from './secret-kinds/command-lines.js';
import { formatOf } from './secret-kinds/formats.js';
import { findNamedValues } from './secret-kinds/named-values.js';
import { findPrivateKeys } from './secret-kinds/private-keys.js';
import { findProviderTokens } from './secret-kinds/provider-tokens.js';
import type { Secret } from './secret-kinds/secret.js';
import { findWebCredentials } from './secret-kinds/web-credentials.js';

const SHORTEST_SECRET_TEXT = 'pwd=k9x'.length;
/** Most of a reply's strings. It has no name beside a value, and is shorter than any token or line of a key. */
const SHORT_WORD = /^\w{1,19}$/;

/** How far from a cut the text is looked at: enough for a whole private key. */
export const MASKING_MARGIN = 8192;

/** In order, and none touching the next. */
export function findSecrets(text: string, path?: string): Secret[] {
  if (text.length < SHORTEST_SECRET_TEXT || SHORT_WORD.test(text)) return [];
  const format = formatOf(path);
  const found = findProviderTokens(text)
    .concat(findPrivateKeys(text), findWebCredentials(text), findCommandPasswords(text))
    .concat(findNamedValues(text, format), findInColumns(text, format));
  const merged: Secret[] = [];
  for (const secret of found.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && secret.start <= last.end) last.end = Math.max(last.end, secret.end);
    else merged.push(secret);
  }
  return merged;
}

export const markOf = ({ kind }: Secret): string => `[REDACTED-${kind}]`;
export const holdsMark = (text: string): boolean => text.includes('[REDACTED-');

/** `text.slice(start, end)`, with every secret masked that reaches into it. */
export function maskedSlice(text: string, start: number, end: number, path?: string): string {
  const offset = Math.max(0, start - MASKING_MARGIN);
  let masked = '';
  let shownTo = start;
  for (const secret of findSecrets(text.slice(offset, end + MASKING_MARGIN), path)) {
    const [from, to] = [secret.start + offset, secret.end + offset];
    if (to <= shownTo || Math.max(from, shownTo) >= end) continue;
    masked += text.slice(shownTo, from) + markOf(secret);
    shownTo = to;
  }
  return masked + text.slice(shownTo, end);
}

/** Masks tokens and keys and keeps every line break. `path` is the file that the text came from, if known. */
export function maskSecrets(text: string, path?: string): string {
  return maskedSlice(text, 0, text.length, path);
}
