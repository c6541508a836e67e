import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import type { UserConfig } from '../../platform/user-config.js';

const SECTION = 'remoteSources';

const limitsSchema = z
  .object({
    maxDownloadMegabytes: z.number().positive().default(300),
    maxUnpackedMegabytes: z.number().positive().default(2000),
    maxFiles: z.int().positive().default(150_000),
    /** How long one call waits for a download. It is below the time-out of tools and of MCP clients. */
    waitSeconds: z.number().min(0).default(25),
  })
  .prefault({});

export type Limits = z.output<typeof limitsSchema>;

export function limitsOf(config: UserConfig): Limits {
  return config.section(SECTION, limitsSchema);
}

export function overLimit(source: string, limits: Limits, limit: keyof Limits): ToolError {
  return new ToolError(
    'too_large',
    `${source} is too large: it passes ${SECTION}.${limit} (${limits[limit]}), which the owner can raise in config.json.` +
      (source.startsWith('github:') ? ' githubViewRepoStructure and githubGetFileContent need no download.' : ''),
  );
}
