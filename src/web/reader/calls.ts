// The replies of smart_callers and smart_callees in one shape, for the reader and the picture alike.
import { callTool, MOST_TOKENS } from '../api/client.js';
import { type Loaded, useLoad } from '../api/use-load.js';
import type { SourceProps } from '../view.js';
import type { Place } from './places.js';

const FEW_CALLS = 100;
const MANY_CALLS = 1000;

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

export interface Side {
  neighbours: Neighbour[];
  /** Call sites that the reply had no room for. */
  hidden: number;
  /** By the name that is called, the possible targets that the reply only counts. */
  unlisted: { name: string; count: number }[];
}

export interface Calls {
  /** The definitions that go by the name. The sides are those of the first one, and of its overloads. */
  targets: (Place & { name: string; identifier: string })[];
  totalTargets: number;
  callers: Side;
  callees: Side;
  /** Why there is no target, if the language has no call graph. */
  isUnsupported: boolean;
  nearNames: string[];
  hints: string[];
}

interface Counted {
  calls: unknown[];
  possible: unknown[];
  totalCalls: number;
  totalPossible: number;
}

const hiddenIn = (targets: Counted[]): number =>
  targets.reduce(
    (sum, each) => sum + each.totalCalls + each.totalPossible - each.calls.length - each.possible.length,
    0,
  );

async function loadCalls(
  { source, params }: SourceProps,
  name: string,
  file: string | undefined,
  signal: AbortSignal,
): Promise<Calls> {
  const room = { max_results: params.calls ? MANY_CALLS : FEW_CALLS, max_tokens: MOST_TOKENS };
  const query = { symbol_name: name, file_path: file, path: source.path, ...room };
  const inward = await callTool('smart_callers', query, { source, signal });
  const { targets, totalTargets, miss } = inward.data;
  const [first] = targets;
  const picked = { ...query, symbol_name: first?.name, file_path: first?.path };
  const outward = first ? (await callTool('smart_callees', picked, { source, signal })).data.targets : [];
  const isFirst = ({ identifier }: { identifier: string }): boolean => identifier === first?.identifier;
  const [called, calling] = [targets.filter(isFirst), outward.filter(isFirst)];
  const callers = called.flatMap(({ calls, possible, through }) => [
    ...[...calls, ...possible].map((site) => ({ ...site, name: site.symbol })),
    ...through.map((base) => ({ ...base, why: 'through this base' })),
  ]);
  const callees = calling.flatMap(({ calls, possible }) => [
    ...calls.map((site) => ({ ...site.target, site, callLine: site.line })),
    ...possible.flatMap((site) =>
      site.candidates.map((candidate) => ({ ...candidate, why: site.why, callLine: site.line })),
    ),
  ]);
  const unlisted = new Map(
    calling
      .flatMap(({ possible }) => possible)
      .filter(({ candidates, totalCandidates }) => totalCandidates > candidates.length)
      .map(({ symbol, candidates, totalCandidates }) => {
        const name = symbol || candidates[0]!.name.split('.').at(-1)!;
        return [name, { name, count: totalCandidates - candidates.length }];
      }),
  );
  return {
    targets: distinct(targets),
    totalTargets: distinct(targets).length + totalTargets - targets.length,
    callers: { neighbours: callers, hidden: hiddenIn(called), unlisted: [] },
    callees: { neighbours: callees, hidden: hiddenIn(calling), unlisted: [...unlisted.values()] },
    isUnsupported: !!miss?.unsupported.length,
    nearNames: miss?.near ?? [],
    hints: inward.hints,
  };
}

export function useCalls(view: SourceProps, name: string, file?: string): Loaded<Calls> {
  return useLoad((signal) => loadCalls(view, name, file, signal), [view.source.path, name, file, view.params.calls]);
}

/** The first of each symbol. */
export function distinct<Item extends { path: string; name: string }>(items: Item[]): Item[] {
  return [...Map.groupBy(items, ({ path, name }) => `${path}::${name}`).values()].map(([first]) => first!);
}
