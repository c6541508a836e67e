/** From the text of an identifier to its place on disk. */
import { z } from 'zod';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { locate } from '../../../sources/locate.js';
import { splitIdentifier } from '../../../workspace/identifiers.js';
import type { Location } from '../../../workspace/location.js';
import type { Miss } from '../../structure/unfold.js';

export const identifierField = z.string().trim().min(1).max(4000);
export const dataSourceField = z.string().trim().max(4000).optional();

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
  name?.trim() ? locate(name.trim(), context) : undefined;

/** An identifier's own source decides. `source` stands in for one that is unknown here, or left out. */
export async function openArtifact(
  text: string,
  source: Location | undefined,
  context: CallContext,
): Promise<Artifact> {
  const parts = splitIdentifier(text);
  if (!parts) return { location: await locate(text, context, source) };
  try {
    return { location: await locate(text, context), symbol: parts.symbol };
  } catch (error) {
    if (
      !source ||
      (await locate(parts.source, context).then(
        ({ isFolder }) => isFolder,
        () => false,
      ))
    )
      throw error;
    const [path, ...symbol] = text.split('::');
    const inSource = (target?: string): Promise<Location | undefined> =>
      locate(target, context, source).catch(() => undefined);
    const [first, second] = [await inSource(path), await inSource(parts.path)];
    if (first) return { location: first, symbol: symbol.join('::') };
    if (second) return { location: second, symbol: parts.symbol };
    throw error;
  }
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
