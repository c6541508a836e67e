import { join } from 'node:path';
import { sumOf } from '../../platform/collections.js';
import type { CallContext } from '../../platform/call-context.js';
import type { Listing } from '../../files/listing/listing.js';
import { isUnder } from '../../files/paths.js';
import { heldTrees } from '../held-trees.js';
import { readContent } from '../../store/file-content.js';
import { indexes } from '../indexes.js';
import type { StoredTree } from '../stored-tree.js';
import { sign, UNKNOWN_CONTENT } from '../../store/signatures/grams.js';
import { type Requirement, requirementOf } from '../../store/signatures/required-words.js';
import { SignatureTable } from '../../store/signatures/signature-table.js';

/** Past this, ripgrep's own walk is about as fast. */
const MAX_CANDIDATES = 5000;
/** Files that changed since the last update are read on the request thread, up to these limits. */
const MAX_CHANGED = { files: 50, bytes: 1_000_000 };
/** One search does not earn a build; someone who keeps searching a tree is working in it. */
const SEARCHES_BEFORE_INDEXING = 3;
/** Even with no word to go by, a list of the text files spares ripgrep its walk. */
const ANY_TEXT: Requirement = { bits: [], choices: [] };

export interface TextPattern {
  pattern: string;
  isRegex: boolean;
}

interface Candidate {
  path: string;
  needsWalk: boolean;
}

type Context = Pick<CallContext, 'services'>;

async function prepareInBackground(listing: Listing, { services }: Context): Promise<void> {
  const open = services.get(indexes);
  const keeper = open.peek(listing);
  if (keeper?.error) return;
  if (!keeper && open.countSearch(listing) < SEARCHES_BEFORE_INDEXING && !open.isStored(listing)) return;
  await (await (await open.keeperOf(listing)).catchUp(listing)).signatures.load();
}

/** Undefined if too much has changed. */
function changedCandidates(listing: Listing, paths: Set<string>, requirement: Requirement): Candidate[] | undefined {
  const present = [...paths].flatMap((path) => listing.entry(path) ?? []).filter(({ type }) => type === 'file');
  if (present.length > MAX_CHANGED.files) return undefined;
  if (sumOf(present, ({ size }) => size) > MAX_CHANGED.bytes) return undefined;
  const table = new SignatureTable();
  present.forEach(({ path }, id) => {
    const content = readContent(join(listing.root, path));
    table.set(id, content ? sign(content.bytes, content.size) : UNKNOWN_CONTENT);
  });
  return Array.from(table.candidates(requirement), (id) => ({
    path: present[id]!.path,
    needsWalk: table.needsWalk(id),
  }));
}

function narrow(index: StoredTree, listing: Listing, under: string, requirement: Requirement): string[] | undefined {
  const changes = index.listingVersion === undefined ? undefined : listing.changesSince(index.listingVersion);
  if (!changes) return undefined;
  const changed = new Set(
    [...changes.map(({ path }) => path), ...index.suspects].filter((path) => isUnder(path, under)),
  );
  const candidates = changedCandidates(listing, changed, requirement);
  if (!candidates) return undefined;
  for (const id of index.signatures.candidates(requirement)) {
    const needsWalk = index.signatures.needsWalk(id);
    const path = index.fileById(id)?.path;
    if (path && isUnder(path, under) && !changed.has(path) && listing.entry(path)) candidates.push({ path, needsWalk });
    if (candidates.length > MAX_CANDIDATES) return undefined;
  }
  return candidates.some(({ needsWalk }) => needsWalk) ? undefined : candidates.map(({ path }) => path).sort();
}

/**
 * The listed files below `under` in which ripgrep, walking with its default encoding and binary handling, could
 * match, whatever the case. Undefined if it cannot tell: it never waits for an index.
 */
export function candidateFiles(
  listing: Listing,
  under: string,
  { pattern, isRegex }: TextPattern,
  context: Context,
): string[] | undefined {
  const index = context.services.get(indexes).peek(listing)?.index;
  const requirement = requirementOf(pattern, !isRegex) ?? ANY_TEXT;
  // A failure is kept by the index, whose status reports it.
  prepareInBackground(listing, context).catch(() => undefined);
  return index?.signatures.areLoaded ? narrow(index, listing, under, requirement) : undefined;
}

/** `candidateFiles` for one of many repositories, whose indexes cannot all be open. */
export function candidatesOfHeld(
  listing: Listing,
  under: string,
  { pattern, isRegex }: TextPattern,
  { services }: Context,
): string[] | undefined {
  const [open, kept] = [services.get(indexes), services.get(heldTrees)];
  const tree = kept.peek(listing);
  const isWanted = tree || open.countSearch(listing) >= SEARCHES_BEFORE_INDEXING || open.isStored(listing);
  if (isWanted && !open.watch(listing.root)?.error) kept.catchUp(listing).catch(() => undefined);
  return tree?.signatures.areLoaded
    ? narrow(tree, listing, under, requirementOf(pattern, !isRegex) ?? ANY_TEXT)
    : undefined;
}
