import { defineConfig } from 'tsdown';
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

const server = defineConfig({
  entry: ['src/app/bin/*.ts', 'src/**/*.worker.ts'],
  outputOptions: {
    entryFileNames: (chunk) => `${chunk.name.split('/').at(-1)}.js`,
    // A CLI call loads these two, where it would load ten. A group takes in what its modules import.
    codeSplitting: {
      groups: [
        { name: 'platform', test: /src.platform.(errors|environment|package-info)\.ts$/, priority: 1 },
        { name: 'cli', test: /src.(cli.program|app.application)\.ts$/ },
      ],
    },
  },
  plugins: [{ name: 'lazy-builtins', renderChunk: withLazyBuiltins }],
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  copy: grammarFiles,
  logLevel: 'warn',
  // These load on every start, and one bundled file loads several times faster than their hundreds.
  deps: {
    alwaysBundle: [
      /^(express|zod|commander|env-paths|lru-cache|fastest-levenshtein|@exodus\/bytes|@modelcontextprotocol\/sdk)(\/|$)/,
    ],
    onlyBundle: false,
  },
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

export default [server, page];
