/** A bounded tree of a folder, whose nodes say what they are for. */
import { join } from 'node:path';
import { parseListed } from '../../../snapshot/parse-file.js';
import type { CallContext } from '../../../platform/call-context.js';
import { summaryOfFile, summaryOfFolder } from '../../../syntax/summary.js';
import { roleOfPath } from '../../../files/roles.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import type { Entry } from '../../../files/listing/entry.js';
import type { Listing } from '../../../files/listing/listing.js';
import { readSmallFile } from '../../../files/listing/small-files.js';
import type { Root } from '../../../files/location.js';
import { maskSecrets } from '../../../files/secrets.js';
import { fairShares } from '../../fair-shares.js';
import type { SizeOf } from '../../../snapshot/shown-sizes.js';

export const MAX_DEPTH = 8;
const USUAL_DEPTH = 2;
/** Parsing a larger file for one line is not worth the wait. */
const MAX_SUMMARISED_BYTES = 512 * 1024;
const FILES_AT_ONCE = 16;

export interface TreeNode {
  name: string;
  path: string;
  identifier: string;
  type: Entry['type'];
  summary?: string;
  /** A file's, in bytes. */
  size?: number;
  /** The files below a folder, at any depth. */
  fileCount?: number;
  /** Absent for a folder that was not opened. */
  children?: TreeNode[];
  /** How many of a folder's entries `children` lacks. */
  omitted?: number;
}

/** The entries to show of each folder that is opened. */
export type ChosenEntries = Map<string, Entry[]>;

/** Where not all fit: folders before files, and what is hidden or is not source last. */
function rank({ name, type }: Entry): number {
  const isSource = roleOfPath(type === 'folder' ? `${name}/` : name) === 'source' || /^readme/i.test(name);
  return 4 * Number(name.startsWith('.')) + 2 * Number(type !== 'folder') + Number(!isSource);
}

/** Level by level, so a deep folder never crowds out its siblings. With no depth, further levels must fit whole. */
export function chooseEntries(
  listing: Listing,
  sizeOf: SizeOf,
  top: string,
  maxNodes: number,
  maxDepth?: number,
): ChosenEntries {
  const chosen = new Map<string, Entry[]>();
  for (let depth = 0, folders = [top], room = maxNodes; folders.length > 0 && room > 0; depth++) {
    const counts = folders.map((folder) => listing.children(folder).length);
    const fits = counts.reduce((sum, count) => sum + count) <= room;
    if (depth >= (maxDepth ?? (fits ? MAX_DEPTH : USUAL_DEPTH))) break;
    const shares = fairShares(counts, room);
    const level = folders.flatMap((folder, at) => {
      const ranked = listing
        .children(folder)
        .map((entry) => ({ entry: { ...entry, size: sizeOf(entry) }, rank: rank(entry) }));
      ranked.sort((a, b) => a.rank - b.rank || b.entry.size - a.entry.size);
      const entries = ranked.slice(0, shares[at]).map(({ entry }) => entry);
      if (entries.length > 0) chosen.set(folder, entries);
      return entries;
    });
    room -= level.length;
    folders = level.flatMap(({ type, name, path }) => (type === 'folder' && !name.startsWith('.') ? path : []));
  }
  return chosen;
}

/** The tree with only the chosen entries. */
export function pruned(node: TreeNode, chosen: ChosenEntries): TreeNode {
  if (!node.children) return node;
  const paths = new Set(chosen.get(node.path)?.map(({ path }) => path));
  const kept = node.children.filter(({ path }) => paths.has(path)).map((child) => pruned(child, chosen));
  const omitted = (node.omitted ?? 0) + node.children.length - kept.length || undefined;
  return { ...node, children: kept.length > 0 ? kept : undefined, omitted };
}

function folderSummary(listing: Listing, path: string): string | undefined {
  const names = listing.children(path).flatMap(({ type, name }) => (type === 'file' ? name : []));
  return summaryOfFolder(names, (name) => maskSecrets(readSmallFile(join(listing.root, path, name)) ?? '', name));
}

export async function treeOf(
  root: Root,
  listing: Listing,
  top: string,
  chosen: ChosenEntries,
  context: CallContext,
): Promise<TreeNode> {
  const files: TreeNode[] = [];
  const order = (a: Entry, b: Entry): number =>
    Number(b.type === 'folder') - Number(a.type === 'folder') || (a.name < b.name ? -1 : 1);
  function nodeOf({ name, path, type, size }: Pick<Entry, 'name' | 'path' | 'type' | 'size'>): TreeNode {
    const node = { name, path, identifier: formatIdentifier(root, path), type };
    if (type === 'file') return files[files.push({ ...node, size }) - 1]!;
    if (type !== 'folder') return node;
    const children = chosen.get(path)?.toSorted(order).map(nodeOf);
    const omitted = listing.children(path).length - (children?.length ?? 0) || undefined;
    return { ...node, summary: folderSummary(listing, path), fileCount: listing.files(path).length, children, omitted };
  }
  const tree = nodeOf({ name: listing.entry(top)?.name ?? root.name, path: top, type: 'folder', size: 0 });
  const small = files.filter(({ size = 0 }) => size <= MAX_SUMMARISED_BYTES);
  for (let at = 0; at < small.length; at += FILES_AT_ONCE) {
    context.signal.throwIfAborted();
    const nodes = small.slice(at, at + FILES_AT_ONCE);
    const parsed = await parseListed(
      listing,
      nodes.map(({ path }) => path),
      context,
    );
    nodes.forEach((node, position) => {
      const { text = '', facts } = parsed[position]!;
      node.summary = summaryOfFile(node.path, text, facts?.symbols);
    });
  }
  return tree;
}
