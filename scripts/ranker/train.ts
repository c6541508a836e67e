// Fits the scorer's network by gradient descent. It is seeded, so the same examples give the same weights.
import { inputOf, type Network, sigmoid, softmax } from '../../src/search/scorer.js';
import { mix } from '../../src/syntax/terms/words.js';
import type { Choice } from './examples.js';

const BATCH = 16;
const DIGITS = 3;

export interface Weighted {
  choice: Choice;
  weight: number;
}

export interface Training {
  inputs: string[];
  hidden: number;
  epochs: number;
  rate: number;
  /** Pulls the weights towards 0. */
  decay: number;
  /** Each choice is one row, which is right if it has a target. */
  isYesOrNo?: boolean;
}

/** The inputs of a choice's rows, scaled, without the zeros. Row `n` ends at `ends[n]`. */
interface Sparse extends Weighted {
  ends: Int32Array;
  inputs: Uint8Array;
  values: Float32Array;
}

/** Only inputs that are seldom 0 are centred, so that the rest stay sparse. A rare one is not blown up. */
function scalesOf(columns: Float32Array[][]): { centre: number; spread: number }[] {
  return columns[0]!.map((_, input) => {
    let [count, filled, sum, squares] = [0, 0, 0, 0];
    for (const { [input]: column } of columns) {
      count += column!.length;
      for (let row = 0; row < column!.length; row++) {
        const value = column![row]!;
        filled += Number(value !== 0);
        sum += value;
        squares += value * value;
      }
    }
    const centre = filled > 0.7 * count ? sum / count : 0;
    const spread = Math.max(
      Math.sqrt(Math.max(0, squares / count - centre ** 2)),
      0.3 * Math.sqrt(squares / (filled || 1)),
    );
    return { centre, spread: spread || 1 };
  });
}

function sparseOf(each: Weighted, columns: Float32Array[], scales: ReturnType<typeof scalesOf>): Sparse {
  const { rows } = each.choice;
  const [inputs, values] = [new Uint8Array(rows * columns.length), new Float32Array(rows * columns.length)];
  let length = 0;
  const ends = new Int32Array(rows).map((_, row) => {
    for (let input = 0; input < columns.length; input++) {
      inputs[length] = input;
      values[length] = (columns[input]![row]! - scales[input]!.centre) / scales[input]!.spread;
      if (values[length] !== 0) length++;
    }
    return length;
  });
  return { ...each, ends, inputs: inputs.slice(0, length), values: values.slice(0, length) };
}

/** The slope of the loss at each row's score. The loss is the mean over targets of how unlikely each is. */
function errorsOf(scores: Float64Array, { targets }: Choice, isYesOrNo = false): Float64Array {
  if (isYesOrNo) return scores.map((score) => sigmoid(score) - targets.length);
  const chances = softmax(scores);
  const errors = chances.slice();
  const reached = targets.filter(({ length }) => length > 0);
  for (const rows of reached) {
    const total = rows.reduce((sum, row) => sum + chances[row]!, 1e-12);
    for (const row of rows) errors[row]! -= chances[row]! / total / reached.length;
  }
  return errors;
}

/** All weights in one list: a row of `width` for each input, then the biases, then the outputs. */
class Model {
  readonly width: number;
  readonly weights: Float64Array;
  readonly slopes: Float64Array;
  readonly biasesAt: number;
  readonly outputsAt: number;

  constructor(private readonly training: Training) {
    this.width = training.hidden + 1;
    this.biasesAt = training.inputs.length * this.width;
    this.outputsAt = this.biasesAt + this.width;
    this.slopes = new Float64Array(this.outputsAt + this.width);
    const noise = (at: number): number => mix(mix(at + 1) ^ 0x5bd1e995) / 2 ** 31;
    this.weights = this.slopes.map((_, at) => at % this.width && noise(at) * (at < this.outputsAt ? 0.08 : 0.3));
  }

