// How much each common word of questions tells: how often the answer holds it, against other words as rare in the code.
import { groupBy, remembered } from '../../src/platform/collections.js';
import { worthKey } from '../../src/search/weights.js';
import type { Example, WordUse } from './examples.js';

/** A word of fewer repositories' questions may be one project's own. */
const MIN_REPOSITORIES = 5;
/** So many hits, as expected, are added to each word's, which keeps a seldom used one near 1. */
const PRIOR_HITS = 1.5;
const LIMITS = { least: 0.1, most: 1.3 };
const NEARLY_1 = 0.1;

export function fitWordWorths(examples: Example[]): Record<string, number> {
  const uses = examples.flatMap(({ words, kind, repository }) =>
    kind === 'lookup' ? [] : words.map((word) => ({ ...word, kind, repository })),
  );
  const classOf = ({ kind, isInTitle, commonness }: WordUse & { kind: string }): string =>
    `${kind} ${isInTitle} ${Math.max(-7, Math.round(Math.log2(commonness)))}`;
  const classes = groupBy(uses, classOf);
  const hitsOf = (some: WordUse[]): number => some.filter(({ isInAnswer }) => isInAnswer).length;
  const rates = new Map<string, number>();
  const rateOf = (name: string): number =>
    remembered(rates, name, () => hitsOf(classes.get(name)!) / classes.get(name)!.length);

  const worths = [...groupBy(uses, ({ stem }) => worthKey(stem))].flatMap(([stem, own]): [string, number][] => {
    if (new Set(own.map(({ repository }) => repository)).size < MIN_REPOSITORIES) return [];
    const expected = own.reduce((sum, use) => sum + rateOf(classOf(use)), 0);
    const worth = Math.max(LIMITS.least, Math.min(LIMITS.most, (hitsOf(own) + PRIOR_HITS) / (expected + PRIOR_HITS)));
    return Math.abs(worth - 1) < NEARLY_1 ? [] : [[stem, Number(worth.toFixed(1))]];
  });
  return Object.fromEntries(worths.sort(([a], [b]) => (a < b ? -1 : 1)));
}
