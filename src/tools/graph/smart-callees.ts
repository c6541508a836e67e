import type { Callees } from '../../graph/edges.js';
import type { Definition } from '../../graph/model/source-file.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { counted } from '../../platform/wording.js';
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

const MAX_TARGETS = 40;
const MAX_CANDIDATES = 3;
const MAX_EXTERNAL_NAMES = 30;

type Possible = CallSite & { candidates: Place[]; totalCandidates: number };

interface CalleeTarget extends Target<CallSite & { target: Place }, Possible> {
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

function calleesIn(
  { graph, shows }: CallQuery,
  definition: Definition,
): Callees & { definition: Definition; filteredOut: number } {
  const { calls, possible, external } = graph.edges.callees(definition);
  const dispatched = graph.edges.dispatches(calls);
  return {
    definition,
    calls: calls.filter(({ target }) => shows(target.path)),
    filteredOut: calls.filter(({ target }) => !shows(target.path)).length,
    possible: [...dispatched, ...possible].filter(({ site, targets }) =>
      [site, ...targets].some(({ path }) => shows(path)),
    ),
    external,
  };
}

function findCallees(input: CallInput, query: CallQuery): Data {
  const { graph, root } = query;
  const read = siteReader(graph);
  const functions = query.definitions.filter(({ isPlainData }) => !isPlainData);
  const asked = functions.length > 0 ? functions : query.definitions;
  const all = byLevel(asked, { depth: input.depth, limit: query.limit }, (definitions, depth, room) => {
    const shown = definitions.slice(0, MAX_TARGETS).map((definition) => calleesIn(query, definition));
    const shares = shareRoom(shown, room);
    const next: Definition[] = [];
    const found = shown.map(({ definition, calls, possible, external, filteredOut }, at): CalleeTarget => {
      const [callRoom, possibleRoom] = shares[at]!;
      next.push(...calls.slice(0, callRoom).flatMap(({ site, target }) => graph.edges.runBy(site, target)));
      return {
        ...placeOf(definition, root, graph),
        depth,
        calls: calls
          .slice(0, callRoom)
          .map(({ site, target }) => ({ ...read(site, target.qualifiedName), target: placeOf(target, root, graph) })),
        possible: possible.slice(0, possibleRoom).map(({ site, why, targets }) => ({
          ...read(site, site.name),
          why,
          candidates: targets.slice(0, MAX_CANDIDATES).map((each) => placeOf(each, root, graph)),
          totalCandidates: targets.length,
        })),
        totalCalls: calls.length,
        totalPossible: possible.length,
        filteredOut,
        external: [...new Set(external.map(({ name }) => name))],
      };
    });
    return { found, next };
  });
  const deeper = all.filter(({ depth, totalCalls, totalPossible }) => depth > 1 && totalCalls + totalPossible > 0);
  return { targets: all.filter(({ depth }) => depth === 1), deeper, totalTargets: asked.length, miss: query.miss };
}

function anchor({ name, path, line }: Place): string {
  return `${name} (${path}:${line})`;
}

/** One line of source, then all that it calls. A definition's place is given once. */
function renderCalls({ calls }: CalleeTarget): string[] {
  const seen = new Set<string>();
  const byLine = new Map<string, Set<string>>();
  for (const { line, text, target } of calls) {
    const key = `  ${line}| ${text}`;
    const isNew = !seen.has(anchor(target));
    seen.add(anchor(target));
    const names = byLine.get(key) ?? new Set();
    if (!names.has(anchor(target))) byLine.set(key, names.add(isNew ? anchor(target) : target.name));
  }
  return [...byLine].map(([source, names]) => `${source} -> ${[...names].join(', ')}`);
}

function renderPossible({ line, symbol, why, candidates, totalCandidates }: CalleeTarget['possible'][number]): string {
  const more = totalCandidates > candidates.length ? [`${totalCandidates - candidates.length} more`] : [];
  return `  ${line}| ${symbol} (${why})${totalCandidates > 0 ? ` -> ${[...candidates.map(anchor), ...more].join(', ')}` : ''}`;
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
    ...(possible.length > 0 ? [' possible:', ...new Set(possible.map(renderPossible))] : []),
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

function hints({ targets, deeper, totalTargets, miss }: Data, input: CallInput): Hint[] {
  if (miss) return [missHint(miss, 'smart_callees', input)];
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
  input: callInput,
  aliases: callAliases,
  example: { symbol_name: 'checkout', depth: 2 },
  async run(input, context): Promise<Data> {
    const query = await readCallQuery(input, context, false, 'imports');
    return findCallees(input, query);
  },
  isEmpty: ({ targets }) => targets.every((each) => each.totalCalls + each.totalPossible + each.external.length === 0),
  render,
  hints,
});
