import { isAbsolute } from 'node:path';
import type { Environment } from './environment.js';

const isPathName = (name: string): boolean => name.toUpperCase() === 'PATH';

export function withoutPath(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !isPathName(name)));
}

/** Every match of each command on PATH, first to last. A relative entry of PATH could be any folder, so none counts. */
export async function findExecutables(commands: string[], { variables }: Environment): Promise<string[]> {
  const { default: which } = await import('which');
  const path = Object.entries(variables).find(([name]) => isPathName(name))?.[1] ?? '';
  return commands
    .flatMap((command) => which.sync(command, { path, all: true, nothrow: true }) ?? [])
    .filter(isAbsolute);
}
