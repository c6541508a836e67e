import { isClusterPattern } from '../cluster/names.js';
import { escapeRegex } from '../files/bounded-regex.js';
import { ToolError } from '../platform/errors.js';
import type { Flag, ShortCommand } from './short-commands.js';

/** What grep and ripgrep have to be told, and this command does anyway. */
const ALWAYS_SO: Flag[] = [
  '-n, --line-number',
  '-r, --recursive',
  '-R',
  '-E, --extended-regexp',
  '--regex',
  '-H, --with-filename',
  '-I',
  '-S, --smart-case',
  '--heading',
  '--no-heading',
  '--color <when>',
].map((spelling) => [spelling, () => ({})]);

/** A file's matches are mostly wanted together. */
const PAGE = { sort: 'relevance', matchesPerPage: 30 };

/** Only `grep_search` reads many repositories, and it has fewer switches. */
function acrossSources(query: Record<string, unknown>): Record<string, unknown> {
  const { pattern, path, fixedString, wholeWord, caseSensitive, caseInsensitive, include, max_tokens, ...others } =
    query;
  if (Object.keys(others).some((field) => !(field in PAGE)))
    throw new ToolError(
      'invalid',
      'With cluster:*, grep takes only -F, -i, -s, -w and -g. For the others, name one repository.',
    );
  const text = fixedString ? escapeRegex(String(pattern)) : String(pattern);
  const ignoresCase = caseInsensitive || (!caseSensitive && !/\p{Lu}/u.test(text.replace(/\\./g, '')));
  const regex = `${ignoresCase ? '(?i)' : ''}${wholeWord ? `\\b(?:${text})\\b` : text}`;
  return { query: regex, regex: true, data_sources: [path], paths: include, max_tokens };
}

/** Also takes the common flags of grep and ripgrep, since agents type them from habit. */
export const grepCommand: ShortCommand = {
  usage: 'grep [pattern] [paths...]',
  description: 'find exact text or a regex',
  tool: 'localSearchCode',
  flags: [
    ['-F, --fixed-string', 'fixedString', 'take the pattern as plain text'],
    ['-i, --ignore-case', 'caseInsensitive', 'ignore case (default: unless the pattern has a capital)'],
    ['-s, --case-sensitive', 'caseSensitive', 'match case'],
    ['-w, --word', 'wholeWord', 'match whole words'],
    ['-l, --files-only', 'filesOnly', 'list the files, not the lines'],
    ['-c, --count', 'count', 'count the matching lines of each file'],
    ['-C, --context <n>', 'contextLines', 'lines to show around each match; also -A and -B'],
    ['-t, --type <type>', 'type', "only files of one of ripgrep's types, such as py"],
    [
      '-g, --glob <glob>',
      (glob) => (glob.startsWith('!') ? { exclude: [glob.slice(1)] } : { include: [glob] }),
      'only these files, or with ! not these',
    ],
    ['--include <globs>', 'include', 'only these files, with commas'],
    ['--exclude <globs>', 'exclude', 'not these files, with commas'],
    ['--hidden', 'hidden', 'search hidden files too'],
    ['--no-ignore', 'noIgnore', 'search ignored files too'],
    ['--page <n>', 'filePageNumber', 'the page of files'],
    ['--path <folder>', 'path', 'look only here; also a source, github:owner/repo, npm:name or pypi:name'],
    ['-e, --regexp <pattern>', (pattern) => ({ pattern: [pattern] })],
    ['-A, --after-context <n>', 'afterContext'],
    ['-B, --before-context <n>', 'beforeContext'],
    ['-m, --max-count <n>', 'maxMatchesPerFile'],
    ['-v, --invert-match', 'invertMatch'],
    ['-x, --line-regexp', 'lineRegexp'],
    ['-P, --pcre2', 'perlRegex'],
    ['-U, --multiline', 'multiline'],
    ['-a, --text', () => ({ binaryFiles: 'text' })],
    ['--exclude-dir <folders>', 'excludeDir'],
    ['--fixed-strings', 'fixedString'],
    ['--word-regexp', 'wholeWord'],
    ['--files-with-matches', 'filesOnly'],
    ...ALWAYS_SO,
  ],
  query(words, fields) {
    const patterns = (fields.pattern as string[] | undefined) ?? words.slice(0, 1);
    const paths = words.slice(fields.pattern ? 0 : 1);
    if (patterns.length === 0) throw new ToolError('invalid', 'Give a pattern, as in: grep "retry" src');
    delete fields.pattern;
    // Several plain texts cannot be joined by "|", so each gets a search.
    const searched = fields.fixedString ? patterns : [patterns.join('|')];
    return (paths.length > 0 ? paths : ['.']).flatMap((path) =>
      searched.map((pattern) => ({ pattern, path, ...PAGE })),
    );
  },
  redirect: (queries) =>
    queries.some(({ path }) => isClusterPattern(String(path)))
      ? { tool: 'grep_search', queries: queries.map(acrossSources) }
      : undefined,
};
