import type { CallContext } from '../platform/call-context.js';
import { excerptOutlines } from '../sources/remote/excerpt-outlines.js';
import { type FileFacts, qualifiedName, symbolAtLine } from '../syntax/facts.js';
import { languageOf } from '../languages/all.js';
import type { Listing } from '../files/listing/listing.js';
import { reasonToSkipKind } from '../store/skip-rules.js';
import { heldTrees } from './held-trees.js';
import { openIndexOf, parseListed } from './parse-file.js';

/** A larger file is not parsed for the sake of a name. */
const MAX_UNINDEXED_BYTES = 200_000;

export interface Enclosing {
  /** Qualified. */
  symbol?: string;
  /** The symbol's own name, if the line is the one that defines it. */
  definedName?: string;
}

export function pathsDefining(listing: Listing, name: string, context: Pick<CallContext, 'services'>): Set<string> {
  return new Set(
    openIndexOf(listing, context)
      ?.filesDefining(name)
      .map(({ path }) => path),
  );
}

async function outlineOf(
  listing: Listing,
  path: string,
  context: Pick<CallContext, 'services'>,
): Promise<FileFacts | undefined> {
  const ofExcerpt = context.services.peek(excerptOutlines)?.get(listing.root);
  if (ofExcerpt) return ofExcerpt(path);
  const entry = listing.entry(path);
  const kept = openIndexOf(listing, context) ?? context.services.peek(heldTrees)?.peek(listing);
  const file = kept?.file(path);
  if (file && file.stamp === entry?.stamp) return kept!.facts(file);
  const isWorthParsing =
    entry !== undefined &&
    entry.size <= MAX_UNINDEXED_BYTES &&
    !reasonToSkipKind(path) &&
    languageOf(path, listing.languages) !== undefined;
  // Text search works on a machine where the parser does not.
  const [parsed] = isWorthParsing ? await parseListed(listing, [path], context).catch(() => []) : [];
  return parsed?.facts;
}

/** For each line, the innermost symbol that holds it. */
export async function enclosingSymbols(
  listing: Listing,
  path: string,
  lines: number[],
  context: Pick<CallContext, 'services'>,
): Promise<Enclosing[]> {
  const symbols = (await outlineOf(listing, path, context))?.symbols ?? [];
  return lines.map((line) => {
    const index = symbolAtLine(symbols, line);
    const { name, nameLine, kind } = symbols[index] ?? {};
    const isDefinition = nameLine === line && kind !== 'test' && kind !== 'section' && kind !== 'key';
    return { symbol: qualifiedName(symbols, index) || undefined, definedName: isDefinition ? name : undefined };
  });
}
