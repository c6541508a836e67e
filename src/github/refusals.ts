import { z } from 'zod';
import { ToolError, UpstreamFault } from '../platform/errors.js';
import { type GitHubToken, HOW_TO_SIGN_IN } from './settings.js';

const MAX_REASON_CHARS = 400;

const problemSchema = z.object({
  message: z.string(),
  errors: z.array(z.union([z.string(), z.object({ message: z.string().optional() })])).catch([]),
});

/** GitHub's own words for a failure, with the token taken out should they quote it. */
export function reasonIn(body: Buffer, token?: GitHubToken): string {
  try {
    const { message, errors } = problemSchema.parse(JSON.parse(body.toString()));
    const details = errors.map((error) => (typeof error === 'string' ? error : error.message));
    const reason = [message, ...details].filter(Boolean).join(': ');
    return (token ? reason.replaceAll(token.value, '[REDACTED]') : reason)
      .slice(0, MAX_REASON_CHARS)
      .replace(/\.$/, '');
  } catch {
    return 'no reason given';
  }
}

/** The error for a status that is neither a success nor a rate limit. */
export function refusalOf(
  status: number,
  reason: string,
  upstream: string,
  url: string,
  token?: GitHubToken,
): ToolError {
  // One diff that is too much for GitHub says nothing about its health, so it must not open the breaker.
  if (status >= 500 && /\/pulls\/\d+\/files$/.test(new URL(url).pathname)) {
    return new ToolError('upstream', `${upstream} could not make this diff (HTTP ${status}).`);
  }
  if (status >= 500) return new UpstreamFault(`${upstream} is failing (HTTP ${status}). Try again in a minute.`);
  if (status === 401) {
    const problem = token ? `rejected the token from ${token.origin} (${reason})` : 'needs a token';
    return new ToolError('forbidden', `${upstream} ${problem}. ${HOW_TO_SIGN_IN}`);
  }
  if (status === 404 || status === 410) {
    const subject = decodeURIComponent(new URL(url).pathname).replace(/^.*?\/repos\//, '');
    const access = token
      ? 'and that the token may read it.'
      : `. A private repository needs a token. ${HOW_TO_SIGN_IN}`;
    return new ToolError(
      'not_found',
      `GitHub has no ${subject} (${reason}). Check the spelling${token ? ', ' : ''}${access}`,
    );
  }
  if (status === 409) return new ToolError('not_found', `GitHub has nothing to show: ${reason}.`);
  if (status === 403 || status === 451) return new ToolError('forbidden', `${upstream} refused access: ${reason}.`);
  return new ToolError('invalid', `${upstream} refused the request (HTTP ${status}): ${reason}.`);
}
