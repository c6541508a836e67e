import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { clusterSource, parseClusterTarget, WHERE_PATTERNS_WORK } from '../cluster/names.js';
import type { CallContext } from '../platform/call-context.js';
import { type ErrorKind, messageOf, ToolError } from '../platform/errors.js';
import { userConfig } from '../platform/user-config.js';
import { resolveLinks } from '../platform/links.js';
import { isCredentialFolder, isCredentialPath } from '../files/credential-files.js';
import { parseIdentifier, splitIdentifier } from '../files/identifiers.js';
import { listingOf } from '../files/listing/listings.js';
import { type Location, pathWithin, type Root } from '../files/location.js';
import { openRemoteRoot, recentRemoteRoot, remoteRootAround } from './remote/remote-roots.js';
import type { RemoteRoot } from './remote/remote-sources.js';
import { formatSpec, isRemoteTarget, parseRemoteTarget } from './remote/spec.js';
import { resolvedFolder, rootHolding, roots } from './roots.js';
import { storedWorkspaces, WORKSPACE_PREFIX } from './stored-sources.js';
import { goneMessage, onlySourceOf } from './workspaces.js';

const MAX_NAMESAKES = 5;
const MAX_PATH_CHARS = 4096;
const MAX_LISTED_ROOTS = 8;
/** As in `a.ts:6`, `a.ts:6-8`, `a.ts:6:12` and `a.ts#L6-L8`. */
const LINES = /(?<=[^:])(?::|#L)(\d{1,9})(?:-L?(\d{1,9})|:\d{1,9})?$/;
const ABOUT_PLACE: ErrorKind[] = ['invalid', 'forbidden', 'not_found'];

/**
 * The one gate between a caller's text and the disk. `target` is a path, a `file://` URI, a source's name, a remote
 * source or an identifier; omitted, it is the caller's folder or the only root. A relative path starts at `base` if
 * one is given. It may end in lines.
 */
export async function locate(target: string | undefined, context: CallContext, base?: Location): Promise<Location> {
  const lines = LINES.exec(target ?? '');
  if (!lines) return locatePath(target, context, base);
  // A file may really have such a name.
  return locatePath(target, context, base).catch(async (error: unknown) => {
    if (!(error instanceof ToolError && ABOUT_PLACE.includes(error.kind))) throw error;
    const file = await locatePath(lines.input.slice(0, lines.index), context, base);
    return { ...file, lines: { start: Math.max(1, Number(lines[1])), end: Number(lines[2]) || undefined } };
  });
}

function locatePath(target: string | undefined, context: CallContext, base?: Location): Promise<Location> {
  return locateAmongKnown(target, context, base).catch((error: unknown) => {
    // A source that has gone or moved may be the cause.
    const isAboutPlace = error instanceof ToolError && ABOUT_PLACE.includes(error.kind);
    if (base || !isAboutPlace || !context.services.get(roots).recheck()) throw error;
    return locateAmongKnown(target, context);
  });
}

async function locateAmongKnown(target: string | undefined, context: CallContext, base?: Location): Promise<Location> {
  const visible = context.services.get(roots).visibleTo(context.caller);
  if (!target) return base ?? admit(defaultFolder(visible, context), visible, context);
  if (target.includes('\0')) throw new ToolError('invalid', 'A path cannot hold a NUL character.');
  if (target.length > MAX_PATH_CHARS) throw new ToolError('too_large', 'A path holds at most 4,096 characters.');
  if (target.startsWith(WORKSPACE_PREFIX)) return locateSource(onlySourceOf(target, context), context);
  if (isRemoteTarget(target)) return locateRemote(target, context);
  const parts = splitIdentifier(target);
  const isIdentifier = parts && (parseIdentifier(target) || visible.some(({ name }) => name === parts.source));
  if (isIdentifier && !existsSync(target)) {
    const source = await locateSource(parts.source, context);
    return locate(resolve(source.absolutePath, parts.path), context, source);
  }
  const allowed = base && !visible.some(({ path }) => path === base.root.path) ? [...visible, base.root] : visible;
  const path = absolutePathOf(target, allowed, context, base);
  if (context.caller.confinedTo) return admit(path, allowed, context);
  const recent = base ? undefined : recentRemoteRoot(target, path, context);
  if (recent) return admit(join(recent.path, target), [recent], context);
  const around = await remoteRootAround(path, context);
  return admit(path, around ? [around, ...allowed] : allowed, context);
}

async function openRemote(target: string, context: CallContext): Promise<{ root: RemoteRoot; path: string }> {
  const remote = parseRemoteTarget(target);
  const { confinedTo } = context.caller;
  if (!remote && target.split('::')[0]!.includes('*'))
    throw new ToolError('invalid', `${target} is many repositories. ${WHERE_PATTERNS_WORK}`);
  const inCluster = remote ? undefined : parseClusterTarget(target);
  if (confinedTo) {
    const name = remote ? formatSpec(remote.spec) : clusterSource(inCluster!.start, inCluster!.sha ?? '');
    const chosen = confinedTo.find((root) => root.name === name || (!remote && root.name.startsWith(name)));
    if (!chosen) throw new ToolError('forbidden', `${name} is not one of the chosen data sources.`);
    return { root: { ...chosen, leftOut: [] }, path: (remote ?? inCluster!).path };
  }
  if (remote) return { root: await openRemoteRoot(remote.spec, context), path: remote.path };
  return (await import('./remote/cluster-roots.js')).openInCluster(inCluster!, context);
}

async function locateRemote(target: string, context: CallContext): Promise<Location> {
  const { root, path } = await openRemote(target, context);
  if (root.leftOut.includes(path)) {
    throw new ToolError('not_found', `${path} was skipped in ${root.name}, as a link or an unsafe name.`);
  }
  return admit(join(root.path, path), [root], context, `${root.name}::${path}`);
}

/** Like `locate`, where a source's name is likelier than a path. */
export async function locateSource(target: string, context: CallContext): Promise<Location> {
  const known = context.services.get(roots);
  const named = (): Root | undefined => known.visibleTo(context.caller).find(({ name }) => name === target);
  let root = named();
  if (root && resolvedFolder(root.path) !== root.path && known.recheck()) root = named();
  // Two names may stand for one folder.
  if (root) return { ...(await locate(root.path, context)), root };
  throwIfGone(({ name }) => name === target, context);
  return locate(target, context);
}

/** Like `locate`, for a tool that needs a file. */
export async function locateFile(target: string, context: CallContext, base?: Location): Promise<Location> {
  const location = await locate(target, context, base).catch(async (error: unknown) => {
    if (!(error instanceof ToolError) || error.kind !== 'not_found') throw error;
    const paths = await namesakesOf(target, context, base).catch(() => []);
    throw paths.length > 0
      ? new ToolError('not_found', `${target} does not exist. Of that name: ${paths.join(', ')}.`)
      : error;
  });
  if (!location.isFolder) return location;
  throw new ToolError('invalid', `${target} is a folder. Name a file in it; smart_outline lists them.`);
}

/** For a relative path that led nowhere: the project's files of that name, those that end with all of it first. */
async function namesakesOf(target: string, context: CallContext, base?: Location): Promise<string[]> {
  if (isAbsolute(target) || target.includes(':')) return [];
  const folder = await locate(undefined, context, base);
  const name = basename(target);
  return (await listingOf(folder, context))
    .files(folder.relativePath)
    .filter((file) => file.name === name)
    .map(({ path }) => path)
    .sort((a, b) => Number(b.endsWith(target)) - Number(a.endsWith(target)))
    .slice(0, MAX_NAMESAKES);
}

function throwIfGone(
  isMeant: (root: { name: string; path: string }) => boolean,
  { services, caller }: CallContext,
): void {
  const gone = services.get(roots).missingFor(caller).find(isMeant);
  if (gone) throw new ToolError('not_found', goneMessage(gone));
}

function defaultFolder(visible: Root[], context: CallContext): string {
  const { caller, services } = context;
  const { folder } = caller;
  if (folder && services.get(roots).projectOf(caller)) return folder;
  const [only] = visible;
  if (only && visible.length === 1) return only.path;
  throwIfGone(() => visible.length === 0, context);
  throw new ToolError('invalid', `Say where to look with "path". ${describeRoots(visible)}`);
}

function absolutePathOf(target: string, visible: Root[], context: CallContext, base?: Location): string {
  const path = target.startsWith('file:') ? pathOfUri(target) : context.services.get(roots).expandHome(target);
  if (isAbsolute(path)) return resolve(path);
  const { folder } = context.caller;
  const near = base ? [base.absolutePath, base.root.path] : [folder, folder && rootHolding(folder, visible)?.path];
  const nearby = near.flatMap((start) => (start ? [resolve(start, path)] : []));
  const [nearest, shadowed] = [...new Set(nearby)].filter((candidate) => existsSync(candidate));
  const named = base ? undefined : visible.find(({ name }) => name === path);
  // In a repository `shop` that has a folder `shop`, the repository needs no naming.
  const isAtHome = named && isCallersOwn(named, visible, context);
  if (isAtHome && !folder && existsSync(join(named.path, path))) return join(named.path, path);
  if (named && !(nearest && (isAtHome || isInWorkspace(named, context)))) return named.path;
  if (!base && !nearest) throwIfGone(({ name }) => name === path || visible.length === 0, context);
  if (nearest && shadowed && !base && !path.startsWith('.')) {
    context.warn(`This is ${nearest}, in your folder. For the one at the project's top, give ${shadowed}.`);
  }
  const inOthers = (base ? [] : (context.caller.otherFolders ?? [])).map((other) => resolve(other, path));
  const first = nearest ?? inOthers.find((candidate) => existsSync(candidate)) ?? nearby[0];
  if (first) return first;

  const candidates = visible.map((root) => resolve(root.path, path));
  const found = [...new Set(candidates.filter((candidate) => existsSync(candidate)))];
  if (found.length > 1) {
    const holding = visible.filter((_, at) => found.includes(candidates[at]!));
    throw new ToolError(
      'invalid',
      `"${target}" is in several roots. Give an absolute path, or an identifier such as ${holding[0]!.name}::${target}. ${describeRoots(holding)}`,
    );
  }
  return found[0] ?? candidates[0] ?? resolve(path);
}

/** Sources that were added in bulk have names such as "test", which must not hide the caller's own folder. */
function isInWorkspace({ name }: Root, { services }: CallContext): boolean {
  return storedWorkspaces(services.get(userConfig)).some(({ sources }) => sources.includes(name));
}

function pathOfUri(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch (error) {
    throw new ToolError('invalid', `${uri} is not a local file URI (${messageOf(error)}). Give a plain path.`);
  }
}

/** Refuses before it reports a miss, so that a reply never tells what exists outside the roots. */
function admit(path: string, visible: Root[], context: CallContext, shown: string = path): Location {
  const absolutePath = resolveLinks(path);
  const root = rootHolding(absolutePath, visible);
  const source = visible.length === 1 ? visible.find(({ name }) => isRemoteTarget(name)) : undefined;
  if (!root && source) throw new ToolError('forbidden', `${shown} leads out of ${source.name}.`);
  if (!root) {
    throwIfGone((gone) => pathWithin(gone.path, absolutePath) !== undefined, context);
    throw new ToolError(
      'forbidden',
      `${shown} is outside the allowed roots. The owner can allow it with "code-research sources add <folder>". ` +
        describeRoots(visible),
    );
  }
  const relativePath = pathWithin(root.path, absolutePath) ?? '';
  const isOwnConfig = pathWithin(context.services.environment.configFolder, absolutePath)?.includes('/') === false;
  const isOpenFolder = (): boolean =>
    !isCredentialFolder(relativePath) && existsSync(absolutePath) && statSync(absolutePath).isDirectory();
  if (isOwnConfig || (isCredentialPath(relativePath) && !isOpenFolder())) {
    throw new ToolError('forbidden', `${shown} may hold credentials, so no tool reads it.`);
  }
  if (!existsSync(absolutePath)) {
    throw new ToolError('not_found', `${shown} does not exist. Check the spelling, or search for its name.`);
  }
  const stats = statSync(absolutePath);
  if (!stats.isFile() && !stats.isDirectory()) {
    throw new ToolError('invalid', `${shown} is a pipe, socket or device. Name a file or a folder.`);
  }
  if (!isCallersOwn(root, visible, context)) context.noteOtherRoot?.(root);
  return { root, absolutePath, relativePath, isFolder: stats.isDirectory() };
}

/** Whether a path from the top of this root leads back into it when the caller sends it. */
function isCallersOwn(root: Root, visible: Root[], { caller }: CallContext): boolean {
  if (isRemoteTarget(root.name)) return false;
  return caller.folder
    ? rootHolding(caller.folder, visible)?.path === root.path
    : visible.every(({ path }) => path === root.path);
}

function describeRoots(visible: Root[]): string {
  if (visible.length === 0) return 'There are no roots yet: run "code-research sources add <folder>".';
  const listed = visible.slice(0, MAX_LISTED_ROOTS).map(({ name, path }) => `${name} (${path})`);
  const more = visible.length - listed.length;
  return `Roots: ${listed.join(', ')}${more > 0 ? ` and ${more} more, which get_data_sources lists` : ''}.`;
}
