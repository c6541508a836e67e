import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors.js';
import { isLink, targetOf } from './links.js';
import { isHeldOpen } from './rename.js';

const MAX_WAIT_MS = 1000;
const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EROFS: 'its file system is read-only',
  EACCES: 'its folder may not be written to',
};

function renameOver(draft: string, target: string, waitMs = 20): void {
  try {
    renameSync(draft, target);
  } catch (error) {
    if (!isHeldOpen(error) || waitMs > MAX_WAIT_MS) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    renameOver(draft, target, waitMs * 2);
  }
}

/**
 * Writes a user's file in one step, or not at all. It keeps its permissions, and stays a link if it is one: people
 * link their settings into a repository of dotfiles. What is thrown reads as the end of a sentence about the file.
 */
export function replaceFile(file: string, text: string): void {
  const target = targetOf(file);
  if (isLink(file) && !existsSync(dirname(target)))
    throw new Error(`it links into ${dirname(target)}, which is missing`);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    if (existsSync(target)) chmodSync(draft, statSync(target).mode);
    renameOver(draft, target);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    const cause = CAUSES[codeOf(error) ?? ''];
    throw cause ? new Error(cause, { cause: error }) : error;
  }
}
