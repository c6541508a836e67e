import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const checkout = join(import.meta.dirname, '..');

/** Exists while a build runs, and after one that failed or was killed. */
export const buildMarker = join(checkout, '.building');

export const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function isBuilt() {
  const isCurrent = modifiedAt(join(checkout, 'dist/code-research.js')) >= modifiedAt(join(checkout, 'package.json'));
  return isCurrent && existsSync(join(checkout, 'node_modules')) && !existsSync(buildMarker);
}
