import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { resolveLinks } from './links.js';

/** What the process was given from outside. Engines read this, never `process.env`. */
export interface Environment {
  variables: NodeJS.ProcessEnv;
  homeFolder: string;
  /** These three have their links resolved, as roots do, so that a root which holds one is known to. */
  configFolder: string;
  cacheFolder: string;
  logFolder: string;
}

export function readEnvironment(variables: NodeJS.ProcessEnv = process.env): Environment {
  const moved = variables.CODE_RESEARCH_HOME;
  const { config, cache, log } = moved
    ? { config: moved, cache: join(moved, 'cache'), log: join(moved, 'logs') }
    : envPaths('code-research', { suffix: '' });
  return {
    variables,
    homeFolder: (process.platform === 'win32' ? variables.USERPROFILE : variables.HOME) || homedir(),
    configFolder: resolveLinks(resolve(config)),
    cacheFolder: resolveLinks(resolve(cache)),
    logFolder: resolveLinks(resolve(log)),
  };
}

export const ownerTokenFile = ({ configFolder }: Environment): string => join(configFolder, 'owner-token');
