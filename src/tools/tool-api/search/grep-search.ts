import { z } from 'zod';
import { ToolError } from '../../../platform/errors.js';
import {
  defineTool,
  formatHint,
  type Hint,
  type LooseFields,
  type ToolContext,
} from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { GLOB_SIGN } from '../../../search/scope.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import { isUnder } from '../../../files/paths.js';
import type { PassedOver } from '../../../files/text-search/passed-over.js';
import type { TextQuery } from '../../../files/text-search/query.js';
import { PatternError } from '../../../files/text-search/ripgrep.js';
import { escapeRegex } from '../../../files/bounded-regex.js';
import { flag, list } from '../../fields.js';
import { busiestFolders, describePassedOver, type FolderCount, renderFolders } from '../../local/hit-view.js';
import { definitionsFirst } from '../../local/file-order.js';
import {
  type FileBlock,
  MAX_NAMED_FILES,
  type NamedFile,
  renderBlocks,
  renderMoreFiles,
} from '../../local/hit-text.js';
import { countWhile, sumOf } from '../../../platform/collections.js';
import { describeNotSearched, type NotSearched, notSearched, repositories } from '../../not-searched.js';
import { counted, someOf } from '../../../platform/wording.js';
import { MARKDOWN_ENDINGS } from './filters.js';
import { placesToGrep } from './grep-places.js';
import {
  busiestRepositories,
  FEW_PLACES,
  type GrepFile,
  type GrepMatch,
  grepPlaces,
  missedBy,
  withMatches,
} from './grep-result.js';

const MAX_LISTED_PLACES = 8;
const DEFAULT_FILES = 30;
const TOKENS_A_FILE = 100;
const LEAST_LINES_A_FILE = 3;
const LEAST_FILES_WITH_LINES = 5;
/** A file's heading and one short line. */
const LEAST_CHARS_A_FILE = 30;
const LEAST_CHARS_A_LINE = 20;

const input = z.object({
  query: z.string().max(10_000).regex(/\S/, 'required').describe('Case-sensitive text.'),
  regex: flag('Read query as a regex; (?i) ignores case.'),
  paths: list('Path prefixes or globs.'),
  extensions: list('Such as ts.'),
  exclude_markdown: flag('Skip .md files.'),
  max_results: z.int().min(1).max(500).optional().describe('Most files.'),
  data_sources: list('Sources, workspaces or folders.'),
});

type Input = z.output<typeof input>;

interface GrepResult {
  results: GrepFile[];
  /** The files after `results`, by name alone. */
  moreFiles?: NamedFile[];
  totalFiles: number;
  totalMatches: number;
  /** Where it looked: the first few places, and in how many repositories. */
  searched: string[];
  repositoriesSearched: number;
  /** Whether the call was about several repositories, so that a bare path would not say which. */
  isAcross: boolean;
  notSearched?: NotSearched;
  /** Says that the cluster has more files which may match, so that the totals are too low. */
  cut?: string;
  /** With several repositories, each `folder` is a repository's name. */
  distribution?: FolderCount[];
  passedOver?: PassedOver[];
}

const again = (text: string, query: Input, changes: Partial<Input>): Hint => ({
  text,
  tool: 'grep_search',
  query: { ...query, ...changes },
});

/** Other search tools have a switch for case. */
function mend({ given, take }: LooseFields): void {
  const isSensitive = take('casesensitive');
  const ignoresCase = [take('ignorecase', 'caseinsensitive', 'i'), isSensitive === false].map(String).includes('true');
  if (!ignoresCase || typeof given.query !== 'string' || !given.query.trim()) return;
  given.query = `(?i)${String(given.regex) === 'true' ? given.query : escapeRegex(given.query)}`;
  given.regex = true;
}

function textQueryOf({ query, regex, extensions = [], exclude_markdown: skipsMarkdown }: Input): TextQuery {
  return {
    pattern: query,
    syntax: regex ? 'regex' : 'literal',
    multiline: query.includes('\n') || (regex && /(?<!\\|\[\^[^\]]*)\\n/.test(query)),
    hidden: true,
    include: extensions.map((extension) => extension.replace(/^\*?\.?/, '*.')),
    exclude: skipsMarkdown ? MARKDOWN_ENDINGS.map((ending) => `*${ending}`) : [],
  };
}

function blockOf({ identifier, path, matchCount, matches }: GrepFile, namesSource: boolean): FileBlock {
  const isCut = matches.length < matchCount;
  return {
    path: namesSource ? identifier : path,
    note: matchCount === 0 ? 'path matches' : isCut ? `${matches.length} of ${matchCount} shown` : undefined,
    snippets: matches.map(({ lineNumber: line, lineText: text, symbol, defines }) => ({
      line,
      firstLine: line,
      text,
      symbol,
      defines,
    })),
  };
}

