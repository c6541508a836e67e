/** Sums by key. */
export class Tally<Key> extends Map<Key, number> {
  add(key: Key, amount = 1): void {
    this.set(key, this.of(key) + amount);
  }

  of(key: Key): number {
    return this.get(key) ?? 0;
  }

  /** The largest first; equals stay in the order that they came in. */
  ranked(): Key[] {
    return [...this].sort(([, a], [, b]) => b - a).map(([key]) => key);
  }
}

/** At most `most` of the items, at even steps. */
export function spread<Item>(items: Item[], most: number): Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, at) => items[Math.floor((at * items.length) / most)]!);
}
