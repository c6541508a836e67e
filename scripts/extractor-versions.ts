// A language's version is the hash of the code and grammars that make its facts, so nobody has to remember to raise it.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { languages } from '../src/languages/all.js';
import { grammarFiles } from './grammar-files.js';

const LANGUAGES = 'src/languages';
const SHARED = [`${LANGUAGES}/extractor.ts`, 'src/store/facts/packing.ts'];
const LIST = `${LANGUAGES}/all.ts`;
const RELATIVE_IMPORT = /(?:^(?:import|export) (?!type )[^;]*?from |import\()'(\.[^']+)\.js'/gm;
/** The resolver reads facts and makes none. */
const RULES = /^\s*rules: .*$/gm;

type Read = (path: string) => string;

function withImports(paths: string[], read: Read): string[] {
  const found = new Set(paths);
  for (const path of found) {
    for (const [, specifier] of read(path).replace(RULES, '').matchAll(RELATIVE_IMPORT)) {
      const imported = posix.join(posix.dirname(path), `${specifier}.ts`);
      if (imported !== LIST) found.add(imported);
    }
  }
  return [...found].sort();
}

/** By language id, with `text` for files of no language. Call it from the project's top. */
export function extractorVersions(read: Read = (path) => readFileSync(path, 'utf8')): Record<string, string> {
  const runtime = JSON.parse(read('node_modules/web-tree-sitter/package.json')).version;
  const versionOf = (entries: string[]): string => {
    const sources = withImports([...SHARED, ...entries], read).map(read);
    const grammars = grammarFiles.filter(({ rename }) =>
      sources.some((source) => source.includes(`name: '${rename.replace('.wasm', '')}'`)),
    );
    const hash = createHash('sha256').update(runtime).update(sources.join('\0').replaceAll('\r', ''));
    for (const { from } of grammars) hash.update(readFileSync(from));
    return hash.digest('base64url');
  };
  const list = read(LIST);
  const entryOf = (id: string): string => {
    const folder = new RegExp(`\\b${id}\\b.*'\\./(.+)/language\\.js'`).exec(list)![1];
    return `${LANGUAGES}/${folder}/language.ts`;
  };
  return Object.fromEntries([['text', versionOf([])], ...languages.map(({ id }) => [id, versionOf([entryOf(id)])])]);
}
