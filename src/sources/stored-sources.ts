import { realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import type { UserConfig } from '../platform/user-config.js';

const sourcesSchema = z.array(z.looseObject({ name: z.string().min(1), path: z.string().min(1) })).default([]);
const trustedSchema = z.array(z.string()).default([]);

export type StoredSource = z.output<typeof sourcesSchema>[number];

export function storedSources(config: UserConfig): StoredSource[] {
  return config.section('sources', sourcesSchema);
}

/** Trust is kept apart from sources, so that trusting a project does not open it to plain HTTP calls. */
export function trustedFolders(config: UserConfig): string[] {
  return config.section('trusted', trustedSchema);
}

export function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new ToolError('not_found', `${path} is not a folder. Name one that exists.`);
}

/** The folder's own name, numbered if that is taken. */
export function unusedName(path: string, taken: { name: string }[]): string {
  const stem = basename(path).replaceAll(':', '-') || 'root';
  let name = stem;
  for (let number = 2; taken.some((source) => source.name === name); number++) name = `${stem}-${number}`;
  return name;
}

export function addSource(config: UserConfig, folder: string, name?: string): StoredSource {
  const path = realFolder(folder);
  const sources = storedSources(config);
  const others = sources.filter((source) => source.path !== path);
  const known = sources.find((source) => source.path === path);
  if (name === '' || name?.includes(':')) throw new ToolError('invalid', 'A name cannot be empty or hold a colon.');
  const namesake = others.find((source) => source.name === name);
  if (namesake) throw new ToolError('invalid', `"${name}" is the name of ${namesake.path}. Choose another.`);
  const source = { ...known, name: name ?? known?.name ?? unusedName(path, others), path };
  config.save('sources', [...others, source]);
  return source;
}

export function removeSource(config: UserConfig, source: StoredSource): void {
  config.save(
    'sources',
    storedSources(config).filter(({ path }) => path !== source.path),
  );
  setTrust(config, source.path, false);
}

export function setTrust(config: UserConfig, path: string, trusted: boolean): void {
  const others = trustedFolders(config).filter((folder) => folder !== path);
  config.save('trusted', trusted ? [...others, path] : others);
}
