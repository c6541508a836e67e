import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { ToolError } from '../platform/errors.js';
import { grepCommand } from './grep-command.js';

type Query = Record<string, unknown>;

/** A flag as `--help` shows it, the tool's field or fields that it sets, and its meaning. With none, it is not listed. */
export type Flag = [flags: string, field: string | ((value: string) => Query), description?: string];

/** A short way to call one tool. Values stay text, and the registry coerces and checks them. */
export interface ShortCommand {
  usage: string;
  description: string;
  tool: string;
  flags?: Flag[];
  /** Turns the command's words into a query, or into several to send together. `fields` are laid over each. */
  query(words: string[], fields: Query): Query | Query[];
  /** The same call for another tool, where `tool` cannot take it. */
  redirect?(queries: Query[]): { tool: string; queries: Query[] } | undefined;
}

const path: Flag = [
  '--path <folder>',
  'path',
  'look only here; also a source, github:owner/repo, npm:name or pypi:name',
];
// Inside this project it filters by the start of a path, which need not be a whole folder.
const pathPrefix: Flag = [
  '--path <prefix>',
  (value) => ({ [isAbsolute(value) || /^(\.\.|~|\w+:)/.test(value) ? 'path' : 'prefix']: value }),
  'only paths that start so; also github:owner/repo, npm:name or pypi:name',
];
const sources: Flag = ['--path <sources>', 'data_sources', 'sources, workspaces or folders, with commas'];
const filePattern: Flag = ['--file-pattern <text>', 'file_pattern', 'only paths that hold this'];
const maxResults: Flag = ['--max-results <n>', 'max_results', 'the most results to show'];
const callFlags: Flag[] = [
  pathPrefix,
  filePattern,
  maxResults,
  ['--file <file>', 'file_path', 'the file that defines it, to pick among namesakes'],
  ['--depth <n>', 'depth', 'how many levels to follow'],
];
const line: Flag = ['--line <n>', 'lineHint', 'the line where the symbol appears'];

const isFile = (word: string): boolean =>
  /^(?:github|npm|pypi|cluster):/.test(word) || existsSync(word.replace(/:[\d-]+$/, ''));

/** Each symbol is looked for in the file named before it, or else in the whole project. */
function symbolsToUnfold(words: string[]): Query[] {
  const isPath = (word: string): boolean => isFile(word) || /^[^\s]*\/[^\s/]+\.\w+$/.test(word);
  if (isPath(words.at(-1)!) && !/:/.test(words.at(-1)!))
    throw new ToolError('invalid', `Name a symbol to unfold after ${words.at(-1)}.`);
  let file_path: string | undefined;
  return words.flatMap((word, at) => {
    if (!isPath(word)) return { file_path, symbol_name: word };
    file_path = word;
    return at === words.length - 1 ? { file_path } : [];
  });
}

/** `cart.py:1-5,20-30` is two places. */
function placesIn(word: string): string[] {
  const [, file, ranges] = /^(.+):(\d[\d-]*(?:,\d[\d-]*)+)$/.exec(word) ?? [];
  return ranges?.split(',').map((range) => `${file}:${range}`) ?? [word];
}

const eachSymbol = (names: string[]): Query[] => names.map((symbol_name) => ({ symbol_name }));

