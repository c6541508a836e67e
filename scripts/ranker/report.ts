// The fit's figures. A hit at k needs every file, or function, of the answer among the first k.
import { groupBy } from '../../src/platform/collections.js';
import { mean, sum } from '../bench/search/practice-set.js';
import type { Judged } from './models.js';

const gain = (rank: number): number => (rank < 10 ? 1 / Math.log2(rank + 2) : 0);
const share = (all: boolean[]): number => mean(all.map(Number));

export function figuresOf(examples: Judged[]): Record<string, number> {
  const filesAt = (k: number): number => share(examples.map(({ fileRanks }) => fileRanks.every((rank) => rank < k)));
  const withUnits = examples.filter(({ unitRanks }) => unitRanks.length > 0);
  const figures = {
    cases: examples.length,
    'first right': share(examples.map(({ fileRanks }) => fileRanks.includes(0))),
    'file @1': filesAt(1),
    'file @5': filesAt(5),
    candidates: filesAt(Infinity),
    'NDCG@10': mean(
      examples.map(({ fileRanks }) => sum(fileRanks.map(gain)) / sum(fileRanks.map((_, at) => gain(at)))),
    ),
    'in its file @1': share(withUnits.map(({ unitRanks }) => unitRanks.includes(0))),
    'in its file @5': share(withUnits.map(({ unitRanks }) => unitRanks.every((rank) => rank < 5))),
  };
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(3))]));
}

export function printFigures(examples: Judged[], keyOf: (example: Judged) => string): void {
  const groups = [...groupBy(examples, keyOf)].sort(([a], [b]) => a.localeCompare(b));
  console.table(Object.fromEntries(groups.map(([name, group]) => [name, figuresOf(group)])));
}
