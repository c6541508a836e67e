// Finds the repositories of the cluster that define a name or serve a route.
import type { Selection } from '../../cluster/selection.js';
import { gramFilters } from '../../cluster/grams.js';
import type { Repository } from '../../cluster/heads.js';
import { clusterSource } from '../../cluster/names.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { tally } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { someOf } from '../../platform/wording.js';
import { type NameRole, tokenOf } from '../../store/names-part.js';
import { ROUTING_MARK } from '../../syntax/keys/facts.js';
import { nameParts } from '../../syntax/lookup.js';

/** Each is fetched whole. */
const MAX_HOMES = 4;
const NAMED_DEFINITIONS = 8;

export const naming = (role: NameRole, ...names: string[]): object => ({
  terms: { names: names.map((name) => tokenOf(role, name)) },
});

/** The fixed parts of a route's path. */
export const wordsOfRoute = (route: string): string[] =>
  route
    .replace(/^\S+ /, '')
    .toLowerCase()
    .split('/')
    .filter((part) => /^[a-z][\w.-]*$/.test(part));

/** Those of the first list, the ones that are in most of the others first. */
export function byAgreement([required = [], ...others]: Repository[][]): Repository[] {
  const counts = tally(others.flat());
  return required.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
}

/** A definition in a test or an example counts only if no repository has one in its source. */
export async function definingRepositories(symbol: string, selection: Selection): Promise<Repository[]> {
  const [name = symbol, owner] = nameParts(symbol).toReversed();
  const defines = naming('defines', name);
  const inSource = { term: { role: 'source' } };
  const [source = [], any = [], owners] = await selection.holding([
    [defines, inSource],
    [defines],
    ...(owner ? [[naming('defines', owner)]] : []),
  ]);
  const all = source.length > 0 ? source : any;
  const qualified = all.filter((each) => owners?.includes(each));
  const found = qualified.length > 0 ? qualified : all;
  if (found.length <= MAX_HOMES) return found;

  const filter = [defines, { terms: { repository: found.map(({ id }) => id) } }];
  const search = {
    size: NAMED_DEFINITIONS,
    collapse: { field: 'repository' },
    query: { bool: { filter, should: inSource } },
  };
  const { files } = (await selection.first([search]))[0]!;
  const identifiers = files.map(({ of, path }) =>
    formatIdentifier({ name: clusterSource(of.name, of.current.sha) }, path, symbol),
  );
  const advice = `Give "symbol_name" as the identifier of one, such as ${someOf(identifiers, NAMED_DEFINITIONS)}`;
  throw new ToolError('invalid', `${found.length} repositories define ${symbol}. ${advice}`);
}

/** The likeliest to serve it, and how many more have a route with its last word. */
export async function servingRepositories(
  route: string,
  selection: Selection,
): Promise<{ likeliest: Repository[]; more: number }> {
  const words = wordsOfRoute(route)
    .toReversed()
    .map((word) => gramFilters(word, true))
    .filter(({ length }) => length > 0);
  const routing = [naming('mentions', ROUTING_MARK), { term: { role: 'source' } }];
  const conditions = words.length > 0 ? words.map((grams) => [...routing, ...grams]) : [routing];
  // A route that is written whole in one file is the surest sign.
  const whole = [[...routing, ...words.flat()], [naming('defines', route)]];
  const all = byAgreement(await selection.holding([...conditions, ...whole]));
  return { likeliest: all.slice(0, MAX_HOMES), more: Math.max(0, all.length - MAX_HOMES) };
}
