import { type Doubt, type Edge, FLOW_KINDS, keyLabel, type Spot } from '../../graph/edge.js';
import { inSourceOrder, Site } from '../../graph/model/source-file.js';
import { preferring } from '../../graph/resolve/choose.js';
import type { Visit } from '../../graph/walk.js';
import { groupBy, uniqueBy } from '../../platform/collections.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { counted, joined } from '../../platform/wording.js';
import {
  callAliases,
  type CallInput,
  type CallQuery,
  type Miss,
  missHint,
  readCallQuery,
  renderMiss,
} from './call-query.js';
import {
  type EdgeSite,
  filterNote,
  hiddenCount,
  labelOf,
  type Place,
  placeOf,
  siteReader,
  type Target,
  totalsOf,
} from './call-sites.js';
import { nextPage, type PagedInput, pagedInput } from './call-pages.js';
import { type Sorted, trace } from './trace.js';

const MAX_TARGETS = 40;
const MAX_CANDIDATES = 3;
const MAX_EXTERNAL_NAMES = 30;

type Possible = EdgeSite & { candidates: Place[]; totalCandidates: number };

interface CalleeTarget extends Target<EdgeSite & { target: Place }, Possible> {
  /** The names that it calls in the standard library and in dependencies. */
  external: string[];
}

interface Data {
  targets: CalleeTarget[];
  /** What the callees call, with `depth`. */
  deeper: CalleeTarget[];
  totalTargets: number;
  miss?: Miss;
}

/** One place that may call any of several definitions, or something that the graph cannot name. */
interface Guess {
  site: Spot;
  why: Doubt;
  edges: Edge[];
}

function sorted({ graph, shows }: CallQuery, visit: Visit): Sorted<Guess> {
  const certain = visit.edges.filter(({ why }) => !why);
  const calls = certain.filter(({ to }) => shows(to.path)).sort((a, b) => a.site.line - b.site.line);
  const bySite = groupBy(
    visit.edges.filter(({ certainty }) => certainty === 'possible'),
    ({ site }) => site,
  );
  const guesses: Guess[] = [
    ...[...bySite].map(([site, edges]) => ({ site, why: edges[0]!.why!, edges })),
    ...graph.calls.looseIn(visit.symbol).unknown.map((each) => ({ ...each, edges: [] })),
  ];
  const possible = guesses
    .filter(({ site, edges }) => shows(site.path) || edges.some(({ to }) => shows(to.path)))
    .sort((a, b) => Number(a.why !== 'dispatch') - Number(b.why !== 'dispatch') || inSourceOrder(a.site, b.site));
  return { ...visit, calls, possible, filteredOut: certain.length - calls.length };
}

async function findCallees(query: CallQuery, offset?: number): Promise<Data> {
  const { graph, root } = query;
  const read = siteReader(graph);
  const asked = preferring(query.definitions, ({ isPlainData }) => !isPlainData);
  const traced = await trace(query, asked.slice(0, MAX_TARGETS), {
    direction: 'out',
    offset,
    kinds: [...FLOW_KINDS, 'inject'],
    arrange: (level) => level.slice(0, MAX_TARGETS).map((visit) => sorted(query, visit)),
  });
  const all = traced.map((each): CalleeTarget => ({
    ...totalsOf(each, query),
    calls: each.shown.calls.map((edge) => ({
      ...read(edge.site, edge.to.qualifiedName),
      ...labelOf(edge),
      target: placeOf(edge.to, root, graph),
    })),
    possible: each.shown.possible.map(({ site, why, edges }) => ({
      ...read(site, site instanceof Site ? site.name : ''),
      ...(edges[0] ? labelOf(edges[0]) : { kind: 'call' }),
      why,
      candidates: edges.slice(0, MAX_CANDIDATES).map(({ to }) => placeOf(to, root, graph)),
      totalCandidates: edges.length,
    })),
    external: [...new Set(graph.calls.looseIn(each.symbol).external.map(({ name }) => name))],
  }));
  const deeper = all.filter(({ depth, totalCalls, totalPossible }) => depth > 1 && totalCalls + totalPossible > 0);
  return { targets: all.filter(({ depth }) => depth === 1), deeper, totalTargets: asked.length, miss: query.miss };
}

