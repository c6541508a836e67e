import { createRequire } from 'node:module';
import type { Tokenizer } from '@huggingface/tokenizers';
import type { Encoder } from './embed.worker.js';

/** A transformer's time grows with its input, and a unit's name and comment come first. */
const MAX_TOKENS = 48;

/** The little of onnxruntime-node that is used. It is no dependency, so its own types are not at hand. */
interface Runtime {
  Tensor: new (type: 'int64', data: BigInt64Array, shape: number[]) => object;
  InferenceSession: { create(path: string, options: object): Promise<Session> };
}

interface Session {
  inputNames: string[];
  outputNames: string[];
  run(inputs: Record<string, object>): Promise<Record<string, { data: Float32Array; dims: number[] }>>;
}

/** A sentence transformer with mean pooling. Each text runs alone, since quantised output depends on the batch. */
export async function onnxEncoder(runtimePath: string, weights: string, tokenizer: Tokenizer): Promise<Encoder> {
  const { Tensor, InferenceSession } = createRequire(import.meta.url)(runtimePath) as Runtime;
  const session = await InferenceSession.create(weights, { intraOpNumThreads: 1, logSeverityLevel: 3 });
  return async (text) => {
    const all = tokenizer.encode(text).ids;
    const ids = all.length > MAX_TOKENS ? [...all.slice(0, MAX_TOKENS - 1), all.at(-1)!] : all;
    const valuesOf = (input: string): number[] =>
      input === 'input_ids' ? ids : ids.map(() => Number(input === 'attention_mask'));
    const inputs = session.inputNames.map((input) => [
      input,
      new Tensor('int64', BigInt64Array.from(valuesOf(input), BigInt), [1, ids.length]),
    ]);
    const { data, dims } = (await session.run(Object.fromEntries(inputs)))[session.outputNames[0]!]!;
    const sum = new Float32Array(dims.at(-1)!);
    for (let at = 0; at < data.length; at++) sum[at % sum.length]! += data[at]!;
    return sum;
  };
}
