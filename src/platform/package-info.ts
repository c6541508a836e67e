import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// A package can name itself, which works alike from src/ and from the bundle.
const require = createRequire(import.meta.url);
const manifestPath = require.resolve('code-research/package.json');

export const packageFolder: string = dirname(manifestPath);
export const packageVersion: string = (require(manifestPath) as { version: string }).version;

/** A built file: a bin, a worker (`src/x/parse.worker.ts` is `parse.worker.js`) or a grammar. */
export function bundledFile(...segments: string[]): string {
  return join(packageFolder, 'dist', ...segments);
}
