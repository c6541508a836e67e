import { MAX_TRACED_NAMESAKES } from '../../graph/calls.js';
import { type Edge, KEY_KINDS, keyLabel } from '../../graph/edge.js';
import { type Route, routeName } from '../../graph/keys/route.js';
import type { Visit } from '../../graph/walk.js';
import { groupBy, tally, uniqueBy } from '../../platform/collections.js';
import { Pace } from '../../platform/pace.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { counted, joined, someOf } from '../../platform/wording.js';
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
import { warnOfUnseenUses } from '../unseen-uses.js';
import { unlikelyCalls } from './unlikely-calls.js';

const MAX_BASES = 3;
const MAX_LISTED_WITHOUT_SITES = 8;

interface CallerTarget extends Target<EdgeSite, EdgeSite & { via?: string }> {
  /** Members that it overrides along with many others, and how many of their calls may reach it. */
  through: (Place & { calls: number })[];
  /** How often a class that has calls is also passed as a value. These are not listed. */
  passedClass: number;
  /** Calls of the name on unknown receivers, in files that show no tie to this definition. They are not listed. */
  unlikely: number;
  /** Keys that so many places use that these are counted and not listed. */
  crowded: { key: string; places: number }[];
  /** The HTTP routes that run it. */
  routes: Pick<Route, 'method' | 'pattern' | 'path' | 'line'>[];
}

interface Data {
  targets: CallerTarget[];
  /** The callers of the callers, with `depth`. */
  deeper: CallerTarget[];
  totalTargets: number;
  miss?: Miss;
}

/** The most called first. Calls in tests come last, and so give way where not all fit. */
function arrange({ graph, shows }: CallQuery, level: Visit[]): Sorted<Edge>[] {
  const isTest = ({ from }: Edge): number => Number(graph.guesses.isTestFile(from.file));
  const hasFunction = level.some(({ symbol }) => !symbol.isPlainData);
  const all = level.map((visit): Sorted<Edge> => {
    const edges = visit.edges.filter(({ site }) => shows(site.path));
    const calls = edges.filter(({ why }) => !why).sort((a, b) => isTest(a) - isTest(b));
    const possible = edges.filter(({ certainty }) => certainty === 'possible');
    return {
      ...visit,
      edges,
      calls,
      possible,
      filteredOut: visit.edges.filter(({ why }) => !why).length - calls.length,
    };
  });
  // A field that only shares a function's name is noise, unless something calls it.
  return all
    .filter(({ symbol, calls }) => calls.length > 0 || !hasFunction || !symbol.isPlainData)
    .sort((a, b) => b.calls.length - a.calls.length || b.possible.length - a.possible.length);
}

async function findCallers(query: CallQuery, offset?: number): Promise<Data> {
  const { graph, root, definitions } = query;
  const readSite = siteReader(graph);
  const callerOf = ({ from }: Edge): string => {
    const facts = graph.symbols.factsOf(from);
    return facts?.kind === 'route' ? facts.name : from.qualifiedName;
  };
  const read = (edge: Edge): EdgeSite => ({ ...readSite(edge.site, callerOf(edge)), ...labelOf(edge) });
  const pace = new Pace(query.signal);
  const traced = await trace(query, await graph.calls.worthTracing(definitions, pace), {
    direction: 'in',
    offset,
    kinds: ['call', ...KEY_KINDS],
    arrange: (level) => arrange(query, level),
  });
  const routes: Route[][] = [];
  for (const { symbol } of traced) routes.push(await graph.keys.routes.of(symbol, pace));
  const all = traced.map((each, at): CallerTarget => {
    const many = each.edges.filter(({ certainty }) => certainty === 'unlikely');
    const unlisted = many.filter(({ key }) => !key);
    const passedClass = unlisted.filter(({ why }) => why === 'passed as a value').length;
    const bases = unlisted.flatMap(({ via }) => via ?? []);
    return {
      ...totalsOf(each, query),
      calls: each.shown.calls.map(read),
      possible: each.shown.possible.map((edge) => ({ ...read(edge), why: edge.why!, via: edge.via?.qualifiedName })),
      through: [...tally(bases)]
        .map(([base, calls]) => ({ ...placeOf(base, root, graph), calls }))
        .sort((a, b) => b.calls - a.calls),
      passedClass,
      crowded: [...tally(many.filter(({ key }) => key).map(keyLabel))].map(([key, places]) => ({ key, places })),
      unlikely: unlisted.length - passedClass - bases.length,
      routes: routes[at]!.map(({ method, pattern, path, line }) => ({ method, pattern, path, line })),
    };
  });
  const [targets, deeper] = [all.filter(({ depth }) => depth === 1), all.filter(({ depth }) => depth > 1)];
  const untraced = Math.max(0, definitions.length - MAX_TRACED_NAMESAKES);
  return { targets, deeper, totalTargets: targets.length + untraced, miss: query.miss };
}

function isUncalled({ totalCalls, totalPossible, filteredOut, through, crowded, routes }: CallerTarget): boolean {
  return totalCalls + totalPossible + filteredOut + through.length + crowded.length + routes.length === 0;
}

