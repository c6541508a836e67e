// A static model is a table with a vector for each token, and a text is the sum of its tokens' vectors.
import type { Tokenizer } from '@huggingface/tokenizers';
import type { Encoder } from './embed.worker.js';

interface TensorInfo {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

function floatOfHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  return (bits & 0x8000 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

const readers: Record<string, (bytes: ArrayBuffer) => ArrayLike<number>> = {
  F64: (bytes) => new Float64Array(bytes),
  F32: (bytes) => new Float32Array(bytes),
  F16: (bytes) => Float32Array.from(new Uint16Array(bytes), floatOfHalf),
  I64: (bytes) => Float64Array.from(new BigInt64Array(bytes), Number),
  I32: (bytes) => new Int32Array(bytes),
  I8: (bytes) => new Int8Array(bytes),
};

/** A safetensors file is the length of a JSON header, the header, then the tensors' bytes. */
function readTensor(file: Buffer, name: string): { values: ArrayLike<number>; shape: number[] } | undefined {
  const start = 8 + Number(file.readBigUInt64LE(0));
  const info = (JSON.parse(file.toString('utf8', 8, start)) as Record<string, TensorInfo | undefined>)[name];
  if (!info) return undefined;
  const read = readers[info.dtype];
  if (!read) throw new Error(`The model's ${name} are of type ${info.dtype}, which is not supported.`);
  const [from, to] = info.data_offsets;
  return { values: read(new Uint8Array(file.subarray(start + from, start + to)).buffer), shape: info.shape };
}

/** Reads Model2Vec's tables, with their optional token weights and shared rows, and Sentence Transformers' own. */
export function staticEncoder(file: Buffer, tokenizer: Tokenizer): Encoder {
  const table = readTensor(file, 'embeddings') ?? readTensor(file, 'embedding.weight');
  if (!table) throw new Error('The model is not a static one, and has no onnx/model_quantized.onnx.');
  const [weights, rows] = ['weights', 'mapping'].map((name) => readTensor(file, name)?.values);
  const dimension = table.shape[1]!;
  const unknown = tokenizer.token_to_id('[UNK]');
  return (text) => {
    const sum = new Float32Array(dimension);
    for (const id of tokenizer.encode(text, { add_special_tokens: false }).ids) {
      if (id === unknown) continue;
      const [start, weight] = [(rows?.[id] ?? id) * dimension, weights?.[id] ?? 1];
      for (let at = 0; at < dimension; at++) sum[at]! += weight * table.values[start + at]!;
    }
    return sum;
  };
}
