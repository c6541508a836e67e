// Whether a URL, as a client or a person writes it, fits a route's pattern.
import { HOLE } from '../../syntax/keys/facts.js';

/** A parameter in any framework's spelling. */
const PARAMETER =
  /\(\?P<\w+>(?:[^()]|\([^()]*\))*\)|\$?\{(?:[^{}]|\{[^{}]*\})*\}|\[+[^\]]*\]+[+*]?|<[^>]*>|:\w+(?:\([^)]*\)|\{[^}]*\})?[?*+]?|\*+\w*/g;
const TAKES_REST = /^\*|^\{\*|\.\.\.|^<path:|:path\}$|\.[*+][)}]$|\.\.>$|^:\w+[*+]$/;
/** What a base URL or a gateway commonly adds. */
const BASE_SEGMENT = /^(?:api|rest|v\d+(?:\.\d+)?|v\{\})$/;
const REST = '{*}';

export interface Url {
  segments: string[];
  /** It starts with something that only the running program knows. */
  hasUnknownBase: boolean;
}

export interface Fit {
  /** How many of the route's words the URL spells. */
  words: number;
  /** How many segments one has before the other starts. */
  dropped: number;
  /** It has a hole where the route has a word, or leaves out more than a base URL commonly does. */
  isLoose: boolean;
}

/** Its segments in lower case, with a hole for each parameter. */
export function patternSegments(pattern: string): string[] {
  const marked = pattern
    .replace(/\(\.:format\)|^\/\$\{[^}]*\}(?=\/)/g, '')
    .replace(PARAMETER, (parameter) => (TAKES_REST.test(parameter) ? REST : HOLE));
  return marked
    .replace(/\([^)]*\)\??|[?^$]/g, '')
    .toLowerCase()
    .split('/')
    .filter(Boolean);
}

/** `POST /notes/{}`: one spelling for every framework's. */
export function routeKey({ method, pattern }: { method: string; pattern: string }): string {
  return `${method} ${pattern.replace(PARAMETER, HOLE)}`;
}

/** The segments of each path that a pattern takes: with its optional parameters at the end, and without each. */
export function variantsOf(pattern: string): string[][] {
  const shorter = pattern.replace(/\/(?::\w+\?|\{\w+\?\}|\[\[[^\]]*\]\])\/?$/, '');
  return [patternSegments(pattern), ...(shorter === pattern ? [] : variantsOf(shorter))];
}

export const isWord = (segment: string): boolean => !segment.includes('{');

/** Undefined for a URL on the public internet, which no route here serves. */
export function parseUrl(written: string): Url | undefined {
  const [, host, rest = written] = /^\w+:\/\/([^/]*)(.*)/.exec(written) ?? [];
  if (host && /\.[a-z]{2,}(?::|$)/i.test(host) && !/\.(?:local|localhost|internal|test)(?::|$)/.test(host))
    return undefined;
  const [, base = '', path = ''] = /^((?:\{\})*)([^?#]*)/.exec(rest.replace(/\{\w+\}|(?<=\/):\w+/g, HOLE)) ?? [];
  // A hole straight after a word is its query.
  const segments = path
    .replace(/(?<=\w|\{\})(?:\{\})+$/, '')
    .toLowerCase()
    .split('/')
    .filter(Boolean);
  return { segments, hasUnknownBase: base !== '' || host?.includes(HOLE) === true };
}

function spans(template: string, text: string): boolean {
  const pieces = template.split(HOLE);
  const [first, last] = [pieces[0]!, pieces.at(-1)!];
  return (
    text.length >= pieces.join('').length + 1 &&
    text.startsWith(first) &&
    text.endsWith(last) &&
    pieces.every((piece) => text.includes(piece))
  );
}

function fitFrom(route: string[], url: string[]): Omit<Fit, 'dropped'> | undefined {
  const hasRest = route.at(-1) === REST;
  if (hasRest ? url.length < route.length : url.length !== route.length) return undefined;
  const fit = { words: 0, isLoose: hasRest };
  for (const [at, wanted] of route.entries()) {
    const given = url[at]!;
    if (wanted === HOLE || wanted === REST) continue;
    if (wanted === given || given === `${wanted}.json`)
      fit.words += Number(!BASE_SEGMENT.test(wanted) || route.length === 1);
    else if (!isWord(wanted) ? !spans(wanted, given) : given === HOLE || isWord(given) || !spans(given, wanted))
      return undefined;
    else {
      fit.words += 0.5;
      fit.isLoose ||= isWord(wanted);
    }
  }
  return fit.words > 0 ? fit : undefined;
}

/** The URL may lack the start of the pattern, which its base then holds, or have a gateway's prefix before it. */
export function fitOf(route: string[], { segments }: Url): Fit | undefined {
  const extra = route.at(-1) === REST ? 0 : route.length - segments.length;
  const dropped = extra < 0 ? segments.slice(0, -extra) : route.slice(0, extra);
  const isBase = dropped.every((segment) => BASE_SEGMENT.test(segment));
  if (!isBase && (dropped.length > 3 || !dropped.every(isWord))) return undefined;
  const fit = fitFrom(route.slice(Math.max(extra, 0)), segments.slice(Math.max(-extra, 0)));
  return fit && { words: fit.words, dropped: dropped.length, isLoose: fit.isLoose || !isBase };
}
