/** From the text of an identifier to its place on disk. */
import { posix } from 'node:path';
import { z } from 'zod';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { selectSource } from '../../../sources/data-sources.js';
import { locate } from '../../../sources/locate.js';
import { isRemoteTarget } from '../../../sources/remote/spec.js';
import { roots } from '../../../sources/roots.js';
import { listNames } from '../../../sources/workspaces.js';
import { splitIdentifier } from '../../../workspace/identifiers.js';
import type { Location } from '../../../workspace/location.js';
import type { Miss } from '../../structure/unfold.js';

export const identifierField = z.string().trim().min(1).max(4000);
export const dataSourceField = z.string().trim().max(4000).optional();

export const WHERE_IDENTIFIERS_ARE =
  'Take identifiers from semantic_search, grep_search or get_file_tree, and send them unchanged.';

export interface Artifact {
  location: Location;
  symbol?: string;
}

/** Why an identifier leads nowhere. */
export interface Unresolved {
  reason: string;
  /** Identifiers that may have been meant. */
  suggestions?: string[];
}

export const sourceNamed = (name: string | undefined, context: CallContext): Promise<Location> | undefined =>
  name?.trim() ? selectSource(name.trim(), context) : undefined;

/** The data source that `path` starts in, which it may not climb out of, even into another that is allowed. */
export async function sourceHolding(
  path: string,
  name: string | undefined,
  context: CallContext,
): Promise<Location | undefined> {
  const source = await sourceNamed(name, context);
  if (!source || !posix.join(source.relativePath, path).startsWith('../')) return source;
  throw new ToolError(
    'invalid',
    `${path} leaves ${source.root.name}. Give a path from its top, as get_file_tree shows them.`,
  );
}

/** An identifier's own source decides. `source` stands in for one that is unknown here, or left out. */
export async function openArtifact(
  text: string,
  source: Location | undefined,
  context: CallContext,
): Promise<Artifact> {
  const parts = splitIdentifier(text);
  if (!parts) return { location: await locate(text, context, source) };
  const names = context.services
    .get(roots)
    .visibleTo(context.caller)
    .map(({ name }) => name);
  if (isRemoteTarget(text) || names.includes(parts.source))
    return { location: await locate(text, context), symbol: parts.symbol };
  const [, ...afterFirst] = text.split('::');
  const readings = [{ path: parts.source, symbol: afterFirst.join('::') }, ...(source ? [parts] : [])];
  for (const { path, symbol } of readings) {
    const location = await locate(path, context, source).catch(() => undefined);
    if (location && !(location.isFolder && symbol)) return { location, symbol };
  }
  throw new ToolError('not_found', `No data source is named ${parts.source}. Sources: ${listNames(names)}.`);
}

/** A fault of one identifier, which leaves the others of a call alone. Anything else is thrown on. */
export function unresolvedBy(error: unknown): Unresolved {
  const isItsOwn = error instanceof ToolError && ['not_found', 'invalid', 'forbidden'].includes(error.kind);
  if (!isItsOwn) throw error;
  return { reason: error.message };
}

export function unresolvedSymbol({ name, path, identifier, near }: Miss, problem: string | undefined): Unresolved {
  const caveat = problem ? ` (${problem})` : '';
  return {
    reason: `${path || 'The source'} has no symbol or chunk named ${JSON.stringify(name)}${caveat}.`,
    suggestions: near.length > 0 ? near.map((each) => `${identifier}::${each}`) : [identifier],
  };
}
