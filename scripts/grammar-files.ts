import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** The packages that grammars come from, with the folder that holds their `tree-sitter-<name>.wasm` files. */
const sources = [
  {
    name: '@vscode/tree-sitter-wasm',
    folder: 'wasm',
    grammars: ['bash', 'cpp', 'go', 'java', 'javascript', 'php', 'python', 'ruby', 'rust', 'tsx', 'typescript'],
  },
  { name: '@repomix/tree-sitter-wasms', folder: 'out', grammars: ['c', 'dart', 'swift'] },
  { name: '@tree-sitter-grammars/tree-sitter-kotlin', grammars: ['kotlin'] },
  { name: '@tree-sitter-grammars/tree-sitter-lua', grammars: ['lua'] },
  { name: '@tree-sitter-grammars/tree-sitter-zig', grammars: ['zig'] },
  { name: 'tree-sitter-c-sharp', grammars: ['c_sharp'] },
  { name: 'tree-sitter-elixir', grammars: ['elixir'] },
  { name: 'tree-sitter-haskell', grammars: ['haskell'] },
  { name: 'tree-sitter-scala', grammars: ['scala'] },
];

/** The grammars and their licences, which the build copies into dist/grammars. */
export const grammarFiles: { from: string; to: string; rename: string }[] = sources.flatMap(
  ({ name, folder = '', grammars }) => {
    const root = dirname(require.resolve(`${name}/package.json`));
    const licences = readdirSync(root).filter((file) => /^(LICENSE|NOTICE)/.test(file));
    return [
      ...grammars.map(
        (grammar) => [join(folder, `tree-sitter-${grammar}.wasm`), `${grammar.replace('_', '')}.wasm`] as const,
      ),
      ...licences.map((file) => [file, `${name.replace('@', '').replace('/', '-')}.${file}`] as const),
    ].map(([file, rename]) => ({ from: join(root, file), to: 'dist/grammars', rename }));
  },
);
