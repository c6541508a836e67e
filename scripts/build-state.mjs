import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const checkout = join(import.meta.dirname, '..');

/** Exists while a build runs, and after one that failed or was killed. */
export const buildMarker = join(checkout, '.building');

const SETTINGS = ['package.json', 'package-lock.json', 'tsdown.config.ts'];

export const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A pull replaces each file that it changes, which marks that file's folder, so the folders are enough. */
function sourceFolders(folder = join(checkout, 'src')) {
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  const below = entries.flatMap((entry) => (entry.isDirectory() ? sourceFolders(join(folder, entry.name)) : []));
  return [folder, ...below];
}

export function isBuilt() {
  const builtAt = modifiedAt(join(checkout, 'dist/code-research.js'));
  const isCurrent = [...SETTINGS.map((name) => join(checkout, name)), ...sourceFolders()].every(
    (path) => modifiedAt(path) <= builtAt,
  );
  return isCurrent && existsSync(join(checkout, 'node_modules')) && !existsSync(buildMarker);
}
