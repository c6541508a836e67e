import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import type { Environment } from './environment.js';

const isPathName = (name: string): boolean => name.toUpperCase() === 'PATH';

export function withoutPath(variables: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !isPathName(name)));
}

/** Every match of each command on PATH, first to last. A relative entry of PATH could be any folder, so none counts. */
export async function findExecutables(commands: string[], { variables }: Environment): Promise<string[]> {
  const { default: which } = await import('which');
  const path = Object.entries(variables).find(([name]) => isPathName(name))?.[1] ?? '';
  // On Windows, `which` looks in the working folder first, and that may be a repository.
  const folders = new Set(
    path
      .split(delimiter)
      .map((entry) => entry.replace(/^"(.*)"$/, '$1'))
      .filter(isAbsolute)
      .map((entry) => resolve(entry)),
  );
  return commands.flatMap((command) =>
    (which.sync(command, { path, all: true, nothrow: true }) ?? []).filter(
      (found) => isAbsolute(found) && (isAbsolute(command) || folders.has(dirname(resolve(found)))),
    ),
  );
}
