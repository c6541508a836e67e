import { messageOf } from '../../platform/errors.js';

/** Calls report a failure for this long before one tries again. */
const RETRY_AFTER_MS = 30_000;

export interface Failure {
  message: string;
  at: number;
}

export const failureOf = (error: unknown): Failure => ({ message: messageOf(error), at: Date.now() });

export function isRecent(failure: Failure | undefined): boolean {
  return failure !== undefined && Date.now() < failure.at + RETRY_AFTER_MS;
}
