/** Finds symbols by a name as a caller writes it. */
import { distance } from 'fastest-levenshtein';
import { qualifiedName, type SymbolFacts } from './facts.js';
import { pickOverloads, splitParameters } from './overloads.js';

const MAX_NEAR_NAMES = 5;

/** The parts of `a::B#c(int)`, `B.c` or `$b->c`, in any language's spelling. */
export function nameParts(name: string): string[] {
  return name
    .replace(/^\(\*?(\w+)\)/, '$1')
    .replace(/(?<=\w)(?<!operator)(\(.*\)$|<[^<>]*>)/gs, '')
    .split(/::|(?<!operator)->|[.\\]|(?<=\w)[#:](?=\w)/)
    .filter(Boolean);
}

/** Every name from the file down to a symbol, namespaces included. */
function fullPath(symbols: readonly SymbolFacts[], index: number): string[] {
  const symbol = symbols[index];
  if (!symbol) return [];
  const { parent, owner, name } = symbol;
  const owners = owner && owner !== symbols[parent]?.name ? nameParts(owner) : [];
  return [...fullPath(symbols, parent), ...owners, ...nameParts(name)];
}

export interface NameMatches {
  /** The indexes of the symbols that fit best, in source order. */
  best: number[];
  /** Those that the name also fits, less well. */
  others: number[];
}

/**
 * The very qualified name beats another spelling of it, then the end of one, then a match in another case. A type
 * beats its `impl` blocks. A parameter list picks among overloads, unless the brackets are part of a title.
 */
export function findByName(symbols: readonly SymbolFacts[], written: string): NameMatches {
  const { name, parameters } = splitParameters(written);
  if (parameters === undefined || symbols.some((symbol) => symbol.name.endsWith(')') && written.endsWith(symbol.name)))
    return byTiers(symbols, written);
  const { best, others } = byTiers(symbols, name.trimEnd());
  const picked = pickOverloads(symbols, best, parameters);
  return { best: picked, others: [...best.filter((index) => !picked.includes(index)), ...others] };
}

function byTiers(symbols: readonly SymbolFacts[], name: string): NameMatches {
  const parts = nameParts(name);
  const wanted = `.${parts.join('.')}`;
  const last = (parts.at(-1) ?? name).toLowerCase();
  const tiers: number[][] = [[], [], [], [], [], [], [], []];
  symbols.forEach((symbol, index) => {
    if (!name.endsWith(symbol.name.trim()) && !symbol.name.toLowerCase().includes(last)) return;
    const path = `.${fullPath(symbols, index).join('.')}`;
    const qualified = qualifiedName(symbols, index);
    const fits = [
      qualified === name || qualified.trim() === name,
      `.${qualified}` === wanted,
      symbol.name === name || path.endsWith(wanted) || `.${qualified}`.endsWith(wanted),
      path.toLowerCase().endsWith(wanted.toLowerCase()),
    ];
    if (fits.includes(true)) tiers[fits.indexOf(true) * 2 + Number(symbol.kind === 'impl')]!.push(index);
  });
  const bestTier = tiers.findIndex((tier) => tier.length > 0);
  return { best: tiers[bestTier] ?? [], others: tiers.slice(bestTier + 1, 6).flat() };
}

/** The few names that a caller may have meant, nearest first. Names may be qualified; their last parts are compared. */
export function nearNames(names: Iterable<string>, wanted: string): string[] {
  const keyOf = (name: string): string => (nameParts(name).at(-1) ?? name).toLowerCase().replace(/[_-]/g, '');
  const key = keyOf(wanted).slice(0, 100);
  const limit = Math.max(1, Math.floor(key.length / 3));
  return [...new Set(names)]
    .map((name) => {
      const other = keyOf(name);
      const overlaps = Math.min(key.length, other.length) > 3 && (other.includes(key) || key.includes(other));
      const edits = distance(key, other);
      const isSwap = edits === 2 && [...key].sort().join() === [...other].sort().join();
      return { name, edits, isNear: overlaps || isSwap || edits <= limit };
    })
    .filter(({ isNear }) => isNear)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_NEAR_NAMES)
    .map(({ name }) => name);
}