function heading(target: CallerTarget): string {
  const { name, path, line, totalCalls, totalPossible, filteredOut, through, passedClass, routes } = target;
  const bases = through.slice(0, MAX_BASES).map((base) => `${base.calls} possible through ${base.name}`);
  const none = filteredOut > 0 ? 'no calls here' : bases.length > 0 ? 'no direct calls' : 'no calls';
  const counts = [
    totalCalls ? counted(totalCalls, 'call') : none,
    totalPossible && `${totalPossible} possible`,
    filterNote(target),
    routes.length > 0 && `handles ${someOf(routes.map(routeName))}`,
    ...bases,
    ...target.crowded.slice(0, MAX_BASES).map(({ key, places }) => `${places} not listed for ${key}`),
    passedClass && `passed as a value ${counted(passedClass, 'time')}`,
  ];
  return `${name} (${path}:${line}): ${counts.filter(Boolean).join(', ')}`;
}

/** A path is not repeated from the line above. */
function siteLines(sites: EdgeSite[]): string[] {
  return uniqueBy(sites, ({ path, line, symbol }) => `${line} ${symbol} ${path}`).map(
    ({ path, line, symbol, text }, at, all) =>
      `  ${path === all[at - 1]?.path ? '' : path}:${line}${symbol && ` ${symbol}`}| ${text}`,
  );
}

function renderTarget(target: CallerTarget): string[] {
  const reasonOf = (site: CallerTarget['possible'][number]): string =>
    `possible (${joined(', ', keyLabel(site), site.why)}${site.via ? ` through ${site.via}` : ''})`;
  const groups = [...groupBy(target.calls, keyLabel)].sort(([a], [b]) => Number(!!a) - Number(!!b));
  const hidden = hiddenCount([target]);
  return [
    heading(target),
    ...[...groups, ...groupBy(target.possible, reasonOf)].flatMap(([title, sites]) => [
      ...(title ? [` ${title}:`] : []),
      ...siteLines(sites),
    ]),
    ...(hidden > 0 ? [`  and ${hidden} more`] : []),
  ];
}

/** Definitions with no site to show get a line each, and only the first few do. */
function renderLevel(targets: CallerTarget[], total: number): string[] {
  const hasSites = ({ calls, possible }: CallerTarget): boolean => calls.length + possible.length > 0;
  const [full, brief] = [
    targets.filter(hasSites),
    targets.filter((each) => !hasSites(each)).slice(0, MAX_LISTED_WITHOUT_SITES),
  ];
  const left = total - full.length - brief.length;
  return [
    ...full.flatMap(renderTarget),
    ...brief.map(heading),
    ...(left > 0 ? [`and ${counted(left, 'more definition')}`] : []),
  ];
}

function render({ targets, deeper, totalTargets, miss }: Data, input: CallInput): string {
  if (miss) return renderMiss(miss, input);
  const levels = [...new Set(deeper.map(({ depth }) => depth))].flatMap((depth) => {
    const level = deeper.filter((each) => each.depth === depth);
    return [`Depth ${depth}:`, ...renderLevel(level, level.length)];
  });
  const title = totalTargets > 1 ? [`${totalTargets} definitions are named ${input.symbol_name}:`] : [];
  return [...title, ...renderLevel(targets, totalTargets), ...levels].join('\n');
}

function hints({ targets, deeper, miss }: Data, input: PagedInput): Hint[] {
  if (miss) return [missHint(miss, 'smart_callers', input)];
  if (input.offset !== undefined) return nextPage('smart_callers', targets, input);
  const [first] = targets;
  const all: Hint[] = [];
  const hidden = hiddenCount([...targets, ...deeper]);
  if (hidden > 0 && first) {
    const text = `${counted(hidden, 'site')} not shown. Narrow with file_pattern, or ask for more`;
    const max_results = Math.min(
      1000,
      targets.length > 1 ? first.totalCalls + first.totalPossible : input.max_results + hidden,
    );
    all.push({
      text,
      tool: 'smart_callers',
      query: { ...input, ...(targets.length > 1 && { symbol_name: first.identifier }), max_results },
    });
  }
  const base = targets.length === 1 ? first?.through[0] : undefined;
  if (base)
    all.push({
      text: `List those through ${base.name}`,
      tool: 'smart_callers',
      query: { symbol_name: base.identifier },
    });
  const unlikely = Math.max(...targets.map((each) => each.unlikely));
  const name = first?.name.split('.').at(-1);
  const doubted = targets.find((each) => each.unlikely === unlikely);
  if (doubted && unlikely > 0)
    all.push({
      text: `Not listed: ${unlikelyCalls(unlikely, doubted.name)}. To see them`,
      tool: 'impact',
      query: { symbol_name: doubted.identifier },
    });
  if (targets.every(isUncalled)) {
    all.push({
      text: 'Calls by reflection or by an unknown framework leave no edge',
      tool: 'grep_search',
      query: { pattern: name, path: input.path },
    });
  }
  return all;
}

export const smartCallers = defineTool({
  name: 'smart_callers',
  description:
    'List the calls of a function, method or class, resolved by type. Unlike grep, it tells namesakes apart and marks guesses.',
  input: pagedInput,
  aliases: callAliases,
  example: { symbol_name: 'Cart.total' },
  async run(input, context): Promise<Data> {
    const query = await readCallQuery(input, context, true, 'imports and users');
    const data = await findCallers(query, input.offset);
    const names = [...new Set(query.definitions.flatMap(({ name }) => name || []))];
    await warnOfUnseenUses(
      query.graph,
      { names, isNone: data.targets.every(({ totalCalls }) => totalCalls === 0) },
      context,
    );
    return data;
  },
  isEmpty: ({ targets }) => targets.every(isUncalled),
  render,
  hints,
});
