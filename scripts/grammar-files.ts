import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** By package: each grammar's name in dist/grammars, and its file in the package. */
const grammarsByPackage: Record<string, Record<string, string>> = {
  '@vscode/tree-sitter-wasm': {
    typescript: 'wasm/tree-sitter-typescript.wasm',
    tsx: 'wasm/tree-sitter-tsx.wasm',
    javascript: 'wasm/tree-sitter-javascript.wasm',
    python: 'wasm/tree-sitter-python.wasm',
    go: 'wasm/tree-sitter-go.wasm',
  },
};

/** The grammars and their licences, which the build copies into dist/grammars. */
export const grammarFiles: { from: string; to: string; rename: string }[] = Object.entries(grammarsByPackage).flatMap(
  ([name, grammars]) => {
    const folder = dirname(require.resolve(`${name}/package.json`));
    const files = Object.entries(grammars).map(([grammar, file]) => ({ file, rename: `${grammar}.wasm` }));
    files.push({ file: 'LICENSE', rename: `${name.replace('@', '').replace('/', '-')}.LICENSE` });
    return files.map(({ file, rename }) => ({ from: join(folder, file), to: 'dist/grammars', rename }));
  },
);
