import { rename } from 'node:fs/promises';
import { codeOf } from './errors.js';

const RETRIES = { retries: 8, minTimeout: 30, factor: 2 };

/** On Windows a virus scanner holds a new file open for a while, and a rename of it or its folder fails meanwhile. */
export const isHeldOpen = (error: unknown): boolean =>
  process.platform === 'win32' && ['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '');

export async function renameWhenFree(from: string, to: string): Promise<void> {
  const { default: retry } = await import('p-retry');
  await retry(() => rename(from, to), { ...RETRIES, shouldRetry: ({ error }) => isHeldOpen(error) });
}
