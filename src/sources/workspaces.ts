// Which repositories a workspace holds.
import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { userConfig } from '../platform/user-config.js';
import { someOf } from '../platform/wording.js';
import type { Root } from '../files/location.js';
import { roots } from './roots.js';
import {
  bareWorkspaceName,
  type StoredSource,
  type StoredWorkspace,
  storedWorkspaces,
  WORKSPACE_PREFIX,
} from './stored-sources.js';

const LISTED_NAMES = 8;

type Context = Pick<CallContext, 'services' | 'caller'>;

export const listNames = (names: string[]): string => someOf(names, LISTED_NAMES);

export function goneMessage({ name, path }: StoredSource): string {
  return `The root ${name} no longer exists. It is served again once ${path} is back.`;
}

/** A caller that is confined to some roots sees only their part of each. */
export function workspacesOf({ services, caller }: Context): StoredWorkspace[] {
  const all = storedWorkspaces(services.get(userConfig));
  if (!caller.confinedTo) return all;
  const chosen = new Set(caller.confinedTo.map(({ name }) => name));
  return all
    .map(({ name, sources }) => ({ name, sources: sources.filter((source) => chosen.has(source)) }))
    .filter(({ sources }) => sources.length > 0);
}

/** `text` has the prefix or not. */
export function workspaceNamed(text: string, context: Context): StoredWorkspace {
  const all = workspacesOf(context);
  const workspace = all.find(({ name }) => name === bareWorkspaceName(text));
  if (workspace) return workspace;
  const known =
    all.length > 0
      ? `Workspaces: ${listNames(all.map(({ name }) => WORKSPACE_PREFIX + name))}.`
      : 'The owner can make one with "code-research sources add-workspace <folder>".';
  throw new ToolError('not_found', `There is no ${text}. ${known}`);
}

/** For a tool that reads one repository, and was given a workspace. */
export function onlySourceOf(text: string, context: Context): string {
  const { sources } = workspaceNamed(text, context);
  if (sources.length === 1) return sources[0]!;
  const held = sources.length === 0 ? 'is empty' : `holds ${listNames(sources)}`;
  throw new ToolError('invalid', `This tool reads one repository, and ${text} ${held}. Name one.`);
}

/** The other repositories of each workspace that holds this one. It reads no folder, so one may have just gone. */
export function siblingsOf(root: Root, { services, caller }: Context): Root[] {
  const workspaces = workspacesOf({ services, caller }).filter(({ sources }) => sources.includes(root.name));
  if (workspaces.length === 0) return [];
  const names = new Set(workspaces.flatMap(({ sources }) => sources));
  return services
    .get(roots)
    .visibleTo(caller)
    .filter(({ name, path }) => names.has(name) && path !== root.path);
}
