import { availableParallelism } from 'node:os';
import { z } from 'zod';
import type { Services } from '../platform/services.js';
import { userConfig } from '../platform/user-config.js';

// Each worker holds its own grammars, and all share one SQLite writer, so more cost memory and gain little.
export const DEFAULT_WORKERS = Math.min(availableParallelism(), 6);

const settingsSchema = z
  .object({
    /** Under the 60 s that MCP clients commonly allow a call. */
    waitSeconds: z.number().min(0).default(45),
    workers: z.int().min(1).default(DEFAULT_WORKERS),
    fileSeconds: z.number().positive().default(20),
    warmUp: z.boolean().default(true),
  })
  .prefault({});

export type IndexSettings = z.output<typeof settingsSchema>;

export function indexSettings(services: Services): IndexSettings {
  return services.get(userConfig).section('index', settingsSchema);
}
