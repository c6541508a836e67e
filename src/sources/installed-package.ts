import { realpathSync } from 'node:fs';
import { installedVersion } from '../packages/installed.js';
import type { Ecosystem } from '../packages/release.js';
import type { CallContext } from '../platform/call-context.js';
import type { Location } from '../files/location.js';
import { roots } from './roots.js';

export interface Installed {
  version: string;
  /** The folder of the project that has it. */
  project: string;
}

/** A package's version in `location`, else in the caller's project, else in the first root that has it. */
export function findInstalled(
  ecosystem: Ecosystem,
  name: string,
  { services, caller }: CallContext,
  location?: Location,
): Installed | undefined {
  const own = services.get(roots).projectOf(caller);
  let places = services
    .get(roots)
    .visibleTo(caller)
    .map(({ path }) => ({ folder: path, project: path }));
  if (location) places = [{ folder: location.absolutePath, project: location.root.path }];
  else if (own) places = [{ folder: realpathSync.native(caller.folder!), project: own }];
  for (const { folder, project } of places) {
    const version = installedVersion(ecosystem, name, folder, project);
    if (version) return { version, project };
  }
  return undefined;
}
