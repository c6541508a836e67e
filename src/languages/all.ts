/** The one list of languages. */
import { basename, extname } from 'node:path';
import type { LanguageRules } from '../graph/model/rules.js';
import type { ProjectLanguages } from '../syntax/language.js';
import { angular } from './angular/language.js';
import { bash } from './bash/language.js';
import { blade } from './blade/language.js';
import { c, cpp } from './c/language.js';
import { astro, svelte, vue } from './components/language.js';
import { csharp } from './csharp/language.js';
import { dart } from './dart/language.js';
import { json, properties, toml, yaml } from './data-files/language.js';
import { elixir } from './elixir/language.js';
import type { LanguageEntry } from './entry.js';
import { erb } from './erb/language.js';
import { go } from './go/language.js';
import { graphql } from './graphql/language.js';
import { haskell } from './haskell/language.js';
import { html } from './html/language.js';
import { java } from './java/language.js';
import { jinja } from './jinja/language.js';
import { kotlin } from './kotlin/language.js';
import { lua } from './lua/language.js';
import { markdown } from './markdown/language.js';
import { notebook } from './notebook/language.js';
import { php } from './php/language.js';
import { protobuf } from './protobuf/language.js';
import { python } from './python/language.js';
import { razor } from './razor/language.js';
import { ruby } from './ruby/language.js';
import { rust } from './rust/language.js';
import { scala } from './scala/language.js';
import { sql } from './sql/language.js';
import { swift } from './swift/language.js';
import { terraform } from './terraform/language.js';
import { javascript, tsx, typescript } from './typescript/language.js';
import { zig } from './zig/language.js';

export const languages: readonly LanguageEntry[] = [
  angular,
  astro,
  bash,
  blade,
  c,
  cpp,
  csharp,
  dart,
  elixir,
  erb,
  go,
  graphql,
  haskell,
  html,
  java,
  javascript,
  jinja,
  json,
  kotlin,
  lua,
  markdown,
  notebook,
  php,
  properties,
  protobuf,
  python,
  razor,
  ruby,
  rust,
  scala,
  sql,
  svelte,
  swift,
  terraform,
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
export function builtInLanguage(path: string, project?: ProjectLanguages, text = ''): LanguageEntry | undefined {
  const extension = extname(path);
  const double = extname(basename(path, extension)) + extension;
  const named =
    byFileName.get(basename(path)) ?? byExtension.get(double.toLowerCase()) ?? byExtension.get(extension.toLowerCase());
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

export const languageWithId = (id: string): LanguageEntry | undefined => byId.get(id);

/** Whether the graph follows names in a language. */
export const hasCallGraph = (id: string): boolean => 'rules' in (byId.get(id) ?? {});

let rules: Promise<LanguageRules[]> | undefined;

/** Languages that can call each other share their rules. */
export function loadRules(): Promise<LanguageRules[]> {
  return (rules ??= Promise.all(languages.flatMap((each) => ('rules' in each && each.rules?.()) || [])).then((all) => [
    ...new Set(all),
  ]));
}
