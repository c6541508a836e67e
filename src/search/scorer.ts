// The one scorer: a weighted sum of named features, plus one small hidden layer for what they mean together.
import { groupBy, remembered } from '../platform/collections.js';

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

const blankTables = new WeakMap<readonly string[], object>();

/** Columns of zeros, cut from one allocation. Keep `names` in a constant. */
export function tableOf<Name extends string>(names: readonly Name[], rows: number): Table<Name> {
  // V8 makes a hash table of an object that gains many keys one by one, but not of a copy of one.
  const blank = remembered(blankTables, names, () => Object.fromEntries(names.map((name) => [name, undefined])));
  const table = { ...blank } as Table<Name>;
  const all = new ArrayBuffer(names.length * rows * Float32Array.BYTES_PER_ELEMENT);
  for (let at = 0; at < names.length; at++)
    table[names[at]!] = new Float32Array(all, at * rows * Float32Array.BYTES_PER_ELEMENT, rows);
  return table;
}

export function copyRows(from: Float32Array, rows: readonly number[], to: Float32Array): void {
  for (let at = 0; at < rows.length; at++) to[at] = from[rows[at]!]!;
}

export function highest(column: Float32Array): number {
  let most = 0;
  for (let row = 0; row < column.length; row++) if (column[row]! > most) most = column[row]!;
  return most;
}

const partsOf = (input: string): string[] => input.split(/(?=\/)/);

function columnOf(table: Table, feature: string): Float32Array {
  const column = table[feature];
  if (!column) throw new Error(`The ranker's weights name a feature that it lacks: ${feature}.`);
  return column;
}

export function inputOf(table: Table, name: string): Float32Array {
  const [feature = '', reading] = partsOf(name);
  const column = columnOf(table, feature);
  if (reading === ROOT) return column.map(Math.sqrt);
  const most = reading === OF_BEST ? highest(column) : 0;
  return most > 0 ? column.map((value) => value / most) : column;
}

/** The weights of all the inputs that are read from one feature. */
interface Readings {
  feature: string;
  plain: Float64Array;
  root: Float64Array;
  ofBest: Float64Array;
  isPlain: boolean;
}

const allReadings = new WeakMap<Network, Readings[]>();

function readingsOf({ inputs, biases }: Network): Readings[] {
  return [...groupBy(Object.keys(inputs), (name) => partsOf(name)[0]!)].map(([feature, names]) => {
    const weights = (reading: string): Float64Array =>
      new Float64Array(inputs[feature + reading] ?? biases.map(() => 0));
    const isPlain = names.every((name) => name === feature);
    return { feature, plain: weights(''), root: weights(ROOT), ofBest: weights(OF_BEST), isPlain };
  });
}

function addPlain(sums: Float64Array, column: Float32Array, weights: Float64Array): void {
  const width = weights.length;
  for (let row = 0; row < column.length; row++) {
    const value = column[row]!;
    if (value !== 0) for (let node = 0; node < width; node++) sums[row * width + node]! += value * weights[node]!;
  }
}

function addReadings(sums: Float64Array, column: Float32Array, { plain, root, ofBest }: Readings): void {
  const most = highest(column);
  const width = plain.length;
  for (let row = 0; most > 0 && row < column.length; row++) {
    const value = column[row]!;
    if (value === 0) continue;
    const rooted = Math.fround(Math.sqrt(value));
    const share = Math.fround(value / most);
    for (let node = 0; node < width; node++)
      sums[row * width + node]! += value * plain[node]! + rooted * root[node]! + share * ofBest[node]!;
  }
}

/** A score for each row, in log-odds. */
export function scoreRows(network: Network, table: Table, rows: number): Float64Array {
  const { biases, outputs } = network;
  const width = biases.length;
  const sums = new Float64Array(rows * width);
  for (const readings of remembered(allReadings, network, () => readingsOf(network))) {
    const column = columnOf(table, readings.feature);
    if (readings.isPlain) addPlain(sums, column, readings.plain);
    else addReadings(sums, column, readings);
  }
  const scores = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let score = sums[row * width]! + biases[0]!;
    for (let node = 1; node < width; node++)
      score += outputs[node - 1]! * Math.max(0, sums[row * width + node]! + biases[node]!);
    scores[row] = score;
  }
  return scores;
}

/** The chance of each row, given that one of them is the answer. */
export function softmax(scores: Float64Array): Float64Array {
  const odds = new Float64Array(scores.length);
  let [most, total] = [-Infinity, 0];
  for (let row = 0; row < scores.length; row++) most = Math.max(most, scores[row]!);
  for (let row = 0; row < scores.length; row++) total += odds[row] = Math.exp(scores[row]! - most);
  for (let row = 0; row < scores.length; row++) odds[row]! /= total;
  return odds;
}

export const sigmoid = (score: number): number => 1 / (1 + Math.exp(-score));
