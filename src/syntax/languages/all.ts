import { basename, extname } from 'node:path';
import type { Language, ProjectLanguages } from '../language.js';
import { bash } from './bash.js';
import { c, cpp } from './c/c.js';
import { svelte, vue } from './components.js';
import { csharp } from './csharp.js';
import { dart } from './dart.js';
import { json, toml, yaml } from './data-files.js';
import { elixir } from './elixir.js';
import { go } from './go.js';
import { haskell } from './haskell.js';
import { java } from './java.js';
import { kotlin } from './kotlin.js';
import { lua } from './lua.js';
import { markdown } from './markdown.js';
import { php } from './php.js';
import { python } from './python.js';
import { ruby } from './ruby.js';
import { rust } from './rust.js';
import { scala } from './scala.js';
import { swift } from './swift.js';
import { javascript, tsx, typescript } from './typescript.js';
import { zig } from './zig.js';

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
