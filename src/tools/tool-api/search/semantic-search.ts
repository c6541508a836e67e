import { z } from 'zod';
import { defineTool, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import type { Hit } from '../../../search/hits.js';
import type { SourcesSearch } from '../../../search/search-sources.js';
import type { SearchMode } from '../../../search/search.js';
import { selectSearched } from '../../../sources/searched.js';
import { chunkAt } from '../../../syntax/chunks.js';
import { summaryOfSymbol } from '../../../syntax/summary.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import { lineWindow } from '../../../files/numbered-source.js';
import { flag, list } from '../../fields.js';
import { describeNotSearched, type NotSearched, notSearched, repositories } from '../../not-searched.js';
import { warnOfUnseenWords } from '../../unseen-uses.js';
import { counted, someOf } from '../../../platform/wording.js';
import { scopeOf } from './filters.js';

const DEFAULT_RESULTS = 15;
const TOKENS_A_RESULT = 80;
const LINE_CHARS = 140;
const FETCHED_BY_HINT = 3;

const input = z.object({
  question: z.string().trim().min(1, 'required').max(10_000).describe('What the code does, as a full sentence.'),
  data_sources: list('Repositories or workspaces. Default: this project, else all.'),
  paths: list('Path prefixes or globs, from the top of a repository.'),
  extensions: list('Such as ts.'),
  max_results: z.int().min(1).max(500).default(DEFAULT_RESULTS).describe('Most results.'),
  exclude_markdown: flag('Skip .md files.'),
});

type Input = z.output<typeof input>;

interface Result {
  identifier: string;
  kind: 'Symbol' | 'Chunk';
  /** Such as `class` or `method`. */
  symbolKind?: string;
  path: string;
  startLine: number;
  endLine: number;
  dataSource: { id: string; name: string };
  contentByteSize: number;
  /** The best result has 1. */
  score: number;
  description: string;
}

interface Data {
  results: Result[];
  hasMore: boolean;
  mode: SearchMode;
  filesSearched: number;
  repositoriesSearched: number;
  /** The question's words that no file holds. */
  absentWords: string[];
  notSearched?: NotSearched;
}

/** A passage has no summary, so its best line stands for it. */
function bestLineOf(hit: Hit, found: SourcesSearch): string {
  const lines = found.linesOf(hit.file) ?? [];
  const [matched] = found.matchedLines(hit);
  const line = matched ? lines[matched.line - 1] : lines.slice(hit.startLine - 1).find((text) => text.trim());
  return lineWindow(line ?? '', { around: matched?.column ?? 0, width: LINE_CHARS, path: hit.file.path }).trim();
}

function resultOf(hit: Hit, found: SourcesSearch): Result {
  const { file, symbol, startLine, endLine } = hit;
  const { root } = found.locationOf(file);
  const source = found.linesOf(file)?.slice(startLine - 1, endLine) ?? [];
  return {
    identifier: formatIdentifier(root, file.path, symbol ? hit.name : chunkAt(startLine)),
    kind: symbol ? 'Symbol' : 'Chunk',
    symbolKind: symbol?.kind,
    path: file.path,
    startLine,
    endLine,
    dataSource: { id: root.name, name: root.name },
    contentByteSize: Buffer.byteLength(source.join('\n')),
    score: Number((hit.score / (found.hits[0]!.score || 1)).toFixed(2)),
    description: symbol && symbol.kind !== 'section' ? summaryOfSymbol(symbol) : bestLineOf(hit, found),
  };
}

function renderResult({ identifier, symbolKind = 'text', startLine, endLine, score, description }: Result): string {
  const lines = endLine > startLine ? `lines ${startLine}-${endLine}` : `line ${startLine}`;
  return `${identifier} (${symbolKind}, ${lines}, score ${score})${description && `\n  ${description}`}`;
}

function render({ results, hasMore, filesSearched, repositoriesSearched, notSearched: left }: Data): string {
  const across = repositoriesSearched > 1 ? ` of ${repositories(repositoriesSearched)}` : '';
  const found = results.length === 0 ? 'No match' : `${hasMore ? 'Best ' : ''}${counted(results.length, 'result')}`;
  const opening =
    filesSearched === 0
      ? 'No indexed file is in scope, so nothing was searched.'
      : `${found} in ${counted(filesSearched, 'file')}${across}`;
  return [opening, ...describeNotSearched(left), ...results.map(renderResult)].join('\n');
}

function hints({ results, filesSearched, absentWords }: Data, query: Input): Hint[] {
  const { question, data_sources, paths, extensions, exclude_markdown } = query;
  if (filesSearched === 0) {
    const isFiltered = paths?.length || extensions?.length || exclude_markdown;
    return isFiltered ? [{ text: 'Without filters', tool: 'semantic_search', query: { question, data_sources } }] : [];
  }
  if (results.length === 0) {
    const text = 'Use the words that the code would use. For exact text';
    return [{ text, tool: 'grep_search', query: { query: question.slice(0, 200), data_sources } }];
  }
  const identifiers = [...new Set(results.slice(0, FETCHED_BY_HINT).map(({ identifier }) => identifier))];
  return [
    ...(absentWords.length > 0 ? [`No file holds: ${someOf(absentWords, 6)}.`] : []),
    { text: 'Read the source', tool: 'fetch_artifacts', query: { identifiers } },
  ];
}

async function run(query: Input, context: ToolContext): Promise<Sizes<Data>> {
  const [searched, { searchSources }] = await Promise.all([
    selectSearched(query.data_sources, context),
    import('../../../search/search-sources.js'),
  ]);
  const options = { scope: scopeOf(query, searched), limit: query.max_results + 1 };
  const found = await searchSources(searched, query.question, options, context);
  const { hits } = found;
  const results = hits.slice(0, query.max_results).map((hit) => resultOf(hit, found));
  const rest = {
    mode: found.mode,
    filesSearched: found.filesInScope,
    repositoriesSearched: found.searchedCount,
    absentWords: found.evidence.absentWords,
    notSearched: notSearched(found, found.searchedCount),
  };
  await warnOfUnseenWords(searched.sources, { ...rest, question: query.question, isNone: hits.length === 0 }, context);
  const cutTo = (count: number): Data => ({ results: results.slice(0, count), hasMore: count < hits.length, ...rest });
  return new Sizes(results.length, cutTo);
}

export const semanticSearch = defineTool({
  name: 'semantic_search',
  description:
    'Find code by what it does, in one repository or many. Returns ranked identifiers with a line on each; fetch_artifacts reads them.',
  input,
  aliases: { query: 'question', path: 'paths', data_source: 'data_sources' },
  example: { question: 'How is a failed request retried?' },
  defaultTokens: 3000,
  tokensFor: ({ max_results: results }) => results * TOKENS_A_RESULT,
  run,
  isEmpty: ({ results }) => results.length === 0,
  render,
  hints,
});
