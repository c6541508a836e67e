import { realpathSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import {
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  type InputRequiredResult,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { pathWithin } from '../files/location.js';
import type { ToolCall } from '../tools/tool-runner.js';

/** A server that declares this capability is told Codex's working folder with each call. */
export const CODEX_STATE_KEY = 'codex/sandbox-state-meta';
const ROOTS_TIMEOUT_MS = 2000;

// The SDK's own schema wants file:// URIs, and Cursor sends bare paths.
const rootsSchema = z.object({ roots: z.array(z.object({ uri: z.string().catch('') })) });
const codexSchema = z.object({ sandboxCwd: z.string() });
const capabilitiesSchema = z.object({ roots: z.object({}) });

export type CallerFolders = Pick<ToolCall, 'folder' | 'otherFolders'>;
export type FolderFinder = (server: Server, context: ServerContext) => Promise<CallerFolders | InputRequiredResult>;

/**
 * The projects that the agent works in. Editors start a user-level server in the home folder, and Codex starts a
 * plugin's in the plugin, so what the client says outranks the folder that this process was started in.
 */
export function folderFinder(startFolder: string): FolderFinder {
  let answer: Promise<unknown> | undefined;
  const forget = (): void => void (answer = undefined);

  /** Before the revision of 2026, a server asks the client, and is told of changes. A failure is not kept. */
  function askForRoots(server: Server): Promise<unknown> {
    server.setNotificationHandler('notifications/roots/list_changed', forget);
    return (answer ??= server.request({ method: 'roots/list' }, rootsSchema, { timeout: ROOTS_TIMEOUT_MS }).catch(
      // A client that is still starting may be slow, and the call has no project without its answer.
      () => server.request({ method: 'roots/list' }, rootsSchema, { timeout: 2 * ROOTS_TIMEOUT_MS }).catch(forget),
    ));
  }

  return async (server, { mcpReq: { _meta, envelope, inputResponses } }) => {
    const [fromCodex] = localFolder(codexSchema.safeParse(_meta?.[CODEX_STATE_KEY]).data?.sandboxCwd);
    if (fromCodex) return { folder: fromCodex };
    const declared = (envelope as Record<string, unknown> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    if (!capabilitiesSchema.safeParse(declared ?? server.getClientCapabilities()).success)
      return { folder: startFolder };
    if (declared && !inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    return foldersAmong(declared ? inputResponses?.roots : await askForRoots(server), startFolder);
  };
}

function foldersAmong(answer: unknown, startFolder: string): CallerFolders {
  const roots = rootsSchema.safeParse(answer).data?.roots.flatMap(({ uri }) => localFolder(uri)) ?? [];
  const around = roots.find((root) => pathWithin(root, startFolder) !== undefined);
  const own = around ?? roots[0];
  return { folder: around ? startFolder : (own ?? startFolder), otherFolders: roots.filter((root) => root !== own) };
}

/** Empty unless the path or URI names something on this machine. */
function localFolder(place = ''): string[] {
  try {
    // Editors also send a URI's path alone, as in /c:/work.
    const path = /^file:/i.test(place) ? fileURLToPath(place) : place.replace(/^\/(?=[a-z]:[/\\])/i, '');
    return place ? [realpathSync.native(path)] : [];
  } catch {
    return [];
  }
}
