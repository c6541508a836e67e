// Before a tool says "none", or gives a list as complete, it looks here for the name in what it did not analyse.
import { join, sep } from 'node:path';
import type { CallContext } from '../platform/call-context.js';
import { Listing } from '../files/listing/listing.js';
import { escapeRegex } from '../files/bounded-regex.js';
import { isCredentialPath } from '../files/credential-files.js';
import { lineWindow } from '../files/numbered-source.js';
import { byPath, isUnder } from '../files/paths.js';
import { lineBatches } from '../files/reading/lines.js';
import { sourceOfFile, sourceOfMasked } from '../files/reading/text-source.js';
import { runRipgrep } from '../files/text-search/ripgrep.js';
import { builtInLanguage } from '../languages/all.js';
import { Pace } from '../platform/pace.js';
import { isWordEnd, isWordStart, matchAt, matchesOf } from '../platform/patterns.js';
import { someOf } from '../platform/wording.js';
import { DEPENDENCY_FOLDERS } from '../store/skip-rules.js';
import { type Gap, mayBeCode, type Reading, unanalysedFiles, unlistedPlaces } from './coverage.js';
import { openIndexOf } from './parse-file.js';
import { Snapshot } from '../model/snapshot.js';

/** Up to this many files are read at once. Among more, ripgrep first picks those that hold a name. */
const FEW_FILES = 8;
const MAX_READ_FILES = 60;
const RIPGREP_MS = 1500;
const LINE_CHARS = 100;
const SHOWN = { lines: 3, code: 12, others: 3, unsearched: 6 };

export interface GapQuery {
  names: string[];
  /**
   * Whether the tool is about to say "none". Then any spelling in any gap counts. Beside a list, only what looks like
   * a use does, in code that is neither vendored nor built.
   */
  isNone: boolean;
  /** Leaves out ignored places that hold none of the project's own code, such as what a build has copied. */
  isOwnOnly?: boolean;
  /** What the tool has read: `code` by default. A search by `words` reads every text file, in any case. */
  reads?: Reading;
  /** A folder from the root. */
  under?: string;
  /** Whether the answer accounts for a line already. */
  isKnown?(path: string, line: number, name: string): boolean;
}

/** The first line of a file that seems to use a name, or else the first that holds it. */
export interface Mention extends Gap {
  name: string;
  line: number;
  text: string;
}

export interface GapFindings {
  /** One for each file and name. Code comes first. */
  mentions: Mention[];
  /** What may hold a name and could not be looked at. */
  unsearched: Gap[];
}

type Scanned = Snapshot | Listing;

/** The listing's index if that is open, so that nothing waits for one. */
export function indexOrListing(listing: Listing, context: CallContext): Scanned {
  const tree = openIndexOf(listing, context);
  return tree ? new Snapshot([{ tree }]) : listing;
}

const listingIn = (tree: Scanned): Listing => (tree instanceof Listing ? tree : tree.listing);

/** In a notebook, as in any string, a line break is written as an escape. */
const AFTER_ESCAPE = /(?<=\\[nt])/y;
const AFTER_CALLED = /!?\s?\(/y;
/** What stands before a member, a decorator or an element. */
const BEFORE_USED = /(?<=[\w)\]?]\.|::|->|@|<(?=\p{Lu}))/uy;

/** Where a line spells a name as the query wants, and whether that looks like a use. */
function spellingsIn(
  text: string,
  pattern: RegExp,
  { isNone }: GapQuery,
): { name: string; index: number; isUse: boolean }[] {
  return matchesOf(pattern, text).flatMap(({ 0: name, index }) => {
    if (!isWordEnd(text, index + name.length)) return [];
    const isWord = isWordStart(text, index) || !!matchAt(AFTER_ESCAPE, text, index);
    const isUse = (isWord && !!matchAt(AFTER_CALLED, text, index + name.length)) || !!matchAt(BEFORE_USED, text, index);
    return (isNone ? isWord : isUse) ? { name, index, isUse } : [];
  });
}

