// The replies of smart_callers and smart_callees in one shape, for the reader and the picture alike.
import { callTool, MOST_TOKENS, type Source } from '../api/client.js';
import type { ToolData } from '../api/tool-data.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import type { Pages } from '../ui/place-list.js';
import type { Place } from './places.js';

const PAGE_SITES = 100;

/** The other end of a call: for a caller the line of the call, for a callee its definition. */
export interface Neighbour extends Place {
  /** Empty for a call at the top of a file. */
  name: string;
  /** Why the call is only possible. */
  why?: string;
  /** For any callee: the line of the call. */
  callLine?: number;
  /** For a certain callee: where the call is written. */
  site?: { line: number; column: number };
}

export interface Calls {
  /** The definitions that go by the name. The calls are those of the first one, and of its overloads. */
  targets: (Place & { name: string; identifier: string })[];
  totalTargets: number;
  /** The first of them. */
  callers: Neighbour[];
  totalCallers: number;
  readCallers: Pages<Neighbour>;
  /** Members that it overrides, whose callers may reach it. */
  bases: Neighbour[];
  callees: Neighbour[];
  /** By the name that is called, the possible targets that the reply only counts. */
  unlisted: { name: string; count: number }[];
  /** Why there is no target, if the language has no call graph. */
  isUnsupported: boolean;
  nearNames: string[];
  hints: string[];
}

type Called = ToolData['smart_callers']['targets'];
type Calling = ToolData['smart_callees']['targets'];

const sitesIn = (targets: Called | Calling): number =>
  targets.reduce((sum, { totalCalls, totalPossible }) => sum + totalCalls + totalPossible, 0);

const callersIn = (targets: Called): Neighbour[] =>
  targets.flatMap(({ calls, possible }) => [...calls, ...possible].map((site) => ({ ...site, name: site.symbol })));

/** All of them, since the source that is shown links each call. */
async function loadCallees(query: object, source: Source, signal: AbortSignal): Promise<Calling> {
  const pages: Calling = [];
  for (let offset = 0, total = 1; offset < total; offset += PAGE_SITES) {
    const { targets } = (await callTool('smart_callees', { ...query, offset }, { source, signal })).data;
    pages.push(...targets);
    total = sitesIn(targets);
  }
  return pages;
}

function unlistedIn(calling: Calling): Calls['unlisted'] {
  const byName = calling
    .flatMap(({ possible }) => possible)
    .filter(({ candidates, totalCandidates }) => totalCandidates > candidates.length)
    .map(({ symbol, candidates, totalCandidates }) => {
      const name = symbol || candidates[0]!.name.split('.').at(-1)!;
      return [name, { name, count: totalCandidates - candidates.length }] as const;
    });
  return [...new Map(byName).values()];
}

async function loadCalls(source: Source, name: string, file: string | undefined, signal: AbortSignal): Promise<Calls> {
  const room = { path: source.path, max_results: PAGE_SITES, max_tokens: MOST_TOKENS };
  const inward = await callTool('smart_callers', { ...room, symbol_name: name, file_path: file }, { source, signal });
  const { targets, totalTargets, miss } = inward.data;
  const [first] = targets;
  const picked = { ...room, symbol_name: first?.identifier };
  const called = targets.filter(({ identifier }) => identifier === first?.identifier);
  const calling = first ? await loadCallees(picked, source, signal) : [];
  return {
    targets: distinct(targets),
    totalTargets: distinct(targets).length + totalTargets - targets.length,
    callers: callersIn(called),
    totalCallers: sitesIn(called),
    readCallers: async (offset, later) =>
      callersIn((await callTool('smart_callers', { ...picked, offset }, { source, signal: later })).data.targets),
    bases: called.flatMap(({ through }) => through.map((base) => ({ ...base, why: 'through this base' }))),
    callees: calling.flatMap(({ calls, possible }) => [
      ...calls.map((site) => ({ ...site.target, site, callLine: site.line })),
      ...possible.flatMap((site) =>
        site.candidates.map((candidate) => ({ ...candidate, why: site.why, callLine: site.line })),
      ),
    ]),
    unlisted: unlistedIn(calling),
    isUnsupported: !!miss?.unsupported.length,
    nearNames: miss?.near ?? [],
    hints: inward.hints,
  };
}

export function useCalls(source: Source, name: string, file?: string): Loaded<Calls> {
  return useLoad((signal) => loadCalls(source, name, file, signal), [source.path, name, file]);
}

/** The first of each symbol. */
export function distinct<Item extends { path: string; name: string }>(items: Item[]): Item[] {
  return [...Map.groupBy(items, ({ path, name }) => `${path}::${name}`).values()].map(([first]) => first!);
}
