import { z } from 'zod';
import { messageOf, ToolError, UpstreamFault } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { upstreams } from '../../platform/upstreams.js';
import type { EmbeddingSettings } from '../settings.js';
import type { EmbeddingModel } from './model.js';

const REQUEST_TIMEOUT_MS = 120_000;

const replySchema = z.object({ data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })) });

/** An OpenAI-compatible `/embeddings` endpoint. It gets no key other than the one that the settings name. */
export function endpointModel(baseUrl: string, settings: EmbeddingSettings, services: Services): EmbeddingModel {
  const { model, dim, apiKeyVariable } = settings;
  const url = `${baseUrl.replace(/\/+$/, '')}/embeddings`;
  const name = `The embedding endpoint at ${new URL(url).host}`;
  const key = apiKeyVariable && services.environment.variables[apiKeyVariable];
  if (apiKeyVariable && !key) throw new ToolError('invalid', `Set ${apiKeyVariable} to the embedding endpoint's key.`);

  async function post(input: string[], signal: AbortSignal): Promise<unknown> {
    const response = await fetch(url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ model, input }),
      // The code goes where the user said, and nowhere else.
      redirect: 'error',
      signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]),
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw new UpstreamFault(`${name} did not answer (${messageOf((error as Error).cause ?? error)}).`);
    });
    if (response.ok) return response.json().catch(() => undefined);
    const message = `${name} answered ${response.status}: ${(await response.text()).slice(0, 200)}`;
    throw response.status >= 500 || response.status === 429
      ? new UpstreamFault(message)
      : new ToolError('upstream', message);
  }

  return {
    id: `${url} ${model}`,
    batchSize: settings.maxBatchSize,
    concurrency: settings.maxConcurrency,
    async embed(texts, signal) {
      const reply = await services.get(upstreams).call({ family: 'package', name }, () => post(texts, signal), signal);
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
