import { z } from 'zod';
import { countByReason, coverageOf } from '../../snapshot/coverage.js';
import { isClusterPattern } from '../../cluster/names.js';
import type { CallContext } from '../../platform/call-context.js';
import { lazily } from '../../platform/lazily.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import type { Scope } from '../../search/scope.js';
import type { SearchMode } from '../../search/search.js';
import { previewMode } from '../../search/settings.js';
import { locate } from '../../sources/locate.js';
import { onlyPlaceOf, type Searched } from '../../sources/searched.js';
import type { Location } from '../../files/location.js';
import { numberLines } from '../../files/numbered-source.js';
import { fromRoot } from '../path-filter.js';
import { warnOfUnseenWords } from '../unseen-uses.js';
import { counted } from '../../platform/wording.js';
import { mergeHits, type Result, resultOf } from './results.js';

const DEFAULT_RESULTS = 20;
const MAX_QUERY_CHARS = 10_000;
const MAX_QUERIES = 10;

const loadEngine = lazily(() => import('../../search/search-sources.js'));

const input = z.object({
  query: z
    .string()
    .trim()
    .refine((text) => text.length > 0 && text.length <= MAX_QUERY_CHARS, `give 1 to ${MAX_QUERY_CHARS} characters`),
  path: z.string().optional(),
  max_results: z.int().min(0).max(100).default(DEFAULT_RESULTS),
  file_pattern: z.string().optional().describe('Part of a path; * is a wildcard.'),
  exclude_paths: z.array(z.string()).optional(),
  include_scores: z.boolean().optional(),
  also: z
    .array(z.string())
    .refine((queries) => queries.length < MAX_QUERIES, `give at most ${MAX_QUERIES} queries`)
    .optional()
    .describe('More queries, merged.'),
  prefix: z.string().optional().describe('Path prefix.'),
});

type Input = z.output<typeof input>;

interface Data {
  mode: SearchMode;
  results: Result[];
  /** Whether more hits lie past `max_results`. */
  hasMore: boolean;
  filesSearched: number;
  /** The query's words that no file holds. */
  absentWords: string[];
  /** If nothing was found: how many files of each kind the index leaves out. */
  skipped?: Record<string, number>;
}

function scopeOf({ file_pattern, exclude_paths, prefix }: Input, location: Location | undefined): Scope {
  const fromTop = (path: string): string => (location ? fromRoot(path, location) : path);
  return {
    prefix: prefix && fromTop(prefix),
    filePattern: file_pattern,
    exclude: exclude_paths?.map((path) => fromTop(path).replace(/\/$/, '')),
  };
}

function renderResult(
  { path, startLine, endLine, kind, name, preview, score, queries }: Result,
  total: number,
): string {
  const heading = [
    `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}`,
    kind !== 'text' && `${kind} ${name}`,
    queries && `[${queries}/${total}]`,
    score !== undefined && `(score ${score})`,
  ];
  return [heading.filter(Boolean).join(' '), ...preview.map(({ line, text }) => numberLines([text], line))].join('\n');
}

function render({ mode, results, hasMore, filesSearched }: Data, { query, also = [] }: Input): string {
  if (filesSearched === 0) return 'No indexed file is in scope, so nothing was searched.';
  const asked = [query, ...also]
    .map((text) => JSON.stringify(text.length > 80 ? `${text.slice(0, 80).replace(/\S*$/, '')}...` : text))
    .join(', ');
  if (results.length === 0) return `No match for ${asked} in ${counted(filesSearched, 'file')} (${mode}).`;
  const count = `${hasMore ? 'Best ' : ''}${counted(results.length, 'hit')}`;
  return [`${count} for ${asked} (${mode})`, ...results.map((result) => renderResult(result, also.length + 1))].join(
    '\n',
  );
}

function hints({ results, filesSearched, absentWords, skipped = {} }: Data, { query, path }: Input): Hint[] {
  if (filesSearched === 0 && Object.keys(skipped).length === 0)
    return ['Loosen path, file_pattern, exclude_paths or prefix.'];
  const [best] = results;
  if (!best) {
    const left = Object.entries(skipped).map(([reason, count]) => `${count} ${reason}`);
    const text = `${left.length > 0 ? `Not searched: ${left.join(', ')}. ` : ''}For exact text`;
    return [{ text, tool: 'grep_search', query: { query: query.slice(0, 200), paths: path && [path] } }];
  }
  const advice: Hint[] = absentWords.length > 0 ? [`No file holds: ${absentWords.join(', ')}.`] : [];
  if (best.kind === 'text') return advice;
  // A bare path would be looked for in the caller's folder, which need not be the one that was searched.
  const file = path ? best.identifier.slice(0, -`::${best.name}`.length) : best.path;
  return [...advice, { text: 'Read one', tool: 'smart_unfold', query: { file_path: file, symbol_name: best.name } }];
}

async function searchIn(searched: Searched, query: Input, context: CallContext): Promise<Data> {
  const { searchSources } = await loadEngine();
  const limit = query.max_results || DEFAULT_RESULTS;
  const location = onlyPlaceOf(searched);
  const options = { scope: scopeOf(query, location), limit: limit + 1 };
  const searches = await Promise.all(
    [query.query, ...(query.also ?? [])].map((text) => searchSources(searched, text, options, context)),
  );
  const { index } = searches[0]!.findings.corpus;

  const merged = mergeHits(searches);
  const mode = previewMode(context.services);
  const results = merged.slice(0, limit).map((found, rank) => ({
    ...resultOf(found, rank, mode),
    score: query.include_scores ? Number(found.hit.score.toPrecision(3)) : undefined,
    queries: searches.length > 1 ? found.queries : undefined,
  }));
  return {
    mode: searches[0]!.mode,
    results,
    hasMore: merged.length > limit,
    filesSearched: searches[0]!.filesInScope,
    absentWords: searches.flatMap(({ evidence }) => evidence.absentWords),
    skipped:
      results.length === 0 && location ? countByReason(coverageOf(index, location.relativePath).skipped) : undefined,
  };
}

export const smartSearch = defineTool({
  name: 'smart_search',
  description: 'Find code by topic, name or error message. Returns ranked symbols, folded to their matching lines.',
  input,
  aliases: { exclude_dirs: 'exclude_paths' },
  example: { query: 'retry delay' },
  async run(query, context): Promise<Data> {
    const searched: Searched = isClusterPattern(query.path)
      ? { sources: [], patterns: [query.path!] }
      : { sources: [await locate(query.path, context)], patterns: [] };
    const data = await searchIn(searched, query, context);
    const question = [query.query, ...(query.also ?? [])].join(' ');
    await warnOfUnseenWords(searched.sources, { ...data, question, isNone: data.results.length === 0 }, context);
    return data;
  },
  isEmpty: ({ results }) => results.length === 0,
  render,
  hints,
});
