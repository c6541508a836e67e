import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type Environment, ownerTokenFile } from '../platform/environment.js';
import { codeOf } from '../platform/errors.js';

/** The owner's token, made on first use in a file that only the owner can read. */
export function ownerToken(environment: Environment): string {
  const path = ownerTokenFile(environment);
  if (!existsSync(path)) {
    const draft = `${path}.${process.pid}`;
    mkdirSync(environment.configFolder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 });
    try {
      // A link appears whole and only once, so two first starts agree on one token.
      linkSync(draft, path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(path, 'utf8').trim();
}
