import { findNamedValues } from './secret-kinds/named-values.js';
import { findPrivateKeys } from './secret-kinds/private-keys.js';
import { findProviderTokens } from './secret-kinds/provider-tokens.js';
import type { Secret } from './secret-kinds/secret.js';
import { findWebCredentials } from './secret-kinds/web-credentials.js';

const SHORTEST_SECRET_TEXT = 'pwd=k9x'.length;

/** How far from a cut the text is looked at: enough for a whole private key. */
export const MASKING_MARGIN = 8192;

function findSecrets(text: string, path?: string): Secret[] {
  if (text.length < SHORTEST_SECRET_TEXT) return [];
  return findProviderTokens(text)
    .concat(findPrivateKeys(text), findWebCredentials(text), findNamedValues(text, path))
    .sort((a, b) => a.start - b.start);
}

/** `text.slice(start, end)`, with every secret masked that reaches into it. */
export function maskedSlice(text: string, start: number, end: number, path?: string): string {
  const offset = Math.max(0, start - MASKING_MARGIN);
  let masked = '';
  let shownTo = start;
  for (const secret of findSecrets(text.slice(offset, end + MASKING_MARGIN), path)) {
    const [from, to] = [secret.start + offset, secret.end + offset];
    if (to <= shownTo || Math.max(from, shownTo) >= end) continue;
    if (from >= shownTo || masked === '') masked += `${text.slice(shownTo, from)}[REDACTED-${secret.kind}]`;
    shownTo = to;
  }
  return masked + text.slice(shownTo, end);
}

/** Masks tokens and keys and keeps every line break. `path` is the file that the text came from, if known. */
export function maskSecrets(text: string, path?: string): string {
  return maskedSlice(text, 0, text.length, path);
}
