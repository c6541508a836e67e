import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { folderGlob } from '../../files/globs.js';
import type { TextQuery } from '../../files/text-search/query.js';
import { count, flag, list, text } from '../fields.js';
import { pageNumberField } from '../paging.js';

export const searchInput = z.object({
  pattern: z.string().min(1).max(10_000).describe('A ripgrep regular expression.'),
  path: text('The file or folder to search; by default the project.'),
  mode: z
    .enum(['discovery', 'paginated', 'detailed'])
    .optional()
    .describe('A preset that other fields override: file names only; 10 matches a file; 20 with 3 lines of context.'),
  fixedString: flag('Read the pattern as plain text.'),
  perlRegex: flag('Use PCRE2.'),
  caseSensitive: flag('Match case exactly.'),
  caseInsensitive: flag('Ignore case.'),
  smartCase: z.boolean().default(true).describe('Ignore case if the pattern is all lower case.'),
  wholeWord: flag('Match whole words only.'),
  lineRegexp: flag('Match whole lines only.'),
  invertMatch: flag('Give the lines that do not match.'),
  multiline: flag('Let a match span lines.'),
  multilineDotall: flag('With multiline, let . match a line break.'),
  noUnicode: flag('Match bytes; \\w and \\b know ASCII only.'),
  type: text('A ripgrep file type, such as ts or py.'),
  include: list('Search only files that match one of these globs.'),
  exclude: list('Skip files that match one of these globs.'),
  excludeDir: list('Skip these folders.'),
  hidden: flag('Search dot-files and dot-folders too.'),
  noIgnore: flag('Search what ignore rules hide too.'),
  followSymlinks: flag('Follow links that stay inside the root.'),
  binaryFiles: z
    .enum(['text', 'binary', 'without-match'])
    .default('without-match')
    .describe('Show matches in binary files, only count them, or skip the files.'),
  encoding: text('Such as shift_jis. UTF-8, UTF-16 and Latin-1 need none.'),
  filesOnly: flag('List matching files, without lines.'),
  filesWithoutMatch: flag('List the files that do not match.'),
  count: flag('Count matching lines in each file, without lines.'),
  countMatches: flag('Count every match in each file, without lines.'),
  contextLines: count(0, 50, 'Lines shown on each side of a match.'),
  beforeContext: count(0, 50, 'Lines shown before a match.'),
  afterContext: count(0, 50, 'Lines shown after a match.'),
  passthru: flag('Show the lines that do not match too, up to 500 on each side.'),
  matchContentLength: z.int().min(1).max(800).default(200).describe('Longer lines are cut to a window on the match.'),
  maxMatchesPerFile: count(1, 100, 'The most matches shown from one file. Counts stay true.'),
  maxFiles: count(1, 1000, 'The most files, over all pages.'),
  limit: count(1, 10_000, 'The most matches shown on a page, or files if no lines are shown.'),
  filesPerPage: count(1, 1000, 'Files on a page; by default 10, or 50 if no lines are shown.'),
  filePageNumber: pageNumberField,
  matchesPerPage: count(1, 100, 'Matches shown from each file; by default 10.'),
  matchPageNumber: pageNumberField.describe("The page of each file's matches."),
  sort: z
    .enum(['path', 'modified', 'accessed', 'created', 'relevance'])
    .optional()
    .describe('By path, oldest first, or with definitions and source first.'),
  sortReverse: flag('Reverse the order.'),
  showFileLastModified: flag('Give when each file changed and, without sort, put the newest first.'),
  lineNumbers: z.boolean().default(true).describe('Number the lines in text.'),
  column: flag('In text, give each match as path:line:column:text.'),
  vimgrepFormat: flag('The same as column.'),
  jsonOutput: flag('Give the data as JSON in place of text.'),
  includeStats: z.boolean().default(true).describe('Open the text with the totals.'),
  includeDistribution: z.boolean().default(true).describe('With several pages, count the matches by folder.'),
  threads: count(1, 32, "Ripgrep's threads."),
  mmap: flag('Let ripgrep map files into memory.'),
  noMessages: flag('Do not report files that could not be read.'),
  debug: flag("Add the end of ripgrep's debug log."),
});

export type SearchInput = z.output<typeof searchInput>;

const SWITCHES = {
  wholeWord: '--word-regexp',
  lineRegexp: '--line-regexp',
  invertMatch: '--invert-match',
  multilineDotall: '--multiline-dotall',
  noUnicode: '--no-unicode',
  mmap: '--mmap',
  debug: '--debug',
} satisfies Partial<Record<keyof SearchInput, string>>;

const CLASHES: [keyof SearchInput, keyof SearchInput][] = [
  ['fixedString', 'perlRegex'],
  ['filesOnly', 'filesWithoutMatch'],
  ['filesOnly', 'passthru'],
];

function letterCaseOf({ caseSensitive, caseInsensitive, smartCase }: SearchInput): TextQuery['letterCase'] {
  if (caseSensitive) return 'sensitive';
  if (caseInsensitive) return 'insensitive';
  return smartCase ? 'smart' : 'sensitive';
}

export function textQueryOf(input: SearchInput): TextQuery {
  const clash = CLASHES.find(([one, other]) => input[one] && input[other]);
  if (clash) throw new ToolError('invalid', `${clash.join(' and ')} exclude each other. Give one of them.`);
  const { pattern, include, exclude = [], excludeDir = [], type, hidden, noIgnore, binaryFiles, threads } = input;
  const switches = Object.entries(SWITCHES).flatMap(([field, flag]) => (input[field as keyof SearchInput] ? flag : []));
  return {
    ...{ pattern, include, type, hidden, noIgnore, binaryFiles },
    syntax: input.fixedString ? 'literal' : input.perlRegex ? 'pcre2' : 'regex',
    letterCase: letterCaseOf(input),
    multiline: input.multiline || pattern.includes('\n'),
    encoding: /^(auto|none)?$/.test(input.encoding ?? '') ? undefined : input.encoding,
    exclude: [...exclude, ...excludeDir.map(folderGlob)],
    followLinks: input.followSymlinks,
    counts: input.filesWithoutMatch ? 'files-without' : input.countMatches ? 'matches' : 'lines',
    switches: threads ? [...switches, `--threads=${threads}`] : switches,
  };
}

export function showsLines(input: SearchInput): boolean {
  const filesOnly = input.filesOnly ?? (input.mode === 'discovery' && !input.passthru);
  return !(filesOnly || input.filesWithoutMatch || input.count || input.countMatches);
}
