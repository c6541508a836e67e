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
import { splitIdentifier } from '../../../files/identifiers.js';
import type { Location } from '../../../files/location.js';
import type { Miss } from '../../structure/unfold.js';
import { findElsewhere } from './find-elsewhere.js';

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
): Promise<Artifact | Unresolved> {
  const parts = splitIdentifier(text);
  const visible = context.services.get(roots).visibleTo(context.caller);
  const own = visible.find(({ name }) => name === parts?.source);
  if (own || isRemoteTarget(text)) {
    const symbol = parts?.symbol;
    return locate(text, context).then(
      (location) => ({ location, symbol }),
      async (error: unknown) => ({
        ...unresolvedBy(error),
        suggestions: own && symbol ? await findElsewhere(symbol, own, context) : [],
      }),
    );
  }
  const [first = '', ...rest] = text.split('::');
  for (const { path, symbol } of [
    { path: first, symbol: rest.join('::') || undefined },
    ...(source && parts ? [parts] : []),
  ]) {
    const location = await locate(path, context, source).catch(() => undefined);
    if (location && !(location.isFolder && symbol)) return { location, symbol };
  }
  if (parts)
    return { reason: `No data source is named ${first}. Sources: ${listNames(visible.map(({ name }) => name))}.` };
  const root = source?.root ?? (visible.length === 1 ? visible[0] : undefined);
  return {
    reason: 'An identifier is source::path or source::path::symbol.',
    suggestions: root && (await findElsewhere(text, root, context)),
  };
}

/** A fault of one identifier, which leaves the others of a call alone. Anything else is thrown on. */
export function unresolvedBy(error: unknown): Unresolved {
  const isItsOwn = error instanceof ToolError && ['not_found', 'invalid', 'forbidden'].includes(error.kind);
  if (!isItsOwn) throw error;
  return { reason: error.message };
}

export async function unresolvedSymbol(
  { name = '', path, identifier, near }: Miss,
  problem: string | undefined,
  { root }: Location,
  context: CallContext,
): Promise<Unresolved> {
  const moved = await findElsewhere(name, root, context);
  const suggestions = [...moved, ...near.map((each) => `${identifier}::${each}`)];
  return {
    reason: `${path} has no symbol or chunk named ${JSON.stringify(name)}${problem ? ` (${problem})` : ''}.`,
    suggestions: suggestions.length > 0 ? suggestions : [identifier],
  };
}
