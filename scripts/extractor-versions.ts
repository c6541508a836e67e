// A language's version is the hash of the code and grammars that make its facts, so nobody has to remember to raise it.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { languages } from '../src/languages/all.js';
import { grammarFiles } from './grammar-files.js';

const LANGUAGES = 'src/languages';
const SHARED = [`${LANGUAGES}/extractor.ts`, 'src/store/facts/packing.ts'];
const LIST = `${LANGUAGES}/all.ts`;
const IMPORT = /(?:^(?:import|export) (?!type )[^;=(]*?from |import\()'([\w@./-]+)'/gm;
const PACKAGE_NAME = /^(?:@[^/]+\/)?[^/]+/;
/** The resolver reads facts and makes none. */
const RULES = /^\s*rules: .*$/gm;

type Read = (path: string) => string;

/** A package stands for itself by its manifest. */
function importsOf(path: string, read: Read): string[] {
  if (!path.endsWith('.ts')) return [];
  return [...read(path).replace(RULES, '').matchAll(IMPORT)].map(([, specifier = '']) =>
    specifier.startsWith('.')
      ? posix.join(posix.dirname(path), specifier.replace(/\.js$/, '.ts'))
      : `node_modules/${PACKAGE_NAME.exec(specifier)![0]}/package.json`,
  );
}

/** The shared code takes only a file's language from the list, and that is part of the key. */
function withImports(paths: string[], read: Read): string[] {
  const found = new Set(paths);
  for (const path of found) {
    for (const imported of importsOf(path, read)) {
      // A comment may show an import of what does not exist.
      if (existsSync(imported) && (imported !== LIST || !SHARED.includes(path))) found.add(imported);
    }
  }
  return [...found].sort();
}

/** By language id, with `text` for files of no language. Call it from the project's top. */
export function extractorVersions(read: Read = (path) => readFileSync(path, 'utf8')): Record<string, string> {
  const entries = readdirSync(LANGUAGES)
    .map((folder) => `${LANGUAGES}/${folder}/language.ts`)
    .filter((path) => existsSync(path));
  const versionOf = (id: string, grammar?: string): string => {
    const own = entries.filter((path) => read(path).includes(`'${id}'`));
    if (own.length === 0 && id !== 'text') throw new Error(`No language.ts spells the id '${id}'.`);
    const code = withImports([...SHARED, ...own], read)
      .map(read)
      .join('\0');
    const hash = createHash('sha256').update(code.replaceAll('\r', ''));
    // A dialect may use the grammar of any language that its code names.
    for (const { rename, from } of grammarFiles) {
      const name = rename.replace(/\.wasm$/, '');
      if (name === grammar || code.includes(`name: '${name}'`)) hash.update(readFileSync(from));
    }
    return hash.digest('base64url');
  };
  return Object.fromEntries([
    ['text', versionOf('text')],
    ...languages.map((each) => [each.id, versionOf(each.id, 'grammar' in each ? each.grammar.name : undefined)]),
  ]);
}
