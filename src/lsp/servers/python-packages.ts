import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { promisify } from 'node:util';
import { namesIn, sitePackagesOf, virtualEnvironmentsIn } from '../../packages/virtual-environments.js';
import { readSmallFile } from '../../files/listing/small-files.js';
import { pathWithin } from '../../files/location.js';
import { findExecutables, withoutPath } from '../../platform/executables.js';
import type { Site } from './server-kind.js';

export const VIRTUAL_ENVIRONMENT_NAMES = ['.venv', 'venv', 'env'];

const INTERPRETER_TIMEOUT_MS = 5000;
const PRINT_PATHS = `import json, site, sys
print(json.dumps({"standard": sys.path, "installed": [site.getusersitepackages()] + site.getsitepackages()}))`;

interface SystemPaths {
  standard: string[];
  installed: string[];
}

/** Where imports are found: in the projects' virtual environments, which are only read, or else in the user's own. */
export async function packageFolders(projects: string[], site: Site): Promise<string[]> {
  const { VIRTUAL_ENV, CONDA_PREFIX } = site.environment.variables;
  const own = projects.flatMap(virtualEnvironmentsIn);
  const active = VIRTUAL_ENV ?? CONDA_PREFIX;
  const environments = own.length === 0 && active ? [active] : own;
  const { standard, installed } = await systemPaths(site);
  const sitePackages = environments.length > 0 ? environments.flatMap(sitePackagesOf) : installed;
  return [...standard, ...sitePackages, ...sitePackages.flatMap(linkedFolders)];
}

/** Editable installs name their source folders in `.pth` files. The lines that are code are left alone. */
function linkedFolders(sitePackages: string): string[] {
  return namesIn(sitePackages)
    .filter((name) => name.endsWith('.pth'))
    .flatMap((name) => readSmallFile(join(sitePackages, name))?.split(/\r?\n/) ?? [])
    .filter((line) => line.trim() && !/^(#|import\s)/.test(line))
    .map((line) => resolve(sitePackages, line.trim()));
}

/** Asks the user's own Python: one from outside the root, run far from it, and with `site` hooks off. */
async function systemPaths({ listing: { root }, environment }: Site): Promise<SystemPaths> {
  const isOutside = (path: string): boolean =>
    [path, realpathSync.native(path)].every((spelling) => pathWithin(root, spelling) === undefined);
  const [python] = (await findExecutables(['python3', 'python'], environment))
    .filter(isOutside)
    // Node.js starts no batch file without a shell, and those are what pyenv-win puts on the PATH.
    .filter((path) => !/\.(bat|cmd)$/i.test(path));
  const none = { standard: [], installed: [] };
  if (!python) return none;
  // A version manager's shim is a script, which needs the system's tools.
  const env = { ...withoutPath(environment.variables), PATH: '/usr/bin:/bin' };
  const options = { cwd: parse(python).root, env, timeout: INTERPRETER_TIMEOUT_MS, windowsHide: true };
  try {
    return JSON.parse(
      (await promisify(execFile)(python, ['-I', '-S', '-c', PRINT_PATHS], options)).stdout,
    ) as SystemPaths;
  } catch {
    return none;
  }
}
