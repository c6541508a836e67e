import { type Callers, MAX_TRACED_NAMESAKES } from '../../graph/edges.js';
import type { EntryPoint } from '../../graph/entry-points.js';
import { shownPath } from '../../graph/model/mounts.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import { tally } from '../../platform/collections.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { counted, someOf } from '../../platform/wording.js';
import {
  callAliases,
  type CallInput,
  callInput,
  type CallQuery,
  type Miss,
  missHint,
  readCallQuery,
  renderMiss,
} from './call-query.js';
import {
  byLevel,
  type CallSite,
  filterNote,
  hiddenCount,
  type Place,
  placeOf,
  shareRoom,
  siteReader,
  type Target,
} from './call-sites.js';
import { unlikelyCalls } from './unlikely-calls.js';

const MAX_BASES = 3;
const MAX_LISTED_WITHOUT_SITES = 8;

interface CallerTarget extends Target<CallSite, CallSite & { via?: string }> {
  /** Members that it overrides along with many others, and how many of their calls may reach it. */
  through: (Place & { calls: number })[];
  /** How often a class that has calls is also passed as a value. These are not listed. */
  passedClass: number;
  /** Calls of the name on unknown receivers, in files that show no tie to this definition. They are not listed. */
  unlikely: number;
  /** The HTTP routes that run it. */
  routes: EntryPoint[];
}

interface Data {
  targets: CallerTarget[];
  /** The callers of the callers, with `depth`. */
  deeper: CallerTarget[];
  totalTargets: number;
  miss?: Miss;
}

type Found = Callers & { definition: Definition; filteredOut: number };

function callersIn({ graph, shows }: CallQuery, definition: Definition): Found {
  const { calls, possible, widelyDispatched, passedClass, unlikely } = graph.edges.callers(definition);
  const shown = calls.filter(({ path }) => shows(path));
  return {
    definition,
    calls: shown,
    filteredOut: calls.length - shown.length,
    possible: possible.filter(({ site }) => shows(site.path)),
    widelyDispatched: widelyDispatched.filter(({ site }) => shows(site.path)),
    passedClass: passedClass.filter(({ path }) => shows(path)),
    unlikely: unlikely.filter(({ path }) => shows(path)),
  };
}

/** The most called first. A field that only shares a function's name is noise, unless something calls it. */
function ranked(query: CallQuery, definitions: Definition[]): Found[] {
  const hasFunction = definitions.some(({ isPlainData }) => !isPlainData);
  return query.graph.edges
    .worthTracing(definitions)
    .map((definition) => callersIn(query, definition))
    .filter(({ definition, calls }) => calls.length > 0 || !hasFunction || !definition.isPlainData)
    .sort((a, b) => b.calls.length - a.calls.length || b.possible.length - a.possible.length);
}

/** Calls in tests come last, and so give way where not all fit. */
function firstCalls({ graph }: CallQuery, calls: Site[], room: number): Site[] {
  const isTest = ({ file }: Site): boolean => graph.edges.isTestFile(file);
  return [...calls.filter((site) => !isTest(site)), ...calls.filter(isTest)].slice(0, room);
}

function basesOf({ widelyDispatched }: Found, { root, graph }: CallQuery): CallerTarget['through'] {
  const counts = tally(widelyDispatched.map(({ via }) => via));
  return [...counts]
    .map(([base, calls]) => ({ ...placeOf(base, root, graph), calls }))
    .sort((a, b) => b.calls - a.calls);
}

function findCallers(input: CallInput, query: CallQuery): Data {
  const { graph, root } = query;
  const readSite = siteReader(graph);
  const read = (site: Site): CallSite => readSite(site, site.enclosing?.qualifiedName ?? '');
  const asked = ranked(query, query.definitions);
  const all = byLevel(query.definitions, { depth: input.depth, limit: query.limit }, (definitions, depth, room) => {
    const shown = depth === 1 ? asked : ranked(query, definitions);
    const shares = shareRoom(shown, room);
    const calls = shown.map((each, at) => firstCalls(query, each.calls, shares[at]![0]));
    const found = shown.map((each, at): CallerTarget => ({
      ...placeOf(each.definition, root, graph),
      depth,
      calls: calls[at]!.map(read),
      possible: each.possible
        .slice(0, shares[at]![1])
        .map(({ site, why, via }) => ({ ...read(site), why, via: via?.qualifiedName })),
      totalCalls: each.calls.length,
      totalPossible: each.possible.length,
      filteredOut: each.filteredOut,
      through: basesOf(each, query),
      passedClass: each.passedClass.length,
      unlikely: each.unlikely.length,
      routes: graph.routesOf(each.definition).map((route) => ({ ...route, path: shownPath(route.path) })),
    }));
    return { found, next: calls.flat().flatMap((site) => site.enclosing ?? []) };
  });
  const [targets, deeper] = [all.filter(({ depth }) => depth === 1), all.filter(({ depth }) => depth > 1)];
  const untraced = Math.max(0, query.definitions.length - MAX_TRACED_NAMESAKES);
  return { targets, deeper, totalTargets: asked.length + untraced, miss: query.miss };
}

function isUncalled({ totalCalls, totalPossible, filteredOut, through, routes }: CallerTarget): boolean {
  return totalCalls + totalPossible + filteredOut + through.length + routes.length === 0;
}

function heading(target: CallerTarget): string {
  const { name, path, line, totalCalls, totalPossible, filteredOut, through, passedClass, routes } = target;
  const bases = through.slice(0, MAX_BASES).map((base) => `${base.calls} possible through ${base.name}`);
  const none = filteredOut > 0 ? 'no calls here' : bases.length > 0 ? 'no direct calls' : 'no calls';
  const counts = [
    totalCalls ? counted(totalCalls, 'call') : none,
    totalPossible && `${totalPossible} possible`,
    filterNote(target),
    routes.length > 0 && `handles ${someOf(routes.map(({ method, pattern }) => `${method} ${pattern}`))}`,
    ...bases,
    passedClass && `passed as a value ${counted(passedClass, 'time')}`,
  ];
  return `${name} (${path}:${line}): ${counts.filter(Boolean).join(', ')}`;
}

function siteLine({ path, line, symbol, text }: CallSite): string {
  return `  ${path}:${line}${symbol && ` ${symbol}`}| ${text}`;
}

function renderTarget(target: CallerTarget): string[] {
  const byReason = new Map<string, string[]>();
  for (const site of target.possible) {
    const title = ` possible (${site.why}${site.via ? ` through ${site.via}` : ''}):`;
    byReason.set(title, [...(byReason.get(title) ?? []), siteLine(site)]);
  }
  const hidden = hiddenCount([target]);
  return [
    heading(target),
    ...new Set(target.calls.map(siteLine)),
    ...[...byReason].flatMap(([title, lines]) => [title, ...new Set(lines)]),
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

function hints({ targets, deeper, miss }: Data, input: CallInput): Hint[] {
  if (miss) return [missHint(miss, 'smart_callers', input)];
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
      text: 'Calls by reflection, from templates or by a framework leave no edge',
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
  input: callInput,
  aliases: callAliases,
  example: { symbol_name: 'Cart.total' },
  async run(input, context): Promise<Data> {
    const query = await readCallQuery(input, context, true, 'imports and users');
    return findCallers(input, query);
  },
  isEmpty: ({ targets }) => targets.every(isUncalled),
  render,
  hints,
});
