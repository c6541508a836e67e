import { countWhile, sumOf } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { defineTool, formatHint, type Hint } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import { pathWithin } from '../../files/location.js';
import { PatternError } from '../../files/text-search/ripgrep.js';
import { counted } from '../../platform/wording.js';
import { describePassedOver, renderFolders } from './hit-view.js';
import { definitionsFirst } from './file-order.js';
import { type FileBlock, renderBlocks, renderMoreFiles } from './hit-text.js';
import { nextQuery } from '../next-query.js';
import { describePage, paginationOf } from '../paging.js';
import { type SearchInput, searchInput, showsLines } from './search-fields.js';
import {
  filesPerPageOf,
  type MatchedFile,
  matchesPerPageOf,
  searchPage,
  type SearchResult,
  withMatchesPerPage,
} from './search-result.js';

const NAME = 'localSearchCode';
const SWITCHES = { hidden: { hidden: true }, ignored: { noIgnore: true }, binary: { binaryFiles: 'text' } };

const again = (text: string, input: SearchInput, changes: object): Hint => ({
  text,
  tool: NAME,
  query: nextQuery(searchInput, input, changes),
});

function blockOf({ path, matchCount, matches, modified }: MatchedFile, root: string, input: SearchInput): FileBlock {
  const isCut = showsLines(input) && matches.length < matchCount;
  const size = isCut ? `${matches.length} of ${matchCount} shown` : showsLines(input) ? '' : String(matchCount || '');
  return {
    path: pathWithin(root, path) ?? path,
    note: [size, modified].filter(Boolean).join(', '),
    snippets: matches.map(({ value, line, firstLine = line, symbol, defines }) => ({
      text: value,
      line,
      firstLine,
      symbol,
      defines,
    })),
  };
}

function renderFiles({ files: page, cwd }: SearchResult, input: SearchInput): string[] {
  const files = input.sort === 'relevance' ? definitionsFirst(page) : page;
  const blocks = files.map((file) => blockOf(file, cwd, input));
  if (showsLines(input) && (input.column || input.vimgrepFormat)) {
    return files.flatMap(({ matches }, at) =>
      matches.map(
        ({ value, line, column, firstLine = line }) =>
          `${blocks[at]!.path}:${line}:${column + 1}:${value.split('\n')[line - firstLine]}`,
      ),
    );
  }
  if (input.lineNumbers) return renderBlocks(blocks);
  return blocks.flatMap((block) => [
    ...renderBlocks([{ ...block, snippets: [] }]),
    ...block.snippets.map(({ text }) => text),
  ]);
}

function render(data: SearchResult, input: SearchInput): string {
  if (input.jsonOutput) return JSON.stringify(data);
  const { totalFiles, totalMatches, moreFiles, cwd } = data;
  if (totalFiles === 0)
    return `${input.filesWithoutMatch ? 'No files without a match' : 'No matches'} in ${data.path}.`;
  const found = input.filesWithoutMatch
    ? `${counted(totalFiles, 'file')} without a match`
    : `${counted(totalMatches, 'match', 'matches')} in ${counted(totalFiles, 'file')}`;
  const opening = input.includeStats
    ? [`${found}${describePage(data.pagination)}; paths from ${data.source ?? cwd}`]
    : [];
  const folders = renderFolders(totalMatches > 0 && !moreFiles ? data.distribution : []);
  const rest = input.column || input.vimgrepFormat ? [] : renderMoreFiles(moreFiles);
  return [...opening, ...folders, ...renderFiles(data, input), ...rest].join('\n').trimEnd();
}

