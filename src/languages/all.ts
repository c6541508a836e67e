import { basename, extname } from 'node:path';
import type { Language, ProjectLanguages } from '../syntax/language.js';
import { bash } from './bash/outline.js';
import { c, cpp } from './c/outline/outline.js';
import { svelte, vue } from './components/outline.js';
import { csharp } from './csharp/outline.js';
import { dart } from './dart/outline.js';
import { json, toml, yaml } from './data-files/outline.js';
import { elixir } from './elixir/outline.js';
import { go } from './go/outline.js';
import { haskell } from './haskell/outline.js';
import { java } from './java/outline.js';
import { kotlin } from './kotlin/outline.js';
import { lua } from './lua/outline.js';
import { markdown } from './markdown/outline.js';
import { php } from './php/outline.js';
import { python } from './python/outline.js';
import { ruby } from './ruby/outline.js';
import { rust } from './rust/outline.js';
import { scala } from './scala/outline.js';
import { swift } from './swift/outline.js';
import { javascript, tsx, typescript } from './typescript/outline.js';
import { zig } from './zig/outline.js';

export const languages: readonly Language[] = [
  bash,
  c,
  cpp,
  csharp,
  dart,
  elixir,
  go,
  haskell,
  java,
  javascript,
  json,
  kotlin,
  lua,
  markdown,
  php,
  python,
  ruby,
  rust,
  scala,
  svelte,
  swift,
  toml,
  tsx,
  typescript,
  vue,
  yaml,
  zig,
];

const byId = new Map(languages.map((language) => [language.id, language]));
const byExtension = new Map(languages.flatMap((language) => language.extensions.map((key) => [key, language])));
const byFileName = new Map(languages.flatMap((language) => (language.fileNames ?? []).map((key) => [key, language])));

/** By the file's name, else by the project's own extensions, else by a `#!` line. */
export function builtInLanguage(path: string, project?: ProjectLanguages, text = ''): Language | undefined {
  const extension = extname(path);
  const named = byFileName.get(basename(path)) ?? byExtension.get(extension.toLowerCase());
  if (named) return named;
  if (extension) return byId.get(project?.extensions[extension] ?? '');
  const program = /^#!\S*?([\w.]+)(?: +(?:-S +)?([\w.]+))?(?:\s|$)/.exec(text.slice(0, 200).replace(/^#! +/, '#!'));
  const interpreter = program?.[1] === 'env' ? program[2] : program?.[1];
  return interpreter ? languages.find((language) => language.interpreters?.test(interpreter)) : undefined;
}

/** The language that a file's name points to. Its text can still change that: a `.h` file may be C++. */
export function languageOf(path: string, project?: ProjectLanguages): string | undefined {
  const added = Object.entries(project?.grammars ?? {});
  return (
    builtInLanguage(path, project)?.id ??
    added.find(([id, { extensions }]) => !byId.has(id) && extensions.some((extension) => path.endsWith(extension)))?.[0]
  );
}
