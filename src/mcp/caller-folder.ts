import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { pathWithin } from '../files/location.js';

/** A server that declares this capability is told Codex's working folder with each call. */
export const CODEX_STATE_KEY = 'codex/sandbox-state-meta';
const ROOTS_TIMEOUT_MS = 2000;

export type FolderFinder = (server: Server, meta?: Record<string, unknown>) => Promise<string>;

/**
 * The project that the agent works in. Editors start a user-level server in the home folder, and Codex starts a
 * plugin's in the plugin, so what the client says outranks the folder that this process was started in.
 */
export function folderFinder(startFolder: string): FolderFinder {
  let fromRoots: Promise<string> | undefined;
  return async (server, meta) => {
    const [fromCodex] = localFolder((meta?.[CODEX_STATE_KEY] as { sandboxCwd?: string } | undefined)?.sandboxCwd);
    if (fromCodex || !server.getClientCapabilities()?.roots) return fromCodex ?? startFolder;
    if (!fromRoots) {
      server.setNotificationHandler(RootsListChangedNotificationSchema, () => void (fromRoots = undefined));
      fromRoots = folderAmongRoots(server, startFolder).catch(() => startFolder);
    }
    return fromRoots;
  };
}

async function folderAmongRoots(server: Server, startFolder: string): Promise<string> {
  const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
  const folders = roots.flatMap(({ uri }) => localFolder(uri));
  const isInRoot = folders.some((folder) => pathWithin(folder, startFolder) !== undefined);
  return isInRoot ? startFolder : (folders[0] ?? startFolder);
}

/** Empty unless the path or URI names something on this machine. */
function localFolder(place = ''): string[] {
  try {
    return place ? [realpathSync.native(place.startsWith('file:') ? fileURLToPath(place) : place)] : [];
  } catch {
    return [];
  }
}
