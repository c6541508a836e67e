// Only the user's own config.json counts: neither a repository nor an ambient variable chooses where code is sent.
import { z } from 'zod';
import type { Services } from '../../platform/services.js';
import { userConfig } from '../../platform/user-config.js';

export const MAX_SECONDS = 900;

const chatSchema = z.object({
  baseUrl: z.url({ protocol: /^https?$/ }),
  model: z.string().min(1),
  /** The variable that holds the endpoint's key. */
  apiKeyVariable: z.string().optional(),
  /** Requests that may end in tool calls. One more may follow, for the answer. */
  maxSteps: z.int().min(0).max(50).default(8),
  maxSeconds: z.number().positive().max(MAX_SECONDS).default(240),
  /** Sent and received, over all the requests for one question. */
  maxTotalTokens: z.int().min(1000).default(150_000),
  contextTokens: z.int().min(1000).default(16_000),
  maxReplyTokens: z.int().min(16).default(4000),
  /** Further fields for each request, such as `temperature`. */
  parameters: z.record(z.string(), z.unknown()).default({}),
});

export type ChatSettings = z.output<typeof chatSchema>;

export function chatSettings(services: Services): ChatSettings | undefined {
  return services.get(userConfig).section('chat', chatSchema.optional());
}
