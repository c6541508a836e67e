import { z } from 'zod';
import type { Callable, Range } from '../../lsp/navigator.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { type TreeCall, walkCalls } from '../../features/navigation/call-tree.js';
import type { Excerpt, Excerpts } from '../../features/navigation/excerpts.js';
import { describePage } from '../paging.js';
import { counted } from '../../platform/wording.js';
import {
  ask,
  findItHint,
  isMiss,
  LIST_CONTEXT_LINES,
  listFields,
  nextPageHints,
  paged,
  type ResultPage,
  renderGuess,
  renderMiss,
  symbolAliases,
  symbolExample,
  symbolFields,
} from './symbol-query.js';

const MAX_SITES_SHOWN = 8;

const schema = z.object({
  ...symbolFields,
  direction: z.enum(['incoming', 'outgoing']).describe('Its callers, or what it calls.'),
  depth: z.int().min(1).max(5).default(1).describe('How many levels to follow.'),
  callsPerPage: z.int().min(1).max(200).default(15).describe('Page size.'),
  ...listFields,
});
type Input = z.output<typeof schema>;

interface Item extends Pick<Excerpt, 'uri' | 'path' | 'content' | 'displayRange'> {
  name: string;
  kind: string;
  range: Range;
  selectionRange: Range;
  isLibrary?: true;
}

interface Edge {
  fromRanges: Range[];
  /** The line of the first call. */
  text?: string;
  /** The function one level nearer to the one asked about, as `name path:line`. */
  via: string;
  depth: number;
  isCycle?: true;
  guess?: string;
  key?: string;
}

interface Hierarchy {
  item?: Item;
  direction: Input['direction'];
  depth: number;
  incomingCalls?: (Edge & { from: Item })[];
  outgoingCalls?: (Edge & { to: Item })[];
  pagination: ResultPage;
}

/** `shown` is the place that `content` is cut around. */
function itemOf(callable: Callable, excerpts: Excerpts, input: Input, shown = callable.range): Item {
  const { name, kind, path: uri, extent: range, range: selectionRange } = callable;
  const { path, content, displayRange } = excerpts.of(
    { path: uri, range: shown },
    input.contextLines ?? LIST_CONTEXT_LINES,
  );
  return {
    name,
    kind,
    uri,
    path,
    range,
    selectionRange,
    content,
    displayRange,
    isLibrary: excerpts.isLibrary(uri) || undefined,
  };
}

function edgeOf({ via, other, sites, depth, isCycle, guess, key }: TreeCall, excerpts: Excerpts, input: Input): Edge {
  const caller = input.direction === 'incoming' ? other : via;
  return {
    fromRanges: sites,
    text: sites[0] && excerpts.lineAt({ path: caller.path, range: sites[0] }),
    via: `${via.name} ${excerpts.pathOf(via.path)}:${via.range.start.line + 1}`,
    depth,
    isCycle: isCycle || undefined,
    guess,
    key,
  };
}

function siteLines({ fromRanges }: Edge): string {
  const lines = [...new Set(fromRanges.map(({ start }) => start.line + 1))];
  return lines.slice(0, MAX_SITES_SHOWN).join(',') + (lines.length > MAX_SITES_SHOWN ? ',...' : '');
}

function renderCalls({ incomingCalls = [], outgoingCalls = [] }: Hierarchy, withContext: boolean): string[] {
  const entries = [
    ...incomingCalls.map((edge) => ({
      edge,
      item: edge.from,
      heading: `Callers of ${edge.via}`,
      line: `${edge.from.name} ${edge.from.path}:${siteLines(edge)}${edge.text && !withContext ? `| ${edge.text}` : ''}`,
    })),
    ...outgoingCalls.map((edge) => {
      const { name, path, selectionRange, isLibrary } = edge.to;
      const where = isLibrary ? '(library)' : `${path}:${selectionRange.start.line + 1}`;
      return {
        edge,
        item: edge.to,
        heading: `Calls in ${edge.via}`,
        line: `${name} ${where}, on line ${siteLines(edge)}`,
      };
    }),
  ];
  return entries.flatMap(({ edge, item, heading, line }, at) => [
    ...(heading === entries[at - 1]?.heading ? [] : [heading]),
    `  ${line}${edge.key ? `  [${edge.key}]` : ''}${edge.isCycle ? '  [cycle]' : ''}${renderGuess(edge.guess)}`,
    ...(withContext && item.content ? [item.content] : []),
  ]);
}

export const lspCallHierarchy = defineTool({
  name: 'lspCallHierarchy',
  description: 'List the callers or callees of a function as the compiler sees them, several levels deep.',
  input: schema,
  aliases: symbolAliases,
  example: { ...symbolExample, direction: 'incoming' },
  run: (input, context) =>
    ask(input, context, async (navigator, target, excerpts, account): Promise<Hierarchy> => {
      const { direction, depth } = input;
      const start = await navigator.callable(target);
      const tree =
        start && (await walkCalls(start, direction, depth, ({ path }) => !excerpts.isLibrary(path), context.signal));
      if (tree?.unfollowed)
        context.warn(
          `Cut short: ${counted(tree.unfollowed, 'function')} not followed. Start from one of those listed.`,
        );
      if (tree && direction === 'incoming')
        await account(tree.calls.flatMap(({ other: { path }, sites }) => sites.map((range) => ({ path, range }))));
      const { items, pagination } = paged(tree?.calls ?? [], input.page, input.callsPerPage);
      const calls =
        direction === 'incoming'
          ? {
              incomingCalls: items.map((call) => ({
                from: itemOf(call.other, excerpts, input, call.sites[0]),
                ...edgeOf(call, excerpts, input),
              })),
            }
          : {
              outgoingCalls: items.map((call) => ({
                to: itemOf(call.other, excerpts, input),
                ...edgeOf(call, excerpts, input),
              })),
            };
      return { item: start && itemOf(start, excerpts, input), direction, depth, ...calls, pagination };
    }),
  isEmpty: (data) => isMiss(data) || data.pagination.totalResults === 0,
  render(data, input) {
    if (isMiss(data)) return renderMiss(input);
    const about = `${input.symbolName} (${data.engine})`;
    if (!data.item) return `Unknown: no function or method could be found for ${about}.`;
    const noun = data.direction === 'incoming' ? 'caller' : 'callee';
    const total = data.pagination.totalResults;
    const levels = data.depth > 1 ? ` within ${data.depth} levels` : '';
    const summary = `${total ? counted(total, noun) : `No ${noun}s`}${levels} of ${about}${describePage(data.pagination)}`;
    return [summary, ...renderCalls(data, !!input.contextLines)].join('\n');
  },
  hints(data, input): Hint[] {
    if (isMiss(data)) return [findItHint(input)];
    if (data.pagination.totalResults > 0) return nextPageHints('lspCallHierarchy', schema, input, data.pagination);
    if (data.item && data.direction === 'outgoing') return [];
    const { uri, symbolName, lineHint } = input;
    return [
      { text: 'It may be used without being called', tool: 'lspFindReferences', query: { uri, symbolName, lineHint } },
    ];
  },
});
