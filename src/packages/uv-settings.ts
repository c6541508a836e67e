import { join } from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import type { Environment } from '../platform/environment.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { readSmallFile } from '../files/listing/small-files.js';

const settingsSchema = z.object({
  'index-url': z.string().optional(),
  'extra-index-url': z.array(z.string()).default([]),
  index: z
    .array(z.object({ url: z.string(), default: z.boolean().optional(), explicit: z.boolean().optional() }))
    .default([]),
});

function readSettings(file: string): z.output<typeof settingsSchema> {
  try {
    return settingsSchema.parse(parse(readSmallFile(file) ?? ''));
  } catch (error) {
    // To go on without it could send a private name to the public index.
    throw new ToolError('invalid', `${file} cannot be read (${messageOf(error).split('\n')[0]}). Mend it.`);
  }
}

/** The indexes in the user's and the system's uv settings; a project's are never read. */
export function uvIndexes({ variables, homeFolder }: Environment): { main?: string; extras: string[] } {
  const { XDG_CONFIG_HOME, APPDATA = homeFolder, ProgramData = homeFolder, UV_CONFIG_FILE } = variables;
  const folders =
    process.platform === 'win32' ? [APPDATA, ProgramData] : [XDG_CONFIG_HOME || join(homeFolder, '.config'), '/etc'];
  const files = (UV_CONFIG_FILE ? [UV_CONFIG_FILE] : folders.map((folder) => join(folder, 'uv', 'uv.toml'))).map(
    readSettings,
  );
  const listed = (...names: string[]): string[] =>
    names.flatMap((name) => variables[name]?.match(/\S+/g) ?? []).map((index) => index.replace(/^[\w.-]+=/, ''));
  const [main] = [
    ...listed('UV_DEFAULT_INDEX', 'UV_INDEX_URL'),
    ...files.flatMap((file) => file.index.find((index) => index.default)?.url ?? file['index-url'] ?? []),
  ];
  const inFiles = files.flatMap((file) => [
    ...file.index.flatMap((index) => (index.default || index.explicit ? [] : index.url)),
    ...file['extra-index-url'],
  ]);
  // An index may also be a folder of wheels.
  return {
    main,
    extras: [...listed('UV_INDEX', 'UV_EXTRA_INDEX_URL'), ...inFiles].filter((url) => /^https?:/.test(url)),
  };
}
