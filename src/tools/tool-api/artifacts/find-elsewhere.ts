import { snapshotOf } from '../../../snapshot/indexes.js';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { topOf } from '../../../sources/data-sources.js';
import { qualifiedName } from '../../../syntax/facts.js';
import { findByName, nameParts } from '../../../syntax/lookup.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import type { Root } from '../../../files/location.js';

const MAX_SUGGESTIONS = 5;
/** A suggestion is not worth waiting for an index. */
const WAIT_SECONDS = 0;

/** The identifiers that a symbol has anywhere in a source, as after its file was moved. */
export async function findElsewhere(symbol: string, root: Root, context: CallContext): Promise<string[]> {
  const index = await snapshotOf(topOf(root), context, { seconds: WAIT_SECONDS }).catch((error: unknown) => {
    if (!(error instanceof ToolError) || error.kind !== 'not_ready') throw error;
  });
  if (!index) return [];
  const identifiers = index.filesDefining(nameParts(symbol).at(-1) ?? symbol).flatMap((file) => {
    const symbols = index.facts(file)?.symbols ?? [];
    return findByName(symbols, symbol).best.map((at) => formatIdentifier(root, file.path, qualifiedName(symbols, at)));
  });
  return [...new Set(identifiers)].slice(0, MAX_SUGGESTIONS);
}
