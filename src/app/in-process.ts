import { accessSync, constants, lstatSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../platform/environment.js';
import { Services } from '../platform/services.js';
import type { ToolRunner } from '../tools/tool-runner.js';
import { localRunner } from './local-runner.js';

export interface Backend {
  run: ToolRunner;
  close(): Promise<void> | void;
}

/** The tools in the caller's own process, for where no server can be had. */
export function inProcessBackend(environment: Environment): Backend {
  const cacheFolder = (!isWritable(environment.cacheFolder) && temporaryCache()) || environment.cacheFolder;
  const services = new Services({ ...environment, cacheFolder });
  return { run: localRunner(services, true), close: () => services.close() };
}

function isWritable(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A sandbox often lets a command write only to the project and the temporary folder. This outlasts the command. */
function temporaryCache(): string | undefined {
  const userId = process.getuid?.() ?? 0;
  const folder = join(tmpdir(), `code-research-cache-${userId}`);
  // Another user may have made it first, to read or plant an index.
  const isOurs = isWritable(folder) && lstatSync(folder).isDirectory() && lstatSync(folder).uid === userId;
  return isOurs ? folder : undefined;
}
