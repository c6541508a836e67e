import { realpathSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import type { UserConfig } from '../platform/user-config.js';

const sourcesSchema = z.array(z.looseObject({ name: z.string().min(1), path: z.string().min(1) })).default([]);
const workspacesSchema = z
  .array(z.looseObject({ name: z.string().min(1), sources: z.array(z.string()).default([]) }))
  .default([]);
const trustedSchema = z.array(z.string()).default([]);

export type StoredSource = z.output<typeof sourcesSchema>[number];
/** It holds its sources by name. */
export type StoredWorkspace = z.output<typeof workspacesSchema>[number];

/** What sets a workspace's name apart from a repository's, which cannot hold a colon. */
export const WORKSPACE_PREFIX = 'workspace:';

export function storedSources(config: UserConfig): StoredSource[] {
  return config.section('sources', sourcesSchema);
}

export function storedWorkspaces(config: UserConfig): StoredWorkspace[] {
  return config.section('workspaces', workspacesSchema);
}

/** `backend` for `workspace:backend`, and for `backend`. */
export function bareWorkspaceName(text: string): string {
  return text.startsWith(WORKSPACE_PREFIX) ? text.slice(WORKSPACE_PREFIX.length) : text;
}

/** Trust is kept apart from sources, so that trusting a project does not open it to plain HTTP calls. */
export function trustedFolders(config: UserConfig): string[] {
  return config.section('trusted', trustedSchema);
}

export function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new ToolError('not_found', `${path} is not a folder. Name one that exists.`);
}

/** The folder's own name or the wanted one, numbered if that is taken. */
export function unusedName(path: string, taken: { name: string }[], wanted: string = basename(path)): string {
  const stem = wanted.replaceAll(':', '-') || 'root';
  let name = stem;
  for (let number = 2; taken.some((source) => source.name === name); number++) name = `${stem}-${number}`;
  return name;
}
