import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { languages } from '../src/languages/all.js';

const require = createRequire(import.meta.url);

const copies = languages.flatMap((language): [rename: string, from: string][] => {
  if (!('grammar' in language)) return [];
  const [, name = '', file = ''] = /^((?:@[^/]+\/)?[^/]+)\/(.+)/.exec(language.grammar.source) ?? [];
  const root = dirname(require.resolve(`${name}/package.json`));
  const licences = readdirSync(root).filter((each) => /^(LICENSE|NOTICE)/.test(each));
  return [
    [`${language.grammar.name}.wasm`, join(root, file)],
    ...licences.map((each): [string, string] => [
      `${name.replace('@', '').replace('/', '-')}.${each}`,
      join(root, each),
    ]),
  ];
});

/** The grammars and their licences, which the build copies into dist/grammars. */
export const grammarFiles = [...new Map(copies)].map(([rename, from]) => ({ from, to: 'dist/grammars', rename }));
