import { isAbsolute, posix } from 'node:path';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { locate } from '../../../sources/locate.js';
import { isRemoteTarget } from '../../../sources/remote/spec.js';
import { roots } from '../../../sources/roots.js';
import { listingOf } from '../../../workspace/listing/listings.js';
import type { Location } from '../../../workspace/location.js';

export const GLOB_SIGN = /[*?{]/;

/** A folder or file to search, and the glob that a path within it must match. */
export interface Place {
  location: Location;
  glob?: string;
}

/** The named sources; without any, the caller's project, or else every root. */
function locateSources(names: string[], context: CallContext): Promise<Location[]> {
  const { caller, services } = context;
  const project = caller.folder && services.get(roots).projectAround(caller.folder);
  const everyRoot = services
    .get(roots)
    .visibleTo(caller)
    .map(({ path }) => path);
  const targets = names.length > 0 ? names : project ? [project] : everyRoot;
  return Promise.all((targets.length > 0 ? targets : [undefined]).map((target) => locate(target, context)));
}

async function locateIfThere(
  path: string,
  source: Location | undefined,
  context: CallContext,
): Promise<Location | undefined> {
  try {
    return await locate(path, context, source);
  } catch (error) {
    if (error instanceof ToolError && error.kind === 'not_found') return undefined;
    throw error;
  }
}

/** A glob starts at the source, unless it names a folder of its own to start at. */
async function placeOfGlob(glob: string, source: Location, context: CallContext): Promise<Place | undefined> {
  if (!isAbsolute(glob) && !glob.startsWith('~/') && !isRemoteTarget(glob)) return { location: source, glob };
  const slash = glob.lastIndexOf('/', glob.search(GLOB_SIGN));
  const location = slash > 0 ? await locateIfThere(glob.slice(0, slash), source, context) : undefined;
  return location && { location, glob: glob.slice(slash) };
}

/** A path that names nothing is the start of a name, or a glob. */
async function placeOf(path: string, source: Location, context: CallContext): Promise<Place | undefined> {
  const location = await locateIfThere(path, source, context);
  if (location) return { location };
  const [, sourceName, inner] = /^(.+?)::(.*)$/.exec(path) ?? [];
  if (sourceName) {
    const named = await locateIfThere(sourceName, undefined, context);
    return named && placeOf(inner ?? '', named, context);
  }
  if (GLOB_SIGN.test(path)) return placeOfGlob(path, source, context);
  const folder = await locateIfThere(posix.dirname(path), source, context);
  const stem = posix.basename(path);
  const listing = folder?.isFolder ? await listingOf(folder, context) : undefined;
  const startsName = listing?.children(folder!.relativePath).some(({ name }) => name.startsWith(stem));
  return startsName ? { location: folder!, glob: `/${stem.replace(/[[\]]/g, '\\$&')}*` } : undefined;
}

/** The path in each source that has it, else the root of that name. */
async function placesAt(path: string, sources: Location[], context: CallContext): Promise<Place[]> {
  const places = (await Promise.all(sources.map((source) => placeOf(path, source, context)))).flatMap(
    (place) => place ?? [],
  );
  const visible = context.services.get(roots).visibleTo(context.caller);
  const namesRoot = places.length === 0 && visible.some(({ name }) => name === path);
  return namesRoot ? [{ location: await locate(path, context) }] : places;
}

export async function placesOf(sourceNames: string[], paths: string[], context: CallContext): Promise<Place[]> {
  const sources = await locateSources(sourceNames, context);
  if (paths.length === 0) return sources.map((location) => ({ location }));
  const found = await Promise.all(paths.map((path) => placesAt(path, sources, context)));
  const missing = paths.filter((_, position) => found[position]!.length === 0);
  const problem = `paths: nothing starts with ${missing.join(' or ')}. Give paths from the project root.`;
  if (missing.length === paths.length) throw new ToolError('not_found', problem);
  if (missing.length > 0) context.warn(problem);
  return found.flat();
}
