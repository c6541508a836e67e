import { readParsed } from '../../snapshot/parse-file.js';
import { rangeAt, type Target } from '../../lsp/navigator.js';
import type { CallContext } from '../../platform/call-context.js';
import { identify } from '../../sources/identify.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { findByName, nameParts } from '../../syntax/lookup.js';
import type { Location } from '../../files/location.js';
import { seemsProse, type Spot, spotsOn } from '../../lsp/occurrences.js';

export const SEARCH_RADIUS = 2;

const NEARBY_LINES = [0, -1, 1, -SEARCH_RADIUS, SEARCH_RADIUS];
const MAX_LISTED = 5;

export interface SymbolQuery {
  symbolName: string;
  /** From 1. */
  lineHint?: number;
  orderHint: number;
}

/** Finds the name at or near the hinted line; else its definition in the outline; else its nearest use. */
export async function findTarget(
  file: Location,
  lines: string[],
  { symbolName, lineHint, orderHint }: SymbolQuery,
  context: CallContext,
): Promise<Target | undefined> {
  const symbol = identify(symbolName, context)?.symbol ?? symbolName;
  const name = nameParts(symbol).at(-1) ?? symbol;
  const targetAt = ({ line, character }: Spot): Target => ({
    name,
    path: file.absolutePath,
    range: rangeAt(line, character, name.length),
  });
  const hinted = (lineHint ?? 1) - 1;
  const isCode = (spot: Spot): boolean => !seemsProse(lines, spot);

  for (const offset of lineHint === undefined ? [] : NEARBY_LINES) {
    const spots = spotsOn(lines, hinted + offset, name);
    const spot = orderHint > 0 ? (spots[orderHint] ?? spots.findLast(isCode)) : spots.find(isCode);
    if (spot) return targetAt(spot);
  }

  const nearestFirst = (spots: Spot[]): Spot[] =>
    spots.toSorted((a, b) => Math.abs(a.line - hinted) - Math.abs(b.line - hinted));
  const symbols = (await readParsed(file, context)).facts?.symbols ?? [];
  const defined = nearestFirst(
    definitionsNamed(symbol, symbols, lineHint !== undefined).flatMap(
      ({ nameLine, nameColumn }) =>
        spotsOn(lines, nameLine - 1, name).find(({ character }) => character >= nameColumn) ?? [],
    ),
  );
  const used = defined.length > 0 ? [] : nearestFirst(lines.flatMap((_, line) => spotsOn(lines, line, name)));
  const spot = defined[0] ?? used.find(isCode) ?? used[0];
  if (!spot) return undefined;
  if (defined.length > 1) {
    const others = defined.slice(1, 1 + MAX_LISTED).map(({ line }) => line + 1);
    context.warn(`Took the ${name} on line ${spot.line + 1}. For another, set lineHint to ${others.join(' or ')}.`);
  } else if (lineHint !== undefined && spot.line !== hinted) {
    context.warn(`${name} is not in the code near line ${lineHint}; took the one on line ${spot.line + 1}.`);
  }
  return targetAt(spot);
}

/** A line to go by lets a member compete with an exact name. A body stands for its overloads. */
function definitionsNamed(name: string, symbols: SymbolFacts[], hasLine: boolean): SymbolFacts[] {
  const { best, others } = findByName(symbols, name);
  const named = [...best, ...(hasLine ? others : [])]
    .map((index) => symbols[index]!)
    .filter(({ kind }) => kind !== 'impl');
  const hasBody = ({ parent }: SymbolFacts): boolean =>
    named.some((other) => other.form === 'implementation' && other.parent === parent);
  return named.filter((symbol) => symbol.form !== 'signature' || !hasBody(symbol));
}