function emptyHints({ passedOver = [] }: SearchResult, input: SearchInput): Hint[] {
  const hints = passedOver.map((kind) => {
    const isHiddenToo = kind.filter === 'ignored' && kind.matching.some((path) => /(^|\/)\./.test(path));
    return again(describePassedOver(kind), input, { ...SWITCHES[kind.filter], ...(isHiddenToo && SWITCHES.hidden) });
  });
  if (passedOver.some(({ matching }) => matching.length > 0)) return hints;
  if (!input.fixedString && /\w[([]|\w\$|\$\w|\+\+/.test(input.pattern) && !input.pattern.includes('\\')) {
    hints.unshift(
      again('The pattern was read as a regular expression. As plain text', input, {
        fixedString: true,
        perlRegex: undefined,
      }),
    );
  }
  if (!input.fixedString && input.pattern.includes('\\|')) {
    hints.unshift(
      again('Alternatives are joined by a bare |', input, { pattern: input.pattern.replaceAll('\\|', '|') }),
    );
  }
  const filters = (['include', 'exclude', 'excludeDir', 'type'] as const).filter((field) => input[field]?.length);
  if (filters.length > 0)
    hints.push(`Only files that pass ${filters.join(' and ')} were searched. Globs start at path.`);
  return hints;
}

function hints(data: SearchResult, input: SearchInput): Hint[] {
  if (data.totalFiles === 0) return emptyHints(data, input);
  const { pagination, files, warnings = [] } = data;
  const next: Hint[] = [...warnings];
  if (pagination.hasMore) {
    const { currentPage, filesPerPage } = pagination;
    const resized = filesPerPage !== filesPerPageOf(input) && { filesPerPage };
    next.push(again('Next page', input, { ...resized, filePageNumber: currentPage + 1 }));
  }
  const cut = files.find((file) => file.pagination?.hasMore && file.matches.length > 0);
  if (cut?.pagination) {
    const { currentPage, matchesPerPage } = cut.pagination;
    // A page size that was squeezed to share the budget would take many calls, so the file starts again by itself.
    const wasSqueezed = files.length > 1 && matchesPerPage < matchesPerPageOf(input);
    const onward = !wasSqueezed && { matchesPerPage, matchPageNumber: currentPage + 1 };
    const changes = { path: cut.path, filePageNumber: 1, ...onward };
    next.push(again('More of one file', input, changes));
  }
  return next;
}

function explained(error: unknown, input: SearchInput): unknown {
  if (!(error instanceof PatternError)) return error;
  if (/not allowed in a regex/.test(error.message)) {
    return new ToolError(
      'invalid',
      `${error.message}\n${formatHint(again('To span lines', input, { multiline: true }))}`,
    );
  }
  if (!/regex|PCRE2/.test(error.message)) return error;
  const asText = again('To search for it as plain text', input, { fixedString: true, perlRegex: undefined });
  return new ToolError('invalid', `${error.message}\n${formatHint(asText)}`);
}

/** Files give up matches first. Then a first page gets fewer files; a later one must keep the size that led to it. */
function sizesOf(result: SearchResult, input: SearchInput): Sizes<SearchResult> {
  const paged = (fileCount: number, perFile: number): SearchResult => {
    const files = result.files.slice(0, fileCount);
    const kept = Math.min(result.totalFiles, input.maxFiles ?? Infinity);
    const smaller = fileCount < result.files.length && { ...paginationOf(kept, fileCount, 1), filesPerPage: fileCount };
    return {
      ...result,
      files: showsLines(input) ? files.map((file) => withMatchesPerPage(file, perFile, input.matchPageNumber)) : files,
      pagination: { ...result.pagination, ...smaller },
      ...(smaller && { moreFiles: undefined }),
    };
  };
  const asked = matchesPerPageOf(input);
  const onPage = result.files.length;
  if (input.matchPageNumber > 1) return Sizes.of(paged(onPage, asked));
  const shownWith = (perFile: number): number =>
    sumOf(result.files, ({ matches }) => Math.min(matches.length, perFile));
  const mostPerFile = countWhile(asked, (position) => shownWith(position + 1) <= (input.limit ?? Infinity));
  const fewerFiles = new Sizes(input.filePageNumber > 1 ? 0 : Math.max(0, onPage - 1), (count) => paged(count, 1));
  const unnamed = Sizes.of<SearchResult>({ ...paged(onPage, 1), moreFiles: undefined });
  return fewerFiles
    .followedBy(unnamed)
    .followedBy(new Sizes(Math.max(1, mostPerFile), (count) => paged(onPage, count)));
}

export const localSearchCode = defineTool({
  name: NAME,
  description:
    'Search local files for a regular expression or text, with true totals and the symbol around each match.',
  input: searchInput,
  aliases: { context: 'contextLines', maxResults: 'limit' },
  example: { pattern: 'useState', include: ['*.tsx'] },
  async run(input, context) {
    const result = await searchPage(input, context).catch((error: unknown) => Promise.reject(explained(error, input)));
    return sizesOf(result, input);
  },
  isEmpty: ({ totalFiles }) => totalFiles === 0,
  render,
  hints,
});
