import { escapeRegex } from '../bounded-regex.js';

/** What to look for, with ripgrep's meanings. */
export interface TextPattern {
  pattern: string;
  syntax?: 'regex' | 'literal' | 'pcre2';
  /** Sensitive by default. */
  letterCase?: 'sensitive' | 'insensitive' | 'smart';
  multiline?: boolean;
  /** How to read files that have no byte order mark. */
  encoding?: string;
  /** Files with NUL bytes are skipped, unless they are to be counted or shown as text. */
  binaryFiles?: 'binary' | 'text' | 'without-match';
  /** What to count: matching lines by default, every match, or nothing, in the files that do not match. */
  counts?: 'lines' | 'matches' | 'files-without';
  /** More of ripgrep's switches. Never a caller's text. */
  switches?: string[];
}

/** Which files to look in. Globs are as in a `.gitignore` file in the searched folder. */
export interface FileFilter {
  include?: string[];
  exclude?: string[];
  /** One more glob that a file must match. */
  within?: string;
  /** One of ripgrep's file types. */
  type?: string;
  hidden?: boolean;
  noIgnore?: boolean;
  followLinks?: boolean;
}

export type TextQuery = TextPattern & FileFilter;

const CASE_FLAGS = { sensitive: '--case-sensitive', insensitive: '--ignore-case', smart: '--smart-case' };
const REGEX_TOKEN = /(?:\\r\??)?(?:\\n|\r?\n)|\\.|\[(?:\\.|[^\]\\])*\]/gs;

/** Lets each line break in a regular expression stand for CRLF too. */
function withEitherLineBreak(regex: string): string {
  return regex.replace(REGEX_TOKEN, (token) => (/^(?:\\n|\r?\n)$/.test(token) ? '(?:\\r?\\n)' : token));
}

export function patternFlags(query: TextPattern): string[] {
  const { syntax = 'regex', letterCase = 'sensitive', multiline, encoding, binaryFiles, switches = [] } = query;
  const isLiteral = syntax === 'literal';
  const regex = isLiteral ? escapeRegex(query.pattern) : query.pattern;
  const looksAtLineEnd = switches.includes('--line-regexp') || (!isLiteral && regex.includes('$'));
  // Any other pattern keeps to the default engine, which runs in linear time and explains a mistake best.
  const needsPcre2 = /\(\?<?[=!]|\\[1-9]/.test(regex);
  return [
    CASE_FLAGS[letterCase],
    ...switches,
    ...(multiline ? ['--multiline'] : []),
    ...(looksAtLineEnd && !/\\r/.test(regex) ? ['--crlf'] : []),
    ...(encoding ? [`--encoding=${encoding}`] : []),
    ...(binaryFiles === 'text' || binaryFiles === 'binary' ? ['--text'] : []),
    `--engine=${syntax === 'pcre2' ? 'pcre2' : needsPcre2 ? 'auto' : 'default'}`,
    '--regexp',
    multiline ? withEitherLineBreak(regex) : regex,
  ];
}
