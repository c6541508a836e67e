// "Who, anywhere, calls this?" The cluster names the few repositories that can. They are then joined to the one that
// defines it, as the members of a workspace are, and the one resolver has the last word.
import type { Selection } from '../../cluster/selection.js';
import { gramFilters } from '../../cluster/grams.js';
import type { Repository } from '../../cluster/heads.js';
import { CLUSTER_PREFIX, clusterSource } from '../../cluster/names.js';
import { selectRepositories } from '../../cluster/find-repositories.js';
import type { Location, Root } from '../../files/location.js';
import type { SymbolRef } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import { counted, someOf } from '../../platform/wording.js';
import { graphOf } from '../../snapshot/graphs.js';
import { MAX_LINKED } from '../../snapshot/workspace/links.js';
import { keyOf, Manifests } from '../../snapshot/workspace/manifests.js';
import { topOf } from '../../sources/data-sources.js';
import { openRepositories, openRepository } from '../../sources/remote/cluster-roots.js';
import { computedMark, keyMark } from '../../syntax/keys/facts.js';
import { looksLikeRoute } from '../../syntax/keys/paths.js';
import { nameParts } from '../../syntax/lookup.js';
import { byAgreement, definingRepositories, naming, servingRepositories, wordsOfRoute } from './homes.js';

const CROSSING_KINDS = ['event', 'task', 'rpc'];
const MAX_ROUTES = 4;

export interface Across {
  /** In the repository that has the definition. */
  home: Location;
  /** The others that may use it. */
  siblings: Root[];
}

interface Users {
  home: Location;
  /** The likeliest first. */
  repositories: Repository[];
  /** Those that spell the name, and do not import a package of the home repository. */
  unlinked: Repository[];
}

const namesOf = (repositories: Repository[]): string => someOf(repositories.map(({ name }) => CLUSTER_PREFIX + name));
const packagesOf = ({ path }: Root): Manifests['packages'] => new Manifests(path).packages;

async function definitionsIn(graph: Graph, symbol: string, home: Location, pace: Pace): Promise<SymbolRef[]> {
  const named = graph.definitions(symbol, home.isFolder ? undefined : home.relativePath);
  return named.length > 0 ? named : graph.keys.routes.handlersNamed(symbol, home.relativePath, pace);
}

async function requestersOf(pattern: string, selection: Selection): Promise<Repository[]> {
  const [last, ...others] = wordsOfRoute(pattern).toReversed();
  if (!last) return [];
  const requests = (word: string): object[] => [
    naming('mentions', keyMark('http', 'consumes', word), keyMark('http', 'consumes', `${word}.json`)),
  ];
  const [direct = [], computing = [], spelling = [], ...rest] = await selection.holding([
    requests(last),
    [naming('mentions', computedMark('http', 'consumes'))],
    [last, ...others].flatMap((word) => gramFilters(word, true)),
    ...others.map(requests),
  ]);
  return [...byAgreement([direct, ...rest]), ...computing.filter((each) => spelling.includes(each))];
}

/** Undefined if the repository has no such definition. */
async function usersOf(
  symbol: string,
  home: Location,
  selection: Selection,
  context: CallContext,
): Promise<Users | undefined> {
  const graph = await graphOf(home, context);
  const pace = new Pace(context.signal);
  const definitions = await definitionsIn(graph, symbol, home, pace);
  if (definitions.length === 0) return undefined;

  const patterns = new Set<string>();
  for (const definition of definitions)
    for (const { pattern } of await graph.keys.routes.of(definition, pace)) patterns.add(pattern);
  const marks = definitions.flatMap((definition) =>
    graph.keys
      .inFile(definition.path)
      .filter(({ fact }) => fact.side === 'provides' && CROSSING_KINDS.includes(fact.kind))
      .map(({ fact, name }) => keyMark(fact.kind, 'consumes', name)),
  );
  const spellings = [...new Set(packagesOf(home.root).flatMap(({ name, requiredAs }) => [name, requiredAs]))];
  const [[mentioning = [], publishing = [], ...importing], ...requesting] = await Promise.all([
    selection.holding([
      [naming('mentions', ...(looksLikeRoute(symbol) ? [] : nameParts(symbol).slice(-1)))],
      [naming('mentions', ...marks)],
      ...spellings.map((name) => gramFilters(name, true)),
    ]),
    ...[...patterns].slice(0, MAX_ROUTES).map((pattern) => requestersOf(pattern, selection)),
  ]);
  const isOther = ({ name, current }: Repository): boolean => clusterSource(name, current.sha) !== home.root.name;
  const importers = new Set(importing.flat());
  const all = new Set([...mentioning.filter((each) => importers.has(each)), ...requesting.flat(), ...publishing]);
  return {
    home,
    repositories: [...all].filter(isOther),
    unlinked: mentioning.filter((each) => !all.has(each) && isOther(each)),
  };
}

async function homesOf(symbol: string, selection: Selection, context: CallContext): Promise<Location[]> {
  const { likeliest, more } = looksLikeRoute(symbol)
    ? await servingRepositories(symbol, selection)
    : { likeliest: await definingRepositories(symbol, selection), more: 0 };
  if (more > 0)
    context.warn(
      `Cut short: ${counted(more, 'more repository', 'more repositories')} may serve it. To pick one, give it as file_path.`,
    );
  return Promise.all(likeliest.map(async (each) => topOf(await openRepository(each, context))));
}

/** `picked` is where the caller said the definition is, in the cluster or not. */
export async function acrossCluster(
  symbol: string,
  pattern: string,
  picked: Location | undefined,
  context: CallContext,
): Promise<Across> {
  const selection = await selectRepositories([pattern], context);
  const found: Users[] = [];
  for (const home of picked ? [picked] : await homesOf(symbol, selection, context))
    found.push(...[(await usersOf(symbol, home, selection, context)) ?? []].flat());
  const [users, ...rivals] = found.sort((a, b) => b.repositories.length - a.repositories.length);
  if (!users && picked) return { home: picked, siblings: [] };
  if (!users) {
    const advice = 'If it is in a checkout or a package, give its file as file_path. grep_search finds its text.';
    throw new ToolError(
      'not_found',
      `No repository of ${pattern} ${looksLikeRoute(symbol) ? 'serves' : 'defines'} ${symbol}. ${advice}`,
    );
  }

  const { home, repositories, unlinked } = users;
  (context.announce ?? context.warn)(`This is ${symbol} of ${home.root.name}, with its uses in ${pattern}.`);
  if (rivals.length > 0)
    context.warn(`Also in ${someOf(rivals.map((each) => each.home.root.name))}. To pick one, give it as file_path.`);
  if (repositories.length > MAX_LINKED)
    context.warn(
      `Cut short at ${MAX_LINKED} repositories. Uses were not looked for in ${namesOf(repositories.slice(MAX_LINKED))}. Narrow ${pattern}.`,
    );
  if (unlinked.length > 0)
    context.warn(
      `Not followed: ${namesOf(unlinked)}, where the name is written but no npm, Python, Go or Cargo package of ${home.root.name} is.`,
    );

  // The cluster's copy of a checkout would offer the same packages, and then neither would be followed.
  const keysOf = (root: Root): string[] => packagesOf(root).map(({ ecosystem, name }) => keyOf(ecosystem, name));
  const own = keysOf(home.root);
  const isCopy = (root: Root): boolean => own.length > 0 && own.every((key) => keysOf(root).includes(key));
  const roots = await openRepositories(repositories.slice(0, MAX_LINKED), context);
  return { home, siblings: roots.filter((root) => !isCopy(root)) };
}
