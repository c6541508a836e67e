import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { ModelEndpoint } from '../../platform/model-endpoint.js';
import type { Services } from '../../platform/services.js';
import type { EmbeddingSettings } from '../settings.js';
import type { EmbeddingModel } from './model.js';

const REQUEST_TIMEOUT_MS = 120_000;

// Gemini leaves out an index of 0.
const replySchema = z.object({
  data: z.array(z.object({ index: z.int().default(0), embedding: z.array(z.number()).min(1) })),
});

/** An OpenAI-compatible `/embeddings` endpoint. */
export function endpointModel(baseUrl: string, settings: EmbeddingSettings, services: Services): EmbeddingModel {
  const { model, dim, apiKeyVariable } = settings;
  const endpoint = new ModelEndpoint('embedding', { baseUrl, apiKeyVariable, timeoutMs: REQUEST_TIMEOUT_MS }, services);
  const { name } = endpoint;

  return {
    id: `${endpoint.urlOf('embeddings')} ${model}`,
    batchSize: settings.maxBatchSize,
    concurrency: settings.maxConcurrency,
    async embed(texts, signal) {
      const reply = await endpoint.post('embeddings', { model, input: texts }, signal);
      const data = replySchema.safeParse(reply).data?.data.toSorted((a, b) => a.index - b.index);
      if (data?.length !== texts.length)
        throw new ToolError('upstream', `${name} did not send a vector for each text.`);
      const { length } = data[0]!.embedding;
      if (dim && length !== dim)
        throw new ToolError('invalid', `${name} sends ${length} dimensions, but "dim" is ${dim}.`);
      return data.map(({ embedding }) => Float32Array.from(embedding));
    },
  };
}
