// From a call's sources and paths to the folders and files that it is about.
import { existsSync, readdirSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { GLOB_SIGN } from '../search/scope.js';
import { locate } from '../sources/locate.js';
import { isRemoteTarget } from '../sources/remote/spec.js';
import { roots } from '../sources/roots.js';
import { listingOf } from '../files/listing/listings.js';
import type { Location } from '../files/location.js';
import type { Place } from '../files/text-search/search-many.js';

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

/** Spares most of a thousand sources the whole of `placeOf`. */
function mayHold({ absolutePath, relativePath }: Location, path: string): boolean {
  if (relativePath || GLOB_SIGN.test(path) || existsSync(join(absolutePath, path))) return true;
  try {
    return readdirSync(join(absolutePath, posix.dirname(path))).some((name) => name.startsWith(posix.basename(path)));
  } catch {
    return false;
  }
}

/** The path in each source that has it, else the root of that name. */
async function placesAt(path: string, sources: Location[], context: CallContext): Promise<Place[]> {
  const namesItsSource = isAbsolute(path) || /^~|^file:|::/.test(path) || isRemoteTarget(path);
  const likely =
    namesItsSource || sources.length === 1 ? sources.slice(0, 1) : sources.filter((source) => mayHold(source, path));
  const places = (await Promise.all(likely.map((source) => placeOf(path, source, context)))).flatMap(
    (place) => place ?? [],
  );
  const visible = context.services.get(roots).visibleTo(context.caller);
  const namesRoot = places.length === 0 && visible.some(({ name }) => name === path);
  return namesRoot ? [{ location: await locate(path, context) }] : places;
}

export async function placesOf(sources: Location[], paths: string[], given: CallContext): Promise<Place[]> {
  // Hints about several repositories name each themselves.
  const context = sources.length > 1 ? { ...given, noteOtherRoot: undefined } : given;
  if (paths.length === 0) return sources.map((location) => ({ location }));
  const found = await Promise.all(paths.map((path) => placesAt(path, sources, context)));
  const missing = paths.filter((_, position) => found[position]!.length === 0);
  const problem = `paths: nothing starts with ${missing.join(' or ')}. Give paths from the project root.`;
  if (missing.length === paths.length) throw new ToolError('not_found', problem);
  if (missing.length > 0) context.warn(problem);
  return found.flat();
}
