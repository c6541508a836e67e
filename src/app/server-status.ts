import { realpathSync } from 'node:fs';
import type { ServerStatus } from '../cli/application.js';
import type { ServerState } from '../http/server-state.js';
import { messageOf } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import type { Services } from '../platform/services.js';
import { roots } from '../sources/roots.js';
import { realFolder } from '../sources/stored-sources.js';
import { wantedPort } from './server-address.js';

/** With no folder named it serves the current one, unless that is the home folder or above. */
export function serveFolders(services: Services, folders: string[], currentFolder?: string): void {
  const known = services.get(roots);
  const isImplied = folders.length === 0 && currentFolder && !known.isTooWide(realpathSync.native(currentFolder));
  for (const folder of (isImplied ? [currentFolder] : folders).map(realFolder)) known.serve(folder);
}

export function statusOf({ services, host, port, isPublic }: ServerState): ServerStatus {
  const shownHost = host === '127.0.0.1' ? 'localhost' : host.includes(':') ? `[${host}]` : host;
  const wanted = wantedPort(services.environment);
  return {
    url: `http://${shownHost}:${port}`,
    port,
    takenPort: wanted === 0 || wanted === port ? undefined : wanted,
    pid: process.pid,
    version: packageVersion,
    isPublic,
    ...namedRoots(services),
  };
}

/** A broken config must not keep the server from being seen or stopped. */
function namedRoots(services: Services): Pick<ServerStatus, 'roots' | 'problem'> {
  try {
    return { roots: services.get(roots).visibleTo({ isOwner: false }) };
  } catch (error) {
    return { roots: [], problem: messageOf(error) };
  }
}