/** A file, a file and a symbol in it, a symbol, or else a query. */
function historySubject(words: string[]): Query {
  const [first = '', second] = words;
  if (isFile(first) && words.length <= 2) return { file_path: first, symbol_name: second };
  const isSymbol = words.length === 1 && /^[\p{L}_$][\p{L}\d_$.:#]*$|::/u.test(first) && !/^[\da-f]{7,}$/.test(first);
  return isSymbol ? { symbol_name: first } : { query: words.join(' ') };
}

export const shortCommands: ShortCommand[] = [
  {
    usage: 'explore <question...>',
    description: 'answer a question, with the call path and source',
    tool: 'explore',
    flags: [path],
    query: (words) => ({ question: words.join(' ') }),
  },
  {
    usage: 'ask <question...>',
    description: 'have your configured model research a question',
    tool: 'chat',
    flags: [sources],
    query: (words) => ({ question: words.join(' ') }),
  },
  {
    usage: 'map [path]',
    description: "show a project's packages, entry points and core",
    tool: 'get_repository_ontology',
    query: ([data_source]) => ({ data_source }),
  },
  {
    usage: 'sql <statement>',
    description: 'query files, symbols and imports',
    tool: 'query_artifact_metadata',
    flags: [sources],
    query: ([statement]) => ({ statement }),
  },
  {
    usage: 'search <query...>',
    description: 'find code by name or meaning; several queries merge',
    tool: 'smart_search',
    flags: [
      pathPrefix,
      filePattern,
      maxResults,
      ['--exclude <folders>', 'exclude_paths', 'folders to skip, with commas'],
      ['--show-scores', 'include_scores', "show each result's score"],
    ],
    query: ([query, ...more]) => ({ query, also: more.length > 0 ? more : undefined }),
  },
  grepCommand,
  {
    usage: 'pattern <pattern> [path]',
    description: "find code by its shape, as in 'fetch($URL, $$$)'",
    tool: 'find_pattern',
    flags: [
      ['-l, --language <name>', 'language', 'such as python or ts'],
      ['--offset <n>', 'offset', 'how many matches to skip'],
      maxResults,
    ],
    query: ([pattern, path]) => ({ pattern, path }),
  },
  {
    usage: 'outline <files-or-folders...>',
    description: 'list symbols and signatures',
    tool: 'smart_outline',
    query: (paths) => paths.map((file_path) => ({ file_path })),
  },
  {
    usage: 'unfold <files-and-symbols...>',
    description: "show symbols' source, each from the file named before it, if any",
    tool: 'smart_unfold',
    query: symbolsToUnfold,
  },
  {
    usage: 'read <files...>',
    description: 'show files, or lines of them, as in cart.py:40-60',
    tool: 'localGetFileContent',
    flags: [
      ['--start-line <n>', 'startLine', 'the first line'],
      ['--end-line <n>', 'endLine', 'the last line'],
      ['--match <text>', 'matchString', 'only the lines around this text'],
      ['-C, --context <n>', 'matchStringContextLines', 'lines to show around each match'],
    ],
    query: (paths) => paths.flatMap(placesIn).map((path) => ({ path })),
  },
  {
    usage: 'find <name> [path]',
    description: 'find files by a glob on their name',
    tool: 'localFindFiles',
    flags: [
      ['--type <type>', 'type', 'f for files, d for folders'],
      ['--modified-within <age>', 'modifiedWithin', 'such as 2h, 3d or 1w'],
      ['--page <n>', 'filePageNumber', 'the page of files'],
      path,
    ],
    query: ([name, path = '.']) => ({ name, path }),
  },
  {
    usage: 'tree [path]',
    description: 'list a folder',
    tool: 'localViewStructure',
    flags: [
      ['--depth <n>', 'depth', 'how many levels to list'],
      ['--hidden', 'hidden', 'list hidden entries too'],
      ['--page <n>', 'entryPageNumber', 'the page of entries'],
    ],
    query: ([path = '.']) => ({ path }),
  },
  {
    usage: 'callers <symbols...>',
    description: 'list what calls a symbol',
    tool: 'smart_callers',
    flags: callFlags,
    query: eachSymbol,
  },
  {
    usage: 'callees <symbols...>',
    description: 'list what a symbol calls',
    tool: 'smart_callees',
    flags: callFlags,
    query: eachSymbol,
  },
  {
    usage: 'related <file>',
    description: "list a file's imports, importers and tests",
    tool: 'smart_related_files',
    flags: [pathPrefix, maxResults],
    query: ([file_path]) => ({ file_path }),
  },
  {
    usage: 'impact [symbols...]',
    description: 'show what a symbol or your uncommitted change touches',
    tool: 'impact',
    flags: [['--diff <change>', 'diff', 'working (default), staged, a commit or a range'], path],
    query: (names) => (names.length > 0 ? eachSymbol(names) : { diff: 'working' }),
  },
  {
    usage: 'history [subject...]',
    description: 'show when and why a symbol, file[:lines] or topic changed',
    tool: 'history',
    flags: [
      ['-S, --text <text>', (text) => ({ query: `"${text}"` }), 'the commits that added or removed this text'],
      ['--file <file>', 'file_path', 'the file that defines the symbol, or to search in'],
      path,
    ],
    query: historySubject,
  },
  {
    usage: 'unused [path]',
    description: 'list code that nothing reaches',
    tool: 'find_unused',
    flags: [
      ['--list <name>', 'list', 'only unused, testOnly or uncertain'],
      ['--offset <n>', 'offset', 'how many entries of that list to skip'],
    ],
    query: ([path]) => ({ path }),
  },
  {
    usage: 'definition <file> <symbol>',
    description: 'ask the language server where it is defined',
    tool: 'lspGotoDefinition',
    flags: [line],
    query: ([uri, symbolName]) => ({ uri, symbolName }),
  },
  {
    usage: 'references <file> <symbol>',
    description: 'ask the language server where it is used',
    tool: 'lspFindReferences',
    flags: [line, ['--page <n>', 'page', 'the page of references']],
    query: ([uri, symbolName]) => ({ uri, symbolName }),
  },
  {
    usage: 'index',
    description: 'index this project now, ahead of the first search',
    tool: 'smart_index',
    flags: [['--force', 'force', 'rebuild it'], path],
    query: () => ({ wait_seconds: 3600 }),
  },
];
