/**
 * Outlines beside Universal Ctags, which must be on the PATH, and the speed of extraction.
 * Settings: `files` (how many of each language to sample from a corpus), `language`, and `list=missed|extra|partial`.
 */
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Extractor } from '../../../src/languages/extractor.js';
import { type FileFacts, isCallable, isType } from '../../../src/syntax/facts.js';
import { languageOf } from '../../../src/languages/all.js';
import { nameParts } from '../../../src/syntax/lookup.js';
import { readText } from '../../../src/files/text.js';
import type { Row, Suite } from '../suite.js';

const MIN_FILES = 10;
const MAX_CHARS = 500_000;
const NOT_CODE = /^(json|yaml|toml)$/;

/** Callables, types and headings: what every language's tags have in common. */
const COMPARED_KINDS =
  /^(function|method|methodSpec|singletonMethod|func|generator|getter|setter|macro|guard|delegate|callback|class|struct|union|interface|enum|trait|protocol|object|annotation|type|typedef|typealias|talias|chapter|(l\d)?(sub)*section|keyword)$/;

/** Ctags has no parser for these, so it is given a pattern for the lines that open with a defining keyword. */
const KEYWORD_LINES: Record<string, string> = {
  swift: '([@a-z][A-Za-z()_]* +)*(func|class|struct|enum|protocol|actor|typealias) +',
  scala: '([@a-z][]A-Za-z[]* +)*(def|class|object|trait|enum|type) +',
  zig: '([a-z]+ +)*(fn) +',
  dart: '([a-z]+ +)*(class|mixin|enum|void|bool|int|String|Future<[A-Za-z<>?]+>) +(get +)?',
  vue: '([a-z]+ +)*(function|class|interface|enum) +',
  svelte: '([a-z]+ +)*(function|class|interface|enum) +',
};

interface Tag {
  name: string;
  path: string;
  line: number;
  /** The start of its line. */
  pattern?: string;
  kind: string;
  language: string;
}

function keywordOptions(language: string): string[] {
  const opening = KEYWORD_LINES[language];
  if (!opening) return [];
  const [group, follower] =
    language === 'dart' ? [4, '( *[({<]| =>| extends| implements| with)'] : [3, '( *[^ A-Za-z0-9_]| extends|$)'];
  const pattern = `/^[ \\t]*${opening}([A-Za-z_][A-Za-z0-9_]*)${follower}/\\${group}/k,keyword/`;
  return ['--langdef=Keywords', `--regex-Keywords=${pattern}`, '--language-force=Keywords'];
}

function tagsOf(language: string, files: string[]): Tag[] {
  const options = [
    '--output-format=json',
    '--fields=NFPnKl',
    '--sort=no',
    '--map-TypeScript=+.tsx',
    '--extras=-{anonymous}',
  ];
  const output = execFileSync('ctags', [...options, ...keywordOptions(language), '-L', '-', '-f', '-'], {
    input: files.join('\n'),
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const tags = output.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Tag] : []));
  return tags.filter(isCompared);
}

/** Ctags also tags Kotlin's lambdas, and takes `list=()` in a shell script and an object in JavaScript for definitions. */
function isCompared({ name, kind, language, pattern = '' }: Tag): boolean {
  if (language === 'Kotlin' && !/\b(fun|class|interface|object|typealias) /.test(pattern)) return false;
  if (
    name === '<lambda>' ||
    (language === 'Sh' && name.endsWith('=')) ||
    (language === 'JavaScript' && kind === 'class')
  )
    return false;
  return COMPARED_KINDS.test(kind) || (kind === 'member' && language === 'Python');
}

function filesByLanguage(folder: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const language =
      entry.isFile() && !/[/\\](node_modules|\.git)[/\\]/.test(relative(folder, path)) && languageOf(path);
    if (!language || NOT_CODE.test(language)) continue;
    if (!files.has(language)) files.set(language, []);
    files.get(language)!.push(path);
  }
  return files;
}

function evenSample(files: string[], size: number): string[] {
  const step = Math.max(1, files.length / size);
  return files.sort().filter((_, index) => Math.floor(index / step) !== Math.floor((index - 1) / step));
}

const bare = (name: string): string => (nameParts(name.replace(/ \{#.*/, '')).at(-1) ?? name).replace(/[\s`]/g, '');

/** A tag is found if a symbol of its name spans its line. Tests count under any name, which each tool makes up. */
function isFound({ name, line }: Tag, { symbols }: FileFacts): boolean {
  return symbols.some(
    (symbol) =>
      symbol.leadLine <= line &&
      line <= symbol.endLine &&
      (bare(symbol.name) === bare(name) || (symbol.kind === 'test' && symbol.startLine === line)),
  );
}

async function* compare(corpus: string, language: string, files: string[], list?: string): AsyncIterable<Row> {
  const extractor = new Extractor();
  const texts = new Map(
    files.map((path) => [path, readText(path) ?? ''] as const).filter(([, text]) => text.length < MAX_CHARS),
  );
  const facts = new Map<string, FileFacts>();
  const started = performance.now();
  for (const [path, text] of texts) facts.set(path, (await extractor.extract(path, text)).facts);
  const seconds = (performance.now() - started) / 1000;

  const tags = tagsOf(language, [...texts.keys()]);
  const missed = tags.filter((tag) => !isFound(tag, facts.get(tag.path)!));
  const partial = [...facts].flatMap(([path, { gap }]) => (gap ? [{ path, line: gap.line ?? 1, name: '' }] : []));
  const tagged = new Set(tags.map(({ path, name }) => `${path} ${bare(name)}`));
  const extra = [...facts].flatMap(([path, { symbols }]) =>
    symbols
      .filter(
        ({ kind, name, form }) => (isCallable(kind) || isType(kind)) && !form && !tagged.has(`${path} ${bare(name)}`),
      )
      .map(({ name, nameLine }) => ({ path, name, line: nameLine })),
  );
  for (const { path, line, name } of { missed, extra, partial }[list ?? ''] ?? []) {
    console.error(`${path}:${line} ${name} | ${texts.get(path)!.split('\n')[line - 1]?.trim().slice(0, 120)}`);
  }

  const megabytes = [...texts.values()].reduce((sum, text) => sum + text.length, 0) / 1e6;
  yield {
    corpus,
    measure: `${language}: of ${tags.length} tags, found`,
    unit: '%',
    ours: 100 * (1 - missed.length / tags.length),
  };
  yield { corpus, measure: `${language}: of ${texts.size} files, partly parsed`, unit: 'files', ours: partial.length };
  yield { corpus, measure: `${language}: extraction on one thread`, unit: 'MB/s', ours: megabytes / seconds };
}

const outlines: Suite = async function* ({ corpora, settings }) {
  const only = settings.get('language');
  for (const [corpus, folder] of corpora) {
    for (const [language, files] of filesByLanguage(folder)) {
      if (only ? language !== only : files.length < MIN_FILES) continue;
      yield* compare(corpus, language, evenSample(files, Number(settings.get('files') ?? 300)), settings.get('list'));
    }
  }
};

export default outlines;
