import { z } from 'zod';
import type { Services } from '../platform/services.js';
import { userConfig } from '../platform/user-config.js';

const A_WEEK = 7 * 24 * 3600;
const seconds = z.number().positive().max(A_WEEK);

const settingsSchema = z
  .object({
    maxServers: z.int().min(1).default(4),
    idleSeconds: seconds.default(600),
    /** How long a call waits for a server before the call graph answers. */
    waitSeconds: seconds.default(20),
    /** How long one request may take before the server counts as hung. */
    hangSeconds: seconds.default(120),
  })
  .prefault({});

export type Settings = z.output<typeof settingsSchema>;

export function readSettings(services: Services): Settings {
  return services.get(userConfig).section('lsp', settingsSchema);
}
