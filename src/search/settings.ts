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
