/** A direction, at one byte a dimension. */
export type Vector = Int8Array;

/** Only the direction matters, so the largest component takes the whole range. */
export function quantise(values: Float32Array): Vector {
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1;
  return Int8Array.from(values, (value) => Math.round((value / largest) * 127));
}

export function normalise(values: Float32Array): Float32Array {
  const length = Math.hypot(...values) || 1;
  return values.map((value) => value / length);
}

export function meanOf(vectors: Float32Array[]): Float32Array {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) normalise(vector).forEach((value, at) => (sum[at]! += value));
  return sum;
}

/** The cosine between a query of length 1 and the vector that starts at `offset`. */
export function similarity(query: Float32Array, vectors: Vector, offset = 0): number {
  let dot = 0;
  let squares = 0;
  for (let at = 0; at < query.length; at++) {
    const value = vectors[offset + at]!;
    dot += query[at]! * value;
    squares += value * value;
  }
  return squares === 0 ? 0 : dot / Math.sqrt(squares);
}