function render(data: GrepResult): string {
  const {
    results,
    totalFiles,
    totalMatches,
    searched,
    repositoriesSearched,
    distribution,
    isAcross,
    moreFiles = [],
  } = data;
  const place = repositoriesSearched > searched.length ? repositories(repositoriesSearched) : searched.join(', ');
  const leftOut = [...describeNotSearched(data.notSearched), ...(data.cut ? [data.cut] : [])];
  if (totalFiles === 0) return [`No matches in ${place}.`, ...leftOut].join('\n');
  const unnamed = totalFiles - results.length - moreFiles.length;
  return [
    `${counted(totalMatches, 'matching line')} in ${counted(totalFiles, 'file')}${unnamed > 0 ? `; ${results.length} shown, source first` : ''}`,
    ...leftOut,
    ...renderFolders(unnamed > 0 ? distribution : []),
    ...renderBlocks(results.map((file) => blockOf(file, isAcross))),
    ...renderMoreFiles(moreFiles),
  ].join('\n');
}

function emptyHints({ passedOver }: GrepResult, query: Input): Hint[] {
  const hints = passedOver?.map((kind) => {
    const paths = (kind.matching.length > 0 ? kind.matching : kind.untried).slice(0, 3);
    return kind.filter === 'ignored'
      ? again(`${describePassedOver(kind)}. Name them in paths`, query, { paths })
      : `${describePassedOver(kind)}.`;
  }) ?? ['Ignored and binary files were not searched. A search of one repository tries those too.'];
  if (passedOver?.some(({ matching }) => matching.length > 0)) return hints;
  if (!query.regex && /\.[*+]|\w\|\w|\\[bdsw.(]|^\^|\(\?i\)/.test(query.query)) {
    return [again('The query was read as plain text. As a regex', query, { regex: true }), ...hints];
  }
  const source = query.regex ? query.query : escapeRegex(query.query);
  return source.startsWith('(?i)')
    ? hints
    : [again('In any case', query, { query: `(?i)${source}`, regex: true }), ...hints];
}

/** "No matches in app" would otherwise read as if all of it had been searched. */
function filterHints({ paths = [], extensions = [] }: Input): Hint[] {
  const filters = [...paths.filter((path) => GLOB_SIGN.test(path)), ...extensions];
  return filters.length > 0 ? [`Only files that pass paths and extensions (${someOf(filters)}) were searched.`] : [];
}

function hints(data: GrepResult, query: Input): Hint[] {
  const { results, totalFiles, distribution, isAcross, moreFiles = [] } = data;
  if (totalFiles === 0) return [...filterHints(query), ...emptyHints(data, query)];
  if (moreFiles.length > 0 && results.length + moreFiles.length === totalFiles) return [];
  if (results.length < totalFiles && isAcross) {
    const narrower = {
      data_sources: [results[0]!.dataSource.name],
      paths: query.paths?.filter((path) => !path.includes('::')),
    };
    return [again('For more, raise max_results or max_tokens, or narrow', query, narrower)];
  }
  if (results.length < totalFiles) {
    const folder = distribution?.find(({ folder }) => isUnder(results[0]!.path, folder))?.folder;
    const paths = folder === undefined || query.paths?.includes(folder) ? undefined : [folder];
    const advice = 'For more, raise max_results or max_tokens, or narrow';
    return [paths ? again(advice, query, { paths }) : `${advice} with paths or extensions.`];
  }
  const cut = results.find(({ matches, matchCount }) => matches.length < matchCount);
  if (!cut) return [];
  return [
    results.length > 1
      ? again('More of one file', query, { paths: [isAcross ? cut.identifier : cut.path] })
      : 'For more, raise max_tokens or give a longer query.',
  ];
}

/** A file's first lines, or its definitions where those come later. */
function leadingMatches({ matches }: GrepFile, count: number): GrepMatch[] {
  const kept = new Set(matches.toSorted((a, b) => Number(b.defines ?? 0) - Number(a.defines ?? 0)).slice(0, count));
  return matches.filter((match) => kept.has(match));
}

/** Gives up lines of each file first, then the lines of whole files, and last the names of the rest. */
function sizesOf(whole: GrepResult, named: NamedFile[], distribution: FolderCount[]): Sizes<GrepResult> {
  const cutTo = (files: number, lines: number, names = Infinity): GrepResult => {
    const moreFiles = named.slice(files, files + names);
    return {
      ...whole,
      results: whole.results.slice(0, files).map((file) => ({ ...file, matches: leadingMatches(file, lines) })),
      ...(moreFiles.length > 0 && { moreFiles }),
      ...(files < whole.totalFiles && { distribution }),
    };
  };
  const files = whole.results.length;
  const few = Math.min(files, LEAST_FILES_WITH_LINES);
  const mostLines = Math.max(LEAST_LINES_A_FILE, ...whole.results.map(({ matches }) => matches.length));
  return new Sizes(LEAST_LINES_A_FILE - 1, (lines) => cutTo(1, lines, 0))
    .followedBy(new Sizes(few, (count) => cutTo(count, LEAST_LINES_A_FILE, 0)))
    .followedBy(new Sizes(Math.max(0, named.length - few), (names) => cutTo(few, LEAST_LINES_A_FILE, names)))
    .followedBy(new Sizes(files - few, (more) => cutTo(few + more, LEAST_LINES_A_FILE)))
    .followedBy(new Sizes(mostLines - LEAST_LINES_A_FILE, (more) => cutTo(files, LEAST_LINES_A_FILE + more)));
}

async function grep(query: Input, context: ToolContext): Promise<GrepResult | Sizes<GrepResult>> {
  const text = textQueryOf(query);
  const { places, hasManySources, patterns, cluster } = await placesToGrep(query, text, context);
  const { searches, found, failed } = await grepPlaces(places, cluster.answer?.places ?? [], text, context);
  const own = searches.filter(
    ({ scope }) => !cluster.answer?.places.some(({ location }) => location === scope.location),
  );
  const locations = own.map(({ scope }) => scope.location);
  const searched = locations.map(({ root, relativePath }) =>
    relativePath ? `${root.name}::${relativePath}` : root.name,
  );
  const repositoriesSearched = new Set(locations.map(({ root }) => root.name)).size + cluster.count;
  const isAcross = hasManySources || repositoriesSearched > 1;
  const { cut, caveat } = cluster.answer ?? {};
  const totals = {
    totalFiles: found.length,
    totalMatches: sumOf(found, ({ count }) => count),
    searched: [...new Set([...searched, ...(cluster.answer ? patterns : [])])].slice(0, MAX_LISTED_PLACES),
    repositoriesSearched,
    isAcross,
    notSearched: notSearched({ notReady: [], failed: [...failed, ...cluster.failed] }, repositoriesSearched),
    cut,
  };
  if (found.length === 0) {
    if (cut) throw new ToolError('too_large', `No match in the files that were read, so the answer is unknown. ${cut}`);
    if (caveat) context.warn(caveat);
    const missed = places.length > FEW_PLACES && isAcross ? undefined : await missedBy(own, isAcross, context);
    return { results: [], ...totals, passedOver: missed };
  }

  const shown = found.slice(
    0,
    Math.min(query.max_results ?? DEFAULT_FILES, Math.ceil(context.maxChars / LEAST_CHARS_A_FILE)),
  );
  const affordable = context.maxChars / LEAST_CHARS_A_LINE;
  const share = countWhile(
    Math.ceil(affordable),
    (lines) => sumOf(shown, ({ count }) => Math.min(count, lines + 1)) <= affordable,
  );
  const results = definitionsFirst(await withMatches(shown, Math.max(share, LEAST_LINES_A_FILE), context));
  const rest = found.slice(shown.length).map(({ path, count, search }) => ({
    path,
    identifier: formatIdentifier(search.scope.location.root, path),
    matchCount: count,
  }));
  const namesAll = query.max_results === undefined && found.length <= MAX_NAMED_FILES;
  const named = (namesAll ? [...results, ...rest] : []).map(({ path, identifier, matchCount }) => ({
    path: isAcross ? identifier : path,
    matchCount,
  }));
  return sizesOf({ results, ...totals }, named, isAcross ? busiestRepositories(found) : busiestFolders(found));
}

export const grepSearch = defineTool({
  name: 'grep_search',
  description: 'Find exact text or a regex in code and file names. Gives true totals and the symbol around each line.',
  input,
  aliases: { pattern: 'query', path: 'paths', data_source: 'data_sources', glob: 'paths', include: 'paths' },
  mend,
  readsFilesAlone: true,
  example: { query: 'retryDelayMs', extensions: ['ts'] },
  defaultTokens: DEFAULT_FILES * TOKENS_A_FILE,
  tokensFor: ({ max_results: files = 0 }) => files * TOKENS_A_FILE,
  run: (query, context) =>
    grep(query, context).catch((error: unknown) => {
      if (!(error instanceof PatternError && query.regex)) throw error;
      const asText = again('To search for it as plain text', query, { regex: undefined });
      throw new ToolError('invalid', `${error.message}\n${formatHint(asText)}`);
    }),
  isEmpty: ({ totalFiles }) => totalFiles === 0,
  render,
  hints,
});
