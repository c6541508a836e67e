import { runInNewContext } from 'node:vm';
import { codeOf, messageOf, ToolError } from '../platform/errors.js';

const TIME_LIMIT_MS = 2000;

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Compiles the pattern that a caller gave in `field`. */
export function callersRegex(field: string, source: string, flags = ''): RegExp {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new ToolError(
      'invalid',
      `${field}: ${messageOf(error)}. Escape characters meant literally with a backslash.`,
    );
  }
}

/** Runs matching that a caller's pattern could make exponential, which would hold up every other call. */
export function withinTimeLimit<T>(field: string, match: () => T): T {
  try {
    return runInNewContext('match()', { match }, { timeout: TIME_LIMIT_MS }) as T;
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new ToolError('timeout', `${field} took too long to match. Avoid nested repeats such as (a+)+.`);
  }
}
