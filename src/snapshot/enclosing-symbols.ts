import type { CallContext } from '../platform/call-context.js';
import { qualifiedName, symbolAtLine } from '../syntax/facts.js';
import { languageOf } from '../languages/all.js';
import type { Listing } from '../files/listing/listing.js';
import { heldTrees } from './held-trees.js';
import { indexes } from './indexes.js';
import { parseListed } from './parse-file.js';

/** A larger file is not parsed for the sake of a name. */
const MAX_UNINDEXED_BYTES = 200_000;

/** For each line, the qualified name of the innermost symbol that holds it. It never waits for an index. */
export async function enclosingSymbols(
  listing: Listing,
  path: string,
  lines: number[],
  context: Pick<CallContext, 'services'>,
): Promise<(string | undefined)[]> {
  const entry = listing.entry(path);
  const index = context.services.peek(indexes)?.peek(listing)?.settledIndex(listing);
  const kept = index ?? context.services.peek(heldTrees)?.peek(listing);
  const file = kept?.file(path);
  const isIndexed = file !== undefined && file.stamp === entry?.stamp;
  const isWorthParsing =
    entry !== undefined &&
    entry.size <= MAX_UNINDEXED_BYTES &&
    languageOf(path, { ...listing.projectConfig, root: listing.root }) !== undefined;
  // Text search works on a machine where the parser does not.
  const [parsed] = !isIndexed && isWorthParsing ? await parseListed(listing, [path], context).catch(() => []) : [];
  const symbols = (isIndexed ? kept!.facts(file) : parsed?.facts)?.symbols ?? [];
  return lines.map((line) => qualifiedName(symbols, symbolAtLine(symbols, line)) || undefined);
}