  addSlopes({ choice, weight, ends, inputs, values }: Sparse): void {
    const { width, weights, slopes, biasesAt, outputsAt } = this;
    const sums = new Float64Array(choice.rows * width);
    const scores = new Float64Array(choice.rows);
    for (let row = 0, at = 0; row < choice.rows; row++) {
      const base = row * width;
      for (; at < ends[row]!; at++) {
        const [from, value] = [inputs[at]! * width, values[at]!];
        for (let node = 0; node < width; node++) sums[base + node]! += value * weights[from + node]!;
      }
      scores[row] = sums[base]! + weights[biasesAt]!;
      for (let node = 1; node < width; node++) {
        sums[base + node] = Math.max(0, sums[base + node]! + weights[biasesAt + node]!);
        scores[row]! += sums[base + node]! * weights[outputsAt + node]!;
      }
    }
    const back = new Float64Array(width);
    errorsOf(scores, choice, this.training.isYesOrNo).forEach((error, row) => {
      // Most rows are plainly wrong, and teach nothing.
      if (Math.abs(error) < 1e-3) return;
      for (let node = 0; node < width; node++) {
        const active = sums[row * width + node]!;
        back[node] = weight * error * (node === 0 ? 1 : active > 0 ? weights[outputsAt + node]! : 0);
        slopes[biasesAt + node]! += back[node]!;
        if (node > 0) slopes[outputsAt + node]! += weight * error * active;
      }
      for (let at = ends[row - 1] ?? 0; at < ends[row]!; at++) {
        const [from, value] = [inputs[at]! * width, values[at]!];
        for (let node = 0; node < width; node++) slopes[from + node]! += value * back[node]!;
      }
    });
  }
}

/** Adam, with a rate that falls to 0. */
function descend(model: Model, examples: Sparse[], { epochs, rate, decay }: Training): void {
  const { weights, slopes } = model;
  const [means, squares] = [slopes.slice(), slopes.slice()];
  const steps = epochs * Math.ceil(examples.length / BATCH);
  const batchWeight = (BATCH * examples.reduce((sum, { weight }) => sum + weight, 0)) / examples.length;
  for (let epoch = 0, step = 1; epoch < epochs; epoch++) {
    const order = [...examples.keys()].sort((a, b) => mix(mix(a) + epoch) - mix(mix(b) + epoch));
    for (let first = 0; first < order.length; first += BATCH, step++) {
      slopes.fill(0);
      for (const at of order.slice(first, first + BATCH)) model.addSlopes(examples[at]!);
      const size = (rate * (1 - step / steps) * Math.sqrt(1 - 0.99 ** step)) / (1 - 0.9 ** step);
      for (let at = 0; at < weights.length; at++) {
        const slope = slopes[at]! / batchWeight + (at === model.biasesAt ? 0 : decay * weights[at]!);
        means[at] = 0.9 * means[at]! + 0.1 * slope;
        squares[at] = 0.99 * squares[at]! + 0.01 * slope * slope;
        weights[at]! -= (size * means[at]!) / (Math.sqrt(squares[at]!) + 1e-6);
      }
    }
  }
}

export function train(all: Weighted[], training: Training): Network {
  const examples = all.filter(({ choice }) => training.isYesOrNo || choice.targets.some(({ length }) => length > 0));
  const columns = examples.map(({ choice }) => training.inputs.map((name) => inputOf(choice.table, name)));
  const scales = scalesOf(columns);
  const model = new Model(training);
  descend(
    model,
    examples.map((each, at) => sparseOf(each, columns[at]!, scales)),
    training,
  );

  // The scaling goes into the weights, so that the scorer takes features as they are.
  const { width, weights, biasesAt, outputsAt } = model;
  const rounded = (values: ArrayLike<number>): number[] =>
    Array.from(values, (value) => Number(value.toFixed(DIGITS)) || 0);
  const biases = weights.slice(biasesAt, outputsAt);
  const inputs = training.inputs.map((name, input): [string, number[]] => {
    const { centre, spread } = scales[input]!;
    const own = weights.slice(input * width, (input + 1) * width).map((weight) => weight / spread);
    own.forEach((weight, node) => (biases[node]! -= weight * centre));
    return [name, rounded(own)];
  });
  return {
    inputs: Object.fromEntries(inputs),
    biases: rounded(biases),
    outputs: rounded(weights.slice(outputsAt + 1)),
  };
}
