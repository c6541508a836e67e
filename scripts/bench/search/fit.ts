import type { RankedFile } from '../../../src/search/rank-files.js';
import { type Signal, SIGNAL_WEIGHTS, type Signals } from '../../../src/search/weights.js';
import { sum } from './practice-set.js';

/** The candidates of one query, and which of them are answers. */
export interface Example {
  files: RankedFile[];
  isAnswer: boolean[];
}

const SIGNALS = Object.keys(SIGNAL_WEIGHTS) as Signal[];
const STEPS = 200;
const STEP_SIZE = 4;
const MOMENTUM = 0.9;
/** Keeps a signal that seldom fires from taking a huge weight. */
const SHRINKAGE = 0.0003;

/** The weights, none negative, under which a softmax over each query's candidates best picks its answers. It starts from equal ones. */
export function fitWeights(examples: Example[]): Signals {
  const cases = examples
    .filter(({ isAnswer }) => isAnswer.includes(true))
    .map(({ files, isAnswer }) => ({
      rows: files.map(({ signals, prior }) => SIGNALS.map((signal) => prior * signals[signal])),
      wanted: isAnswer.map((answer) => Number(answer) / isAnswer.filter(Boolean).length),
    }));
  const weights = SIGNALS.map(() => 1);
  const velocity = SIGNALS.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => SHRINKAGE * weight);
    for (const { rows, wanted } of cases) {
      const odds = rows.map((row) => Math.exp(row.reduce((score, value, at) => score + value * weights[at]!, 0)));
      const total = sum(odds);
      rows.forEach((row, file) => {
        const error = (odds[file]! / total - wanted[file]!) / cases.length;
        for (let at = 0; at < row.length; at++) gradient[at]! += error * row[at]!;
      });
    }
    gradient.forEach((slope, at) => {
      velocity[at] = MOMENTUM * velocity[at]! - STEP_SIZE * slope;
      weights[at] = Math.max(0, weights[at]! + velocity[at]);
    });
  }
  return Object.fromEntries(SIGNALS.map((signal, at) => [signal, weights[at]])) as Signals;
}
