import { readdirSync, writeFileSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'tsdown';
import { extractorVersions } from './scripts/extractor-versions.js';
import { grammarFiles } from './scripts/grammar-files.js';
import { pageFiles } from './scripts/page-files.js';

/**
 * Importing a built-in module reads every one of its exports, and so loads all that it would load lazily (streams,
 * Web Crypto, the fetch client). That is a tenth of a CLI call, so the bundle takes just the names that it uses.
 */
function withLazyBuiltins(code: string): string {
  return code.replace(/^import ([^*"\n]+) from ("node:.*");$/gm, (_line, clause: string, module: string) => {
    const bindings = clause.replaceAll(' as ', ': ').match(/\{.*\}|[\w$]+/g) ?? [];
    return bindings.map((binding) => `const ${binding} = globalThis.process.getBuiltinModule(${module});`).join('\n');
  });
}

const forNode = {
  plugins: [{ name: 'lazy-builtins', renderChunk: withLazyBuiltins }],
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  logLevel: 'warn',
  // These load on every start, and one bundled file loads several times faster than their hundreds.
  deps: {
    alwaysBundle: [
      /^(express|zod|commander|env-paths|lru-cache|fastest-levenshtein|porter2|p-limit|yocto-queue|@exodus\/bytes|@modelcontextprotocol\/\w+|@hono\/node-server|hono|@opentelemetry\/api)(\/|$)/,
    ],
    onlyBundle: false,
  },
} satisfies UserConfig;

const entryFileNames = ({ name }: { name: string }): string => `${name.split('/').at(-1)}.js`;

const bins = defineConfig({
  ...forNode,
  entry: 'src/app/bin/*.ts',
  copy: [
    ...grammarFiles,
    { from: 'node_modules/@ast-grep/wasm/wasm_bg.wasm', to: 'dist/grammars', rename: 'ast-grep.wasm' },
  ],
  // It would warn of each late import of a module that the catalog's group has taken in.
  checks: { ineffectiveDynamicImport: false },
  outputOptions: {
    entryFileNames,
    // A CLI call loads the first two, where it would load ten, and a server the third in place of seventy.
    // A group takes in what its modules import.
    codeSplitting: {
      groups: [
        { name: 'platform', test: /src.platform.(errors|environment|package-info)\.ts$/, priority: 2 },
        { name: 'cli', test: /src.(cli.program|app.application)\.ts$/, priority: 1 },
        { name: 'catalog', test: /src.tools.catalog\.ts$/ },
      ],
    },
  },
});

// In a fixed order, since the chunks' names follow from it, and a change in those makes every index rebuild.
const workerFiles = readdirSync('src', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.worker.ts'))
  .map((path) => `src/${path.replaceAll('\\', '/')}`)
  .sort();

// Built apart, or each worker would load the whole catalog for the few modules that it shares.
const workers = defineConfig({
  ...forNode,
  entry: workerFiles,
  outputOptions: { entryFileNames },
  hooks: { 'build:done': () => writeFileSync('dist/extractors.json', JSON.stringify(extractorVersions())) },
});

const page = defineConfig({
  entry: 'src/web/main.tsx',
  tsconfig: 'src/web/tsconfig.json',
  outDir: 'dist/web',
  platform: 'browser',
  target: 'es2024',
  minify: true,
  dts: false,
  copy: pageFiles,
  logLevel: 'warn',
  deps: { onlyBundle: false },
});

export default [bins, workers, page];