/** What is in the file at `home` needs no path. */
function anchor({ name, path, line }: Place, home?: string): string {
  return `${name} (${path === home ? '' : path}:${line})`;
}

/** One line of source, then all that it calls. A definition's place is given once. */
function renderCalls({ calls, path }: CalleeTarget): string[] {
  const seen = new Set<string>();
  return [...groupBy(calls, ({ line, text }) => `  ${line}| ${text}`)].map(([source, onLine]) => {
    const names = uniqueBy(onLine, ({ target }) => anchor(target)).map((call) => {
      const isNew = seen.size < seen.add(anchor(call.target)).size;
      return joined(': ', keyLabel(call), isNew ? anchor(call.target, path) : call.target.name);
    });
    return `${source} -> ${names.join(', ')}`;
  });
}

function renderPossible(guess: CalleeTarget['possible'][number], home: string): string {
  const { line, symbol, why, candidates, totalCandidates } = guess;
  const more = totalCandidates - candidates.length;
  const ends = joined(', ', ...candidates.map((each) => anchor(each, home)), more > 0 && `${more} more`);
  return `  ${line}| ${keyLabel(guess) || symbol} (${why})${ends && ` -> ${ends}`}`;
}

function renderTarget(target: CalleeTarget): string[] {
  const { totalCalls, totalPossible, possible, external } = target;
  const counts = [
    totalCalls ? counted(totalCalls, 'call') : `no calls ${target.filteredOut > 0 ? 'here' : 'into the project'}`,
    totalPossible && `${totalPossible} possible`,
    filterNote(target),
  ];
  const hidden = hiddenCount([target]);
  const names = [...external.slice(0, MAX_EXTERNAL_NAMES), ...(external.length > MAX_EXTERNAL_NAMES ? ['...'] : [])];
  return [
    `${anchor(target)}: ${counts.filter(Boolean).join(', ')}`,
    ...renderCalls(target),
    ...(possible.length > 0
      ? [' possible:', ...new Set(possible.map((each) => renderPossible(each, target.path)))]
      : []),
    ...(hidden > 0 ? [`  and ${hidden} more`] : []),
    ...(names.length > 0 && target.depth === 1 ? [` external: ${names.join(', ')}`] : []),
  ];
}

function render({ targets, deeper, totalTargets, miss }: Data, input: CallInput): string {
  if (miss) return renderMiss(miss, input);
  const title = totalTargets > 1 ? [`${totalTargets} definitions are named ${input.symbol_name}:`] : [];
  const levels = deeper.flatMap((target, at) => [
    ...(target.depth === deeper[at - 1]?.depth ? [] : [`Depth ${target.depth}:`]),
    ...renderTarget(target),
  ]);
  const left =
    totalTargets > targets.length ? [`and ${counted(totalTargets - targets.length, 'more definition')}`] : [];
  return [...title, ...targets.flatMap(renderTarget), ...left, ...levels].join('\n');
}

function hints({ targets, deeper, totalTargets, miss }: Data, input: PagedInput): Hint[] {
  if (miss) return [missHint(miss, 'smart_callees', input)];
  if (input.offset !== undefined) return nextPage('smart_callees', targets, input);
  const hidden = hiddenCount([...targets, ...deeper]);
  if (hidden === 0 && totalTargets === targets.length) return [];
  if (totalTargets > 1)
    return [
      {
        text: 'Not all is shown. Pick one definition',
        tool: 'smart_callees',
        query: { symbol_name: targets[0]?.identifier },
      },
    ];
  const query = { ...input, max_results: Math.min(1000, input.max_results + 2 * hidden) };
  return [{ text: `${counted(hidden, 'site')} not shown`, tool: 'smart_callees', query }];
}

export const smartCallees = defineTool({
  name: 'smart_callees',
  description:
    'List what a function or class calls, each with its definition. Use depth to follow a flow without reading it.',
  input: pagedInput,
  aliases: callAliases,
  example: { symbol_name: 'checkout', depth: 2 },
  async run(input, context): Promise<Data> {
    return findCallees(await readCallQuery(input, context, false, 'imports'), input.offset);
  },
  isEmpty: ({ targets }) => targets.every((each) => each.totalCalls + each.totalPossible + each.external.length === 0),
  render,
  hints,
});
