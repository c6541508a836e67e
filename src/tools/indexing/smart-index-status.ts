import { z } from 'zod';
import { coverageOf, type Gap } from '../../snapshot/coverage.js';
import { type IndexState, stateOf } from '../../snapshot/state.js';
import { defineTool } from '../../registry/define-tool.js';
import { embeddingState } from '../../search/embeddings/embeddings.js';
import { locate } from '../../sources/locate.js';
import { gapHints, gapLines, summarize, type Summary } from './summary.js';

const PAGE_SIZE = 100;

type Status = { path: string; percent: number; embeddings: 'off' | 'building' | 'ready' } & (
  | Exclude<IndexState, { status: 'done' }>
  | ({ status: 'done'; seconds: number; listed?: Gap[]; nextOffset?: number } & Summary)
);

function render(data: Status): string {
  if (data.status === 'none') return `No index of ${data.path} exists yet. The first call that needs one builds it.`;
  if (data.status === 'error') return `Indexing ${data.path} failed: ${data.error}`;
  if (data.status === 'indexing')
    return `Indexing ${data.path}: ${data.percent}% (${data.done} of ${data.total} files)`;
  return [
    `The index of ${data.path} is current: ${data.files} files, ${data.symbols} symbols; embeddings ${data.embeddings}`,
    ...gapLines(data),
    ...(data.listed?.length === 0 ? ['No such files.'] : []),
    ...(data.listed ?? []).map(({ path, reason }) => `${path}: ${reason}`),
  ].join('\n');
}

export const smartIndexStatus = defineTool({
  name: 'smart_index_status',
  description: "How far a project's index is, and which files it skipped or parsed only in part, with the reason.",
  input: z.object({
    path: z.string().optional().describe('The project, or a folder in it.'),
    list: z.enum(['skipped', 'partial']).optional().describe('List these files.'),
    offset: z.int().min(0).default(0).describe('Listed files to pass over.'),
  }),
  example: {},
  async run({ path, list, offset }, context): Promise<Status> {
    const location = await locate(path, context);
    const state = await stateOf(location, context);
    const embeddings = await embeddingState(state.status === 'done' ? state.index.home : undefined, context);
    const common = { path: location.absolutePath, percent: 0, embeddings };
    if (state.status !== 'done') return { ...common, ...state };
    const coverage = coverageOf(state.index, location.relativePath);
    state.index.listing.projectConfig.problems.forEach(context.warn);
    const end = offset + PAGE_SIZE;
    const page = list && {
      listed: coverage[list].slice(offset, end),
      nextOffset: end < coverage[list].length ? end : undefined,
    };
    return { ...common, status: 'done', percent: 100, seconds: state.seconds, ...summarize(coverage), ...page };
  },
  isEmpty: ({ status }) => status === 'none',
  render,
  hints(data, { path, list }) {
    if (data.status === 'error') return [{ text: 'Try again', tool: 'smart_index', query: { path } }];
    if (data.status !== 'done') return [];
    if (!list) return gapHints(data, path);
    const { nextOffset: offset } = data;
    return offset ? [{ text: 'More', tool: 'smart_index_status', query: { path, list, offset } }] : [];
  },
});
