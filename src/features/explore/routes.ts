// A route, a URL or a key that a framework joins by: what answers it, and what asks for it.
import { isUnder } from '../../files/paths.js';
import type { Spot } from '../../graph/edge.js';
import { type Route, routeName } from '../../graph/keys/route.js';
import { uniqueBy } from '../../platform/collections.js';
import { keyOfPiece, type Inquiry } from './inquiry.js';
import { lookupPlan, usesAt } from './lookup.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';

const URL_LIKE = /^(?:[A-Z]+ +\S*\/\S*|\/\S+|https?:\/\/\S+)$/;
const SPELLED_ROUTE = /\b(?:GET|POST|PUT|PATCH|DELETE) \/\S*[^\s,.;?]/g;
const MAX_SHOWN = 2;
/** The innermost are the route's own. */
const NAMED_MIDDLEWARE = 5;
const MAX_ROUTES = 12;

/** Empty if the text is no URL, or if no route in scope takes it. */
export async function routesNamed(text: string, inquiry: Inquiry): Promise<Route[]> {
  if (!URL_LIKE.test(text)) return [];
  const matches = await (await inquiry.graph()).keys.routes.find(text, inquiry.pace);
  return matches
    .map(({ route }) => route)
    .filter(({ path }) => isUnder(path, inquiry.location.relativePath))
    .slice(0, MAX_ROUTES);
}

function noteOf(route: Route): string {
  const { middleware } = route;
  const named = [...(middleware.length > NAMED_MIDDLEWARE ? ['...'] : []), ...middleware.slice(-NAMED_MIDDLEWARE)];
  return routeName(route) + (named.length > 0 ? `, after ${named.join(', ')}` : '');
}

/** The handlers of the routes that a brief question spells out among other things. */
export async function handlersIn(text: string, inquiry: Inquiry): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const written of text.match(SPELLED_ROUTE)?.slice(0, MAX_SHOWN) ?? []) {
    const [route] = await routesNamed(written, inquiry);
    const piece = route && inquiry.pieceOfSymbol(route.handler());
    if (piece) entries.push({ piece, claim: 1, isAskedFor: true, note: noteOf(route) });
  }
  return entries;
}

/** Undefined if the subject is no route. */
export async function lookUpRoute(inquiry: Inquiry): Promise<Plan | undefined> {
  const routes = await routesNamed(inquiry.question.subject!.text, inquiry);
  if (routes.length === 0) return undefined;
  const { keys } = await inquiry.graph();
  const shown: Entry[] = [];
  const sites: Spot[] = [];
  for (const [at, route] of routes.entries()) {
    const piece = inquiry.pieceOfSymbol(route.handler());
    const isInPlace =
      piece?.file.path === route.path && (piece.symbol?.leadLine ?? 0) <= route.line && route.line <= piece.endLine;
    if (piece) shown.push({ piece, claim: at < MAX_SHOWN ? 1 : 0, note: noteOf(route) });
    if (!isInPlace) sites.push({ path: route.path, line: route.line, column: 0 });
    const requests = at < MAX_SHOWN ? await keys.routes.requestsTo(route, inquiry.pace) : [];
    const certain = requests.filter(({ certainty }) => certainty === 'certain');
    sites.push(
      ...(certain.length > 0 ? certain : requests.filter(({ certainty }) => certainty === 'possible')).map(
        ({ site }) => site,
      ),
    );
  }
  const word = routes[0]!.pattern.split('/').findLast((part) => /^[\w.-]+$/.test(part)) ?? routes[0]!.pattern;
  return lookupPlan(
    word,
    uniqueBy(shown, ({ piece }) => keyOfPiece(piece)),
    usesAt(sites, inquiry),
    inquiry,
  );
}