/** The files that the index's signatures cannot rule out. It keeps none for a binary file. */
function narrowed(tree: Scanned, gaps: Gap[], { names, isNone }: GapQuery): Gap[] {
  if (tree instanceof Listing || gaps.length === 0) return gaps;
  const mayMatch = tree.home.mayMatch(names.map(escapeRegex).join('|'));
  if (!mayMatch) return gaps;
  return gaps.filter(({ path, reason }) => mayMatch(tree.file(path)!) || (isNone && /^(binary|over )/.test(reason)));
}

/** The files in and below `places` that spell a name. Folders that it has no time for are `unsearched`. */
async function spelling(
  { root }: Listing,
  places: Gap[],
  { names, reads }: GapQuery,
  context: CallContext,
): Promise<{ files: Gap[]; unsearched: Gap[] }> {
  const placeAt = new Map(places.map((place) => [place.path, place]));
  const folders = places.filter(({ isFolder }) => isFolder);
  const files: Gap[] = [];
  const onRecord = (record: string): void => {
    const path = record.slice('./'.length).replaceAll(sep, '/');
    const place = placeAt.get(path) ?? folders.find((folder) => isUnder(path, folder.path));
    if (place && !isCredentialPath(path)) files.push({ path, reason: place.reason });
  };
  const flags = [
    ...['--files-with-matches', '--fixed-strings', '--no-ignore', '--hidden'],
    reads === 'words' ? '--ignore-case' : '--case-sensitive',
    ...['.git', ...DEPENDENCY_FOLDERS].map((name) => `--glob=!${name}`),
    ...names.map((name) => `--regexp=${name}`),
  ];
  const deadline = AbortSignal.timeout(RIPGREP_MS);
  const limited = { ...context, signal: AbortSignal.any([context.signal, deadline]), warn: () => undefined };
  const unsearched = await runRipgrep({ folder: root, flags, files: [...placeAt.keys()], onRecord }, limited).then(
    () => [],
    (error: unknown) => {
      if (!deadline.aborted) throw error;
      const slow = folders.length > 0 ? folders : places;
      return slow.map((place) => ({ ...place, reason: `${place.reason}, no time to search it` }));
    },
  );
  return { files: files.sort(byPath), unsearched };
}

/** The index spares masking a file anew. Of a notebook it has only the cells. */
function indexedText(tree: Scanned, path: string): string | undefined {
  const file = tree instanceof Listing || builtInLanguage(path)?.sourceIn ? undefined : tree.file(path);
  return file?.language ? file.source.text(file) : undefined;
}

