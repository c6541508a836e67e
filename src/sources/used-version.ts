import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { type ProjectVersion, projectVersion } from '../packages/project-version.js';
import type { Ecosystem } from '../packages/release.js';
import type { CallContext } from '../platform/call-context.js';
import type { Location } from '../files/location.js';
import { roots } from './roots.js';

export interface UsedVersion extends ProjectVersion {
  /** The folder of the project that has it. */
  project: string;
}

/** A package's version in `location`, else in the caller's project, else in the first root that has it. */
export function findUsedVersion(
  ecosystem: Ecosystem,
  name: string,
  { services, caller }: CallContext,
  location?: Location,
): UsedVersion | undefined {
  const own = services.get(roots).projectOf(caller);
  let places = services
    .get(roots)
    .visibleTo(caller)
    .map(({ path }) => ({ folder: path, project: path }));
  if (location)
    places = [
      {
        folder: location.isFolder ? location.absolutePath : dirname(location.absolutePath),
        project: location.root.path,
      },
    ];
  else if (own) places = [{ folder: realpathSync.native(caller.folder!), project: own }];
  for (const { folder, project } of places) {
    const found = projectVersion(ecosystem, name, folder, project);
    if (found) return { ...found, project };
  }
  return undefined;
}
