// The one scorer: a weighted sum of named features, plus one small hidden layer for what they mean together.

/** A column of numbers for each feature, with a row for each candidate. */
export type Table<Name extends string = string> = Record<Name, Float32Array>;

export interface Network {
  /** For each input, its weight in the score and then in each hidden node. */
  inputs: Record<string, number[]>;
  /** Of the score, and then of each hidden node. */
  biases: number[];
  /** The weight of each hidden node in the score. */
  outputs: number[];
}

/** An input of this ending is a feature as a share of its highest value among the candidates. */
export const OF_BEST = '/best';
/** And of this, its square root: the first of a match counts most. */
export const ROOT = '/root';

/** Columns of zeros, cut from one allocation. */
export function tableOf<Name extends string>(names: readonly Name[], rows: number): Table<Name> {
  const all = new Float32Array(names.length * rows);
  const table = {} as Table<Name>;
  names.forEach((name, at) => (table[name] = all.subarray(at * rows, (at + 1) * rows)));
  return table;
}

export function highest(column: Float32Array): number {
  let most = 0;
  for (let row = 0; row < column.length; row++) if (column[row]! > most) most = column[row]!;
  return most;
}

export function inputOf(table: Table, name: string): Float32Array {
  const [feature = '', reading] = name.split(/(?=\/)/);
  const column = table[feature];
  if (!column) throw new Error(`The ranker's weights name a feature that it lacks: ${name}.`);
  if (reading === ROOT) return column.map(Math.sqrt);
  const most = reading === OF_BEST ? highest(column) : 0;
  return most > 0 ? column.map((value) => value / most) : column;
}

/** A score for each row, in log-odds. */
export function scoreRows({ inputs, biases, outputs }: Network, table: Table, rows: number): Float64Array {
  const width = biases.length;
  const sums = new Float64Array(rows * width);
  for (const name in inputs) {
    const [column, weights] = [inputOf(table, name), inputs[name]!];
    for (let row = 0; row < rows; row++) {
      const value = column[row]!;
      if (value !== 0) for (let node = 0; node < width; node++) sums[row * width + node]! += value * weights[node]!;
    }
  }
  return new Float64Array(rows).map((_, row) => {
    let score = sums[row * width]! + biases[0]!;
    for (let node = 1; node < width; node++)
      score += outputs[node - 1]! * Math.max(0, sums[row * width + node]! + biases[node]!);
    return score;
  });
}

/** The chance of each row, given that one of them is the answer. */
export function softmax(scores: Float64Array): Float64Array {
  const most = scores.reduce((best, score) => Math.max(best, score), -Infinity);
  const odds = scores.map((score) => Math.exp(score - most));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

export const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score));
