import { defineConfig } from 'tsdown';
import { grammarFiles } from './scripts/grammar-files.js';

export default defineConfig({
  entry: ['src/app/bin/*.ts', 'src/**/*.worker.ts'],
  outputOptions: { entryFileNames: (chunk) => `${chunk.name.split('/').at(-1)}.js` },
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  dts: false,
  copy: grammarFiles,
  logLevel: 'warn',
  // These load on every start, and one bundled file loads several times faster than their hundreds.
  deps: {
    alwaysBundle: [/^(express|zod|commander|env-paths|@modelcontextprotocol\/sdk)(\/|$)/],
    onlyBundle: false,
  },
});