/** A name counts only if it is still there once secrets are masked. */
async function mentionsIn(tree: Scanned, gap: Gap, query: GapQuery, { signal }: CallContext): Promise<Mention[]> {
  const { path } = gap;
  const longestFirst = query.names.toSorted((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(escapeRegex).join('|'), query.reads === 'words' ? 'giu' : 'gu');
  const used = new Set<string>();
  const file = { absolutePath: join(listingIn(tree).root, path), relativePath: path };
  const indexed = indexedText(tree, path);
  if (indexed !== undefined && !matchAt(pattern, indexed, 0)) return [];
  const asText = indexed === undefined ? sourceOfFile(file, signal) : sourceOfMasked(indexed, path);
  const source = asText ?? sourceOfFile(file, signal, 'utf-8')!;
  const mentions = new Map<string, Mention>();
  for await (const lines of lineBatches(source)) {
    for (const { text, number: line } of lines) {
      if (query.reads !== 'words' && !query.names.some((name) => text.includes(name))) continue;
      for (const { name, index: around, isUse } of spellingsIn(text, pattern, query)) {
        if (used.has(name) || query.isKnown?.(path, line, name)) continue;
        if (isUse) used.add(name);
        else if (mentions.has(name)) continue;
        const shown = asText ? lineWindow(text, { around, width: LINE_CHARS, path }).trim() : '';
        mentions.set(name, { ...gap, name, line, text: shown });
      }
    }
    if (used.size >= query.names.length) break;
  }
  return [...mentions.values()];
}

async function searchTree(tree: Scanned, query: GapQuery, context: CallContext): Promise<GapFindings> {
  const listing = listingIn(tree);
  const { isNone, reads = 'code', under = listing.top } = query;
  const pace = new Pace(context.signal);
  const gaps = [...(await unanalysedFiles(tree, reads, pace)), ...unlistedPlaces(listing)].filter(
    (gap) => isUnder(gap.path, under) && (isNone || gap.isOwnCode),
  );
  const open = gaps.filter(({ isClosed }) => !isClosed);
  const [listed, ignored] = [
    open.filter(({ reason }) => reason !== 'ignored'),
    open.filter(({ reason, isOwnCode }) => reason === 'ignored' && (isOwnCode || !query.isOwnOnly)),
  ];
  const places = [...narrowed(tree, listed, query), ...ignored];
  const isFew =
    places.length <= FEW_FILES && !places.some(({ isFolder, reason }) => isFolder || reason.startsWith('over '));
  const { files, unsearched } = isFew
    ? { files: places, unsearched: [] }
    : await spelling(listing, places, query, context);
  const code = files.filter(({ path }) => mayBeCode(path));
  const ordered = isNone ? [...new Set([...code, ...files])] : code;
  const most = MAX_READ_FILES + query.names.length;
  const mentions: Mention[] = [];
  for (const file of ordered.slice(0, most)) {
    if (pace.isDue) await pace.rest();
    const found = await mentionsIn(tree, file, query, context).catch(() => void context.signal.throwIfAborted());
    if (found) mentions.push(...found);
    else unsearched.push({ path: file.path, reason: 'unreadable' });
  }
  const closed = gaps.filter(({ isClosed }) => isClosed);
  return { mentions, unsearched: isNone ? [...closed, ...unsearched, ...ordered.slice(most)] : [] };
}

/**
 * Where some names are spelled in the gaps of a snapshot, by address. With a listing alone, a file's name tells if it
 * is a gap.
 */
export async function searchGaps(scanned: Scanned, query: GapQuery, context: CallContext): Promise<GapFindings> {
  if (query.names.length === 0) return { mentions: [], unsearched: [] };
  const findings = await searchTree(scanned, query, context);
  if (scanned instanceof Listing || query.under) return findings;
  for (const { tree } of scanned.members.slice(1)) {
    const addressOf = (path: string): string => scanned.addressOf({ source: tree, path });
    const isKnown: GapQuery['isKnown'] = (path, ...rest) => query.isKnown?.(addressOf(path), ...rest) === true;
    const { mentions, unsearched } = await searchTree(new Snapshot([{ tree }]), { ...query, isKnown }, context);
    findings.mentions.push(...mentions.map((each) => ({ ...each, path: addressOf(each.path) })));
    findings.unsearched.push(...unsearched.map((each) => ({ ...each, path: addressOf(each.path) })));
  }
  return findings;
}

function describeMentions(mentions: Mention[]): string[] {
  const code = mentions.filter(({ path }) => mayBeCode(path));
  const placeOf = ({ path, line, reason }: Mention): string => `${path}:${line} (${reason})`;
  const lines = [
    ...code.slice(0, SHOWN.lines).map((each) => `${placeOf(each)}${each.text && `| ${each.text}`}`),
    someOf(code.slice(SHOWN.lines).map(placeOf), SHOWN.code),
    someOf(mentions.filter((each) => !code.includes(each)).map(placeOf), SHOWN.others),
  ];
  const names = someOf([...new Set(mentions.map(({ name }) => name))]);
  return mentions.length > 0 ? [[`Not analysed, but holding ${names}:`, ...lines.filter(Boolean)].join('\n  ')] : [];
}

/** Adds to the reply what `searchGaps` finds, and nothing if it finds nothing. */
export async function warnOfGaps(tree: Scanned, query: GapQuery, context: CallContext): Promise<GapFindings> {
  const findings = await searchGaps(tree, query, context);
  for (const text of describeMentions(findings.mentions)) context.warn(text);
  const places = findings.unsearched.map(({ path, isFolder, reason }) => `${path}${isFolder ? '/' : ''} (${reason})`);
  if (places.length > 0) context.warn(`Not searched: ${someOf(places, SHOWN.unsearched)}.`);
  return findings;
}
