import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { onnxEncoder } from './onnx-encoder.js';
import { staticEncoder } from './static-encoder.js';

export interface EmbedTask {
  weights: string;
  tokenizer: string;
  /** The ONNX runtime's entry file; absent for a static model. */
  runtime?: string;
  texts: string[];
}

export type Encoder = (text: string) => Float32Array | Promise<Float32Array>;

async function load({ weights, tokenizer: tokenizerFile, runtime }: EmbedTask): Promise<Encoder> {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(tokenizerFile, 'utf8')) as object, {});
  return runtime ? onnxEncoder(runtime, weights, tokenizer) : staticEncoder(readFileSync(weights), tokenizer);
}

// A thread serves one model.
let encoder: Promise<Encoder> | undefined;

export default async function embed(task: EmbedTask): Promise<Float32Array[]> {
  const encode = await (encoder ??= load(task));
  const vectors: Float32Array[] = [];
  for (const text of task.texts) vectors.push(await encode(text));
  return vectors;
}
