import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { CallContext, Caller } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { defineService } from '../../platform/services.js';
import { findUsedVersion, type UsedVersion } from '../used-version.js';
import { entryFolderAround, readRecord } from './entry-layout.js';
import { type RemoteRoot, remoteSources } from './remote-sources.js';
import { formatSpec, type SourceSpec } from './spec.js';

const MAX_SOURCES_IN_A_CALL = 50;

/** Each call has a caller of its own. */
const askedInCalls = defineService({ create: () => new WeakMap<Caller, Set<string>>() });

/** One call must not flood a registry. */
function countAsked(spec: SourceSpec, { services, caller }: CallContext): void {
  const calls = services.get(askedInCalls);
  const asked = (calls.get(caller) ?? new Set()).add(formatSpec(spec));
  calls.set(caller, asked);
  if (asked.size > MAX_SOURCES_IN_A_CALL) {
    throw new ToolError('too_large', `A call reads at most ${MAX_SOURCES_IN_A_CALL} remote sources. Name fewer.`);
  }
}

function reasonFor({ version, file, project, unread = [] }: UsedVersion): string {
  if (!file) return `the version installed in ${project}`;
  const reason = /^\d[\w.+!-]*$/.test(version) ? 'the version in' : `the newest that fits ${version} in`;
  return `${reason} ${join(project, file)}${unread.length > 0 ? ` (${unread.join(', ')} could not be parsed)` : ''}`;
}

/** A package with no version means the one that the caller's project uses, else the latest. */
export async function openRemoteRoot(spec: SourceSpec, context: CallContext): Promise<RemoteRoot> {
  countAsked(spec, context);
  const used = spec.kind === 'github' || spec.version ? undefined : findUsedVersion(spec.kind, spec.name, context);
  const version = used?.version ?? spec.version;
  const root = await context.services.get(remoteSources).open({ ...spec, version }, context);
  if (root.name !== formatSpec(spec)) {
    (context.announce ?? context.warn)(`This is ${root.name}${used ? `, ${reasonFor(used)}` : ''}.`);
  }
  return root;
}

/** The source that an absolute path from an earlier reply leads into. */
export async function remoteRootAround(path: string, context: CallContext): Promise<RemoteRoot | undefined> {
  const entryFolder = entryFolderAround(path);
  const record = entryFolder && readRecord(entryFolder);
  return record ? context.services.get(remoteSources).reopen(record.key, context) : undefined;
}

/** Replies give paths from a source's top. One that names nothing local is looked for in the sources just read. */
export function recentRemoteRoot(target: string, localPath: string, context: CallContext): RemoteRoot | undefined {
  const recent = context.services.peek(remoteSources)?.usedBy(context.caller);
  const leavesRoot = isAbsolute(target) || target.split(/[/\\]/).includes('..');
  if (!recent?.length || leavesRoot || existsSync(localPath)) return undefined;
  const root = recent.find(({ path }) => existsSync(join(path, target)));
  if (root) context.warn(`This is ${root.name}::${target}; no local root has that path.`);
  return root;
}
