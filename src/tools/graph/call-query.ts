// What `smart_callers` and `smart_callees` share: their input, and finding the definitions that it names.
import { z } from 'zod';
import { isClusterPattern } from '../../cluster/names.js';
import type { Graph } from '../../graph/graph.js';
import { graphOf, type Reach } from '../../snapshot/graphs.js';
import type { Definition } from '../../graph/model/source-file.js';
import { preferring } from '../../graph/resolve/choose.js';
import { ToolError } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import type { Hint, ToolContext } from '../../registry/define-tool.js';
import { topOf } from '../../sources/data-sources.js';
import { identify } from '../../sources/identify.js';
import { locate } from '../../sources/locate.js';
import { looksLikeRoute } from '../../syntax/keys/paths.js';
import { nameParts, nearNames } from '../../syntax/lookup.js';
import type { Location, Root } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import { fromRoot } from '../path-filter.js';
import { namesInFolder } from '../structure/missing-name.js';
import { warnOfUnseenUses } from '../unseen-uses.js';
import { counted } from '../../platform/wording.js';

const DEFAULT_RESULTS = 40;
const MAX_NAMED_FILES = 3;

export const callInput = z.object({
  symbol_name: z.string().trim().min(1).max(2000).describe('name, Class.method or an identifier.'),
  path: z.string().optional(),
  file_path: z.string().optional().describe('Its file, among namesakes.'),
  file_pattern: z.string().optional().describe('Part of a path.'),
  prefix: z.string().optional(),
  depth: z.int().min(1).max(5).default(1),
  max_results: z.int().min(0).max(1000).default(DEFAULT_RESULTS),
});

export type CallInput = z.output<typeof callInput>;

export const callAliases = { symbol: 'symbol_name', name: 'symbol_name', identifier: 'symbol_name', file: 'file_path' };

/** Why a name has no definition in the graph. */
export interface Miss {
  name: string;
  /** Files that define it, in a language that has no call graph. */
  unsupported: string[];
  near: string[];
  /** How many files use the name all the same, as they would a library's. */
  usedIn: number;
}

export interface CallQuery {
  graph: Graph;
  root: Root;
  definitions: Definition[];
  miss?: Miss;
  limit: number;
  depth: number;
  signal: AbortSignal;
  /** Whether `path`, `prefix` and `file_pattern` let a file's results through. */
  shows(path: string): boolean;
}

export async function readCallQuery(
  input: CallInput,
  context: ToolContext,
  resolvesUses: boolean,
  follows?: Reach['follows'],
): Promise<CallQuery> {
  const identifier = identify(input.symbol_name, context);
  if (identifier && !identifier.symbol) {
    throw new ToolError('invalid', `${input.symbol_name} names a file. Add a symbol, or use smart_related_files.`);
  }
  const symbol = identifier?.symbol ?? input.symbol_name;
  const name = looksLikeRoute(symbol) ? symbol : (nameParts(symbol).at(-1) ?? symbol);
  const file = identifier ? input.symbol_name : input.file_path;
  const isAcross = isClusterPattern(input.path);
  const scope = !isAcross && (input.path || input.prefix || !file) ? await locate(input.path, context) : undefined;
  const given = file ? await locate(file, context, scope) : undefined;
  const { home: picked = given, siblings } = isAcross
    ? await (await import('../../features/cluster/users.js')).acrossCluster(symbol, input.path!, given, context)
    : {};
  const location = scope && (!picked || picked.root.path === scope.root.path) ? scope : picked!;
  const graph = await graphOf(location, context, resolvesUses && (follows || !picked) ? name : undefined, {
    follows,
    also: scope?.root,
    siblings,
  });

  const under = location === scope ? scope.relativePath : '';
  const prefix = input.prefix && scope ? fromRoot(input.prefix, scope) : '';
  const all =
    identifier && picked?.isFolder === false
      ? graph.symbols.identifiedBy(picked.relativePath, symbol)
      : preferring(graph.definitions(symbol, picked?.relativePath), ({ file }) => file.tree === graph.index.home);
  if (all.length === 0)
    all.push(...(await graph.keys.routes.handlersNamed(symbol, picked?.relativePath ?? '', new Pace(context.signal))));
  const inScope = all.filter(({ path }) => isUnder(path, under) && path.startsWith(prefix));
  const definitions = inScope.length > 0 ? inScope : all;
  const pattern = input.file_pattern?.toLowerCase().replaceAll('*', '') ?? '';
  return {
    graph,
    root: location.root,
    definitions,
    miss: definitions.length === 0 ? await missOf(graph, symbol, picked ?? topOf(location.root), context) : undefined,
    limit: input.max_results || DEFAULT_RESULTS,
    depth: input.depth,
    signal: context.signal,
    // The caller's own folder only picks among namesakes; a folder that is asked for also confines the results.
    shows: (path) =>
      (!input.path || isAcross || !location.isFolder || isUnder(path, under)) &&
      path.startsWith(prefix) &&
      path.toLowerCase().includes(pattern),
  };
}

async function missOf(graph: Graph, symbol: string, searched: Location, context: ToolContext): Promise<Miss> {
  const { index, project } = graph;
  const name = nameParts(symbol).at(-1) ?? symbol;
  const unsupported = index
    .filesDefining(name)
    .filter((each) => !project.load(each) && isUnder(each.path, searched.relativePath));
  if (unsupported.length === 0)
    await warnOfUnseenUses(graph, { names: [name], isNone: true, under: searched.relativePath }, context);
  const namesakes = graph.definitions(name).map((each) => each.qualifiedName);
  const near = nearNames([...new Set([...namesakes, ...(await namesInFolder(symbol, searched, context))])], name);
  return {
    name: symbol,
    unsupported: unsupported.slice(0, MAX_NAMED_FILES).map((each) => each.path),
    // A heading or a key has no callers to ask for.
    near: near.filter((each) => graph.definitions(each).length > 0),
    usedIn: index.filesMentioning(name).length,
  };
}

export function renderMiss({ name, unsupported, near, usedIn }: Miss, { file_path }: CallInput): string {
  if (unsupported.length > 0)
    return `Unknown: ${name} is in ${unsupported.join(', ')}, whose language has no call graph.`;
  const lines = [`No definition of ${JSON.stringify(name)} in ${file_path ?? 'the project'}.`];
  if (near.length > 0) lines.push(`Near names: ${near.join(', ')}`);
  const isDefinedElsewhere = near.some((each) => nameParts(each).at(-1) === nameParts(name).at(-1));
  if (usedIn > 0 && !isDefinedElsewhere)
    lines.push(`The name is used in ${counted(usedIn, 'file')}, so it may be a library's.`);
  return lines.join('\n');
}

export function missHint({ name, near, usedIn, unsupported }: Miss, tool: string, { path }: CallInput): Hint {
  if (near[0] && unsupported.length === 0) return { text: 'Nearest', tool, query: { symbol_name: near[0], path } };
  if (usedIn + unsupported.length === 0)
    return { text: 'Search by words', tool: 'smart_search', query: { query: name, path } };
  return { text: 'Find its uses as text', tool: 'grep_search', query: { pattern: nameParts(name).at(-1), path } };
}
