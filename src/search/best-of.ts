/** The first few in order. Sorting thousands to keep these would cost more than scoring them did. */
export function bestOf<Item>(items: Item[], limit: number, isBefore: (a: Item, b: Item) => boolean): Item[] {
  const best: Item[] = [];
  for (const item of items) {
    let at = best.length;
    if (at === limit && !isBefore(item, best[--at]!)) continue;
    for (; at > 0 && isBefore(item, best[at - 1]!); at--) best[at] = best[at - 1]!;
    best[at] = item;
  }
  return best;
}
