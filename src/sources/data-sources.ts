// From the `data_source` and `data_sources` of a call to the folders that they name.
import { isClusterPattern, isClusterTarget } from '../cluster/names.js';
import type { CallContext } from '../platform/call-context.js';
import { uniqueBy } from '../platform/collections.js';
import { messageOf, ToolError } from '../platform/errors.js';
import { nearNames } from '../syntax/lookup.js';
import type { Location, Root } from '../files/location.js';
import { locate, locateSource } from './locate.js';
import { isOutage } from './remote/remote-sources.js';
import { isRemoteTarget } from './remote/spec.js';
import { roots } from './roots.js';
import { WORKSPACE_PREFIX } from './stored-sources.js';
import { listNames, workspaceNamed, workspacesOf } from './workspaces.js';

export interface Repository {
  name: string;
  path: string;
  /** Undefined if its folder is gone. */
  root?: Root;
}

export interface DataSources {
  repositories: Repository[];
  /** `name` has its prefix, and `sources` are the names of its repositories. */
  workspaces: { name: string; sources: string[] }[];
}

export const topOf = (root: Root): Location => ({ root, absolutePath: root.path, relativePath: '', isFolder: true });

/** All that a caller may name, as the disk has it now. */
export function dataSourcesOf({ services, caller }: Pick<CallContext, 'services' | 'caller'>): DataSources {
  const known = services.get(roots);
  known.recheck();
  return {
    repositories: [
      ...known.visibleTo(caller).map((root) => ({ name: root.name, path: root.path, root })),
      ...known.missingFor(caller).map(({ name, path }) => ({ name, path })),
    ],
    workspaces: workspacesOf({ services, caller }).map(({ name, sources }) => ({
      name: WORKSPACE_PREFIX + name,
      sources,
    })),
  };
}

/** A workspace needs no prefix, unless a repository has its name. */
function isWorkspace(text: string, { services, caller }: CallContext): boolean {
  if (text.startsWith(WORKSPACE_PREFIX)) return true;
  const isNamed = ({ name }: { name: string }): boolean => name === text;
  return workspacesOf({ services, caller }).some(isNamed) && !services.get(roots).visibleTo(caller).some(isNamed);
}

/** The project that the CLI or the MCP command runs in. */
function callersProject({ services, caller }: CallContext): string | undefined {
  return services.get(roots).projectOf(caller);
}

/** One repository, by a source's name, a folder or a remote source. Omitted, the caller's project or the only root. */
export async function selectSource(name: string | undefined, context: CallContext): Promise<Location> {
  if (name) {
    if (isWorkspace(name, context)) return locate(WORKSPACE_PREFIX + workspaceNamed(name, context).name, context);
    return locateNamed(name, context).catch((error: unknown) => Promise.reject(withLikelyName(error, name, context)));
  }
  const project = callersProject(context);
  if (project) return locate(project, context);
  const names = dataSourcesOf(context).repositories.flatMap(({ root }) => root?.name ?? []);
  if (names.length < 2) return locate(undefined, context);
  throw new ToolError('invalid', `Name one repository in "data_source": ${listNames(names)}.`);
}

/** Among a workspace's many roots, some root has a folder of nearly any mistaken name. */
async function locateNamed(text: string, context: CallContext): Promise<Location> {
  const location = await locateSource(text, context);
  const isFoundByChance = location.relativePath === text && !context.caller.folder && workspacesOf(context).length > 0;
  if (isFoundByChance) throw new ToolError('not_found', `"${text}" is no data source.`);
  return location;
}

function withLikelyName(error: unknown, text: string, context: CallContext): unknown {
  if (!(error instanceof ToolError) || error.kind !== 'not_found' || isRemoteTarget(text)) return error;
  const { repositories, workspaces } = dataSourcesOf(context);
  const names = [...repositories, ...workspaces].map(({ name }) => name);
  if (names.length === 0 || names.includes(text)) return error;
  const [likely = nearNames(names, text)[0]] = names.filter(
    (name) => name.endsWith(`/${text}`) || text.endsWith(`/${name}`),
  );
  const advice = likely
    ? `The nearest name is "${likely}"; get_data_sources lists them all.`
    : `Sources: ${listNames(names)}.`;
  return new ToolError('not_found', `"${text}" is no data source. ${advice}`);
}

async function selectOneOfSeveral(name: string, context: CallContext): Promise<Location[]> {
  if (isClusterPattern(name))
    return (await (await import('./remote/cluster-roots.js')).openAllFitting(name, context)).map(topOf);
  // Hints about several repositories name each themselves.
  return [await selectSource(name, { ...context, noteOtherRoot: undefined })];
}

/**
 * The folders that names of workspaces and repositories, folders and remote sources stand for, each once. With no
 * names, the caller's projects or else every root. Repositories whose folder is gone are named in a warning.
 */
export async function selectSources(names: string[] | undefined, context: CallContext): Promise<Location[]> {
  const given = names?.map((name) => name.trim()).filter(Boolean) ?? [];
  const open = given.length === 0 ? context.services.get(roots).projectsOf(context.caller) : [];
  if (open.length > 1) return selectSources(open, context);
  const isOne =
    given.length === 0
      ? callersProject(context)
      : given.length === 1 && !isWorkspace(given[0]!, context) && !isClusterPattern(given[0]);
  if (isOne) return [await selectSource(given[0], context)];

  const known = new Map(dataSourcesOf(context).repositories.map(({ name, root }) => [name, root]));
  const named = new Set(given.length === 0 ? known.keys() : []);
  const others: Location[] = [];
  const outages: unknown[] = [];
  // A cluster that is down leaves the other sources to answer.
  const leaveOut = (name: string, error: unknown): Location[] => {
    if (!isClusterTarget(name) || !isOutage(error)) throw error;
    (context.announce ?? context.warn)(`Failed, so not searched: ${name} (${messageOf(error)})`);
    outages.push(error);
    return [];
  };
  for (const name of given) {
    if (isWorkspace(name, context)) for (const member of workspaceNamed(name, context).sources) named.add(member);
    else if (known.has(name)) named.add(name);
    else others.push(...(await selectOneOfSeveral(name, context).catch((error: unknown) => leaveOut(name, error))));
  }
  const found = [...[...named].flatMap((name) => known.get(name) ?? []).map(topOf), ...others];
  const locations = uniqueBy(found, ({ absolutePath }) => absolutePath);
  const gone = [...named].filter((name) => !known.get(name));
  const problem = gone.length > 0 ? `Left out, as the folder is gone: ${listNames(gone)}.` : '';
  if (locations.length === 0 && outages.length > 0) throw outages[0];
  if (locations.length === 0 && given.length > 0) {
    throw new ToolError('not_found', `${listNames(given)} holds no repository to read. ${problem}`.trim());
  }
  if (problem) context.warn(problem);
  return locations.length > 1 ? locations : [await locate(locations[0]?.absolutePath, context)];
}
