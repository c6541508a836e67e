import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(import.meta.url);

/** What the page's bundle holds. cytoscape-dagre has the two @dagrejs packages built in. */
const libraries = [
  'preact',
  'lowlight',
  'devlop',
  'highlight.js',
  'cytoscape',
  'cytoscape-dagre',
  '@dagrejs/dagre',
  '@dagrejs/graphlib',
];

function licenceOf(name: string): string {
  // Not all of them export their package.json, so it cannot be resolved.
  const root = require.resolve
    .paths(name)!
    .map((folder) => join(folder, name))
    .find(existsSync)!;
  return join(
    root,
    readdirSync(root).find((file) => /^licen[cs]e$/i.test(file))!,
  );
}

/** What the build copies beside the page's bundle. */
export const pageFiles: { from: string | string[]; to: string; rename?: string }[] = [
  { from: ['src/web/index.html', 'src/web/icon.svg', 'src/web/styles/*.css'], to: 'dist/web' },
  ...libraries.map((name) => ({
    from: licenceOf(name),
    to: 'dist/web/licences',
    rename: `${name.replace('@', '').replace('/', '-')}.txt`,
  })),
];
