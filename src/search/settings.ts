// Search settings come from the user's own files only: a repository never chooses where its text is sent.
import { join } from 'node:path';
import { z } from 'zod';
import { defineService, type Services } from '../platform/services.js';
import { UserConfig, userConfig } from '../platform/user-config.js';

/** smart-explore's user-level file, which is read for what our own config leaves out. */
const smartExploreConfig = defineService({
  create: ({ environment }) =>
    new UserConfig(join(environment.homeFolder, '.config', 'opencode', 'smart-explore-config.json')),
});

function setting<Schema extends z.ZodOptional>(services: Services, name: string, schema: Schema): z.output<Schema> {
  return services.get(userConfig).section(name, schema) ?? services.get(smartExploreConfig).section(name, schema);
}

const previewSchema = z.enum(['lines', 'signature']).optional();

export function previewMode(services: Services): 'lines' | 'signature' {
  return setting(services, 'search_preview_mode', previewSchema) ?? 'lines';
}

const embeddingSchema = z.object({
  /** With `baseUrl`, the endpoint's name for it. Otherwise an absolute folder, or `owner/name` on Hugging Face. */
  model: z.string().min(1),
  revision: z.string().default('main'),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
  /** The variable that holds the endpoint's key. */
  apiKeyVariable: z.string().optional(),
  dim: z.int().min(1).optional(),
  queryPrompt: z.string().default(''),
  maxBatchSize: z.int().min(1).default(64),
  maxConcurrency: z.int().min(1).default(4),
});
const embeddingSection = z
  .union([z.literal(false), embeddingSchema], 'give false, or an object with "model"')
  .optional();

export type EmbeddingSettings = z.output<typeof embeddingSchema>;

/** Undefined when embeddings are off. `CODE_RESEARCH_EMBEDDINGS` is `off` or a local model, and wins over the files. */
export function embeddingSettings(services: Services): EmbeddingSettings | undefined {
  const chosen = services.environment.variables.CODE_RESEARCH_EMBEDDINGS ?? '';
  if (/^(off|false|0)$/i.test(chosen)) return undefined;
  if (!/^(on|true|1|)$/i.test(chosen)) return embeddingSchema.parse({ model: chosen });
  return setting(services, 'embedding', embeddingSection) || undefined;
}
