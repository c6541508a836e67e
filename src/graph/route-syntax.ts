// How the common web frameworks spell a route.

const VERB = /^(?:add_)?(get|post|put|patch|delete|head|options)$/i;
const ANY_METHOD = /^(?:all|Any|Handle|HandleFunc|path|re_path|url|websocket|add_view)$/;
/** These take a `methods` argument, and answer GET without it. */
const LISTS_METHODS = /^(?:route|api_route|add_url_rule|add_api_route|add_route)$/;
/** Objects that send requests, and take a callback where a router takes a handler. */
const CLIENT = /^(?:\$|jQuery|axios|https?|request|superagent|supertest|agent|got|ky|cy|nock|mock|cache)$|client$/i;
const MAPPING = /^[^*/\n]*?@(Get|Post|Put|Patch|Delete|Request)Mapping\b(?:\s*\(((?:"[^"]*"|[^")])*)\))?/m;
const PLACEHOLDER = /:\w+\??|\{[^}]*\}|<[^>]*>|\([^)]*\)|\*\w*/;

interface Spelled {
  method: string;
  pattern: string;
}

export function verbOf(name: string): string | undefined {
  return VERB.exec(name)?.[1]?.toUpperCase();
}

/** Flask's `methods=["GET", "POST"]`, Gorilla's `.Methods("GET")` and Spring's `method = RequestMethod.GET`. */
function listedMethods(text: string): string | undefined {
  const list = /\b(?:methods?\s*=\s*|Methods)([[({][^\])}]*|[\w.]+)/.exec(text)?.[1];
  return list
    ?.match(/(?<=\b|Method)(?:get|post|put|patch|delete|head|options)\b/gi)
    ?.join('|')
    .toUpperCase();
}

/** Undefined if the call registers no route. `text` is the call as written. */
export function methodAndPattern(callee: string, receiver: string, pattern: string, text: string): Spelled | undefined {
  const verb = verbOf(callee);
  if (verb) return CLIENT.test(receiver) ? undefined : { method: verb, pattern };
  if (LISTS_METHODS.test(callee)) return { method: listedMethods(text) ?? 'GET', pattern };
  if (!ANY_METHOD.test(callee)) return undefined;
  // Go's own router takes "GET /x".
  const [, method, rest = pattern] = /^([A-Z]+) +(.*)/.exec(pattern) ?? [];
  return { method: method ?? listedMethods(text) ?? 'ANY', pattern: rest };
}

export function keywordPrefix(text: string): string {
  return /\b(?:url_)?prefix\s*[=:]\s*["']([^"']*)["']/.exec(text)?.[1] ?? '';
}

/** The `Cart` of `view_func=views.Cart.as_view()`. */
export function keywordHandler(text: string): string {
  const dotted = /\b(?:view_func|view|endpoint|handler)=([\w.]+)/.exec(text)?.[1] ?? '';
  return dotted.replace(/\.as_view$/, '').replace(/.*\./, '');
}

function mappingIn(text: string): { method: string; patterns: string[] } | undefined {
  const [, kind, args = ''] = MAPPING.exec(text) ?? [];
  if (!kind) return undefined;
  const given =
    /(?:^\s*|\b(?:value|path)\s*=\s*)((?:[{[]\s*)?(?:"[^"]*"\s*,?\s*)+|[\w.]+\s*(?:,|$))/.exec(args)?.[1] ?? '';
  // A constant is shown by its name.
  const patterns = given.match(/"[^"]*"/g)?.map((each) => each.slice(1, -1)) ?? [given.replace(/[,\s]/g, '')];
  return { method: verbOf(kind) ?? listedMethods(args) ?? 'ANY', patterns };
}

/** Spring's mappings, from the text above a method and above its class. */
export function annotatedRoutes(aboveMethod: string, aboveClass: string): Spelled[] {
  const mapping = aboveClass.includes('@FeignClient') ? undefined : mappingIn(aboveMethod);
  if (!mapping) return [];
  return (mappingIn(aboveClass)?.patterns ?? ['']).flatMap((prefix) =>
    mapping.patterns.map((pattern) => ({ method: mapping.method, pattern: joinPatterns([prefix, pattern]) })),
  );
}

export function joinPatterns(parts: string[]): string {
  const bare = parts.filter(Boolean).map((part) => part.replace(/^\^|\$$/g, ''));
  return `/${bare.join('/')}`.replace(/\/{2,}/g, '/');
}

/** Whether a URL, as a test would write it, fits a route's pattern. */
export function requestMatcher(pattern: string): (url: string) => boolean {
  const segmentsOf = (text: string): string[] => text.split('/').filter(Boolean);
  const wanted = segmentsOf(pattern);
  // Nearly any URL would fit.
  if (wanted.every((segment) => PLACEHOLDER.test(segment))) return () => false;
  return (url) => {
    const given = segmentsOf(url.replace(/\?.*/, ''));
    return (
      given.length === wanted.length &&
      wanted.every((segment, at) => segment === given[at] || PLACEHOLDER.test(segment))
    );
  };
}
