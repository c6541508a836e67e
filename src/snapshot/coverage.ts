// The one account of what an index does not hold, and why. `gap-search.ts` looks for names there.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Pace } from '../platform/pace.js';
import { groupBy, tally } from '../platform/collections.js';
import { readEntry } from '../files/listing/entry.js';
import { Listing } from '../files/listing/listing.js';
import { readSmallFile } from '../files/listing/small-files.js';
import { pathWithin } from '../files/location.js';
import { childPath, isHidden, isUnder, nameOf, parentPath } from '../files/paths.js';
import { type FileRole, holdsFixtures, roleOfPath } from '../files/roles.js';
import { builtInLanguage, languages } from '../languages/all.js';
import type { FileRef, Problem } from '../model/tree.js';
import { isDependency, isNamedAsSource } from '../store/skip-rules.js';
import type { Snapshot } from '../model/snapshot.js';

/** Compressed, so that no search could find a name in them. */
const OPAQUE =
  /\.(png|jpe?g|gif|webp|avif|ico|pdf|woff2?|[ot]tf|eot|mp[34]|ogg|wav|web[mp]|mov|zip|t?gz|bz2|xz|zst|7z|jar|whl)$/i;
/** The withheld files that may name a function. Keys, logins and histories do not. */
const WITHHELD_SETTINGS = /\.env|\.(json|ya?ml|toml|ini|txt|properties|sql|tfvars)$/i;
const NOT_CODE: FileRole[] = ['docs', 'data', 'translation'];
const NOT_CODE_FILE =
  /\.(s?css|less|svg|map|lock|sum|snap|json|ya?ml|txt|md|rst|log|csv|po|[ao]|so|dll|exe|pyc|class|wasm)$/i;
/** Copies of the project's own code, whose every call would be reported twice. */
const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|obj|coverage|__pycache__)(\/|$)/;
/** The marks that tools leave in a cache and in a virtual environment. */
const FOREIGN_FOLDER_MARKS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

const NO_GAP: Record<Reading, string[]> = {
  code: ['lock file'],
  words: ['no parser', 'partly parsed', 'mixed languages'],
};

export interface Gap {
  path: string;
  reason: string;
  isFolder?: boolean;
  /** Nothing can or may be read from it. */
  isClosed?: boolean;
  /** It may hold code that is not vendored, built or a fixture. */
  isOwnCode?: boolean;
}

/** `code` is what the graph and the outlines hold. `words` are those of any text file. */
export type Reading = 'code' | 'words';

/** How much of a folder an index holds, and what it lacks. */
export interface Coverage extends Record<Problem['kind'], Gap[]> {
  /** Those not skipped. */
  files: number;
  symbols: number;
}

/** The reason without the details of one file. */
const causeOf = ({ reason }: Gap): string => reason.replace(/(?: at line |: | \().*/s, '');

export const groupByReason = (gaps: Gap[]): Map<string, Gap[]> => groupBy(gaps, causeOf);

export function countByReason(gaps: Gap[]): Record<string, number> {
  return Object.fromEntries(tally(gaps.map(causeOf)));
}

/** So that a thousand images do not bury one source file. */
function rarestFirst(gaps: Gap[]): Gap[] {
  return [...groupByReason(gaps).values()].sort((a, b) => a.length - b.length).flat();
}

export function coverageOf(index: Snapshot, under: string): Coverage {
  const coverage: Coverage = { files: 0, symbols: 0, skipped: [], partial: [] };
  for (const { path, symbols, problem } of index.files()) {
    if (!isUnder(path, under)) continue;
    if (problem) coverage[problem.kind].push({ path, reason: problem.reason });
    if (problem?.kind !== 'skipped') coverage.files++;
    coverage.symbols += symbols;
  }
  for (const { path, reason } of index.listing.omissions(under)) {
    if (reason === 'unreadable') coverage.skipped.push({ path, reason });
  }
  return { ...coverage, skipped: rarestFirst(coverage.skipped), partial: rarestFirst(coverage.partial) };
}

/** Templates, notebooks and languages that no grammar reads are code too. */
export function mayBeCode(path: string): boolean {
  if (isNamedAsSource(path)) return true;
  return !NOT_CODE_FILE.test(path) && !NOT_CODE.includes(roleOfPath(path));
}

const isOwnCode = (path: string): boolean => mayBeCode(path) && roleOfPath(path) !== 'vendored' && !holdsFixtures(path);

/** By the id of each language whose uses of names are read, whether its files may hold other code too. */
const hasOtherCode = new Map(
  languages.flatMap((each) => ('scan' in each && !each.rules ? [] : [[each.id, each.hasOtherCode === true]])),
);

function gapOf({ path, problem, language = '' }: Pick<FileRef, 'path' | 'problem' | 'language'>): Gap | undefined {
  if (problem?.reason === 'binary' || problem?.reason === 'unreadable') {
    // Source that reads as binary is in an encoding that a search would not match.
    return { path, reason: problem.reason, isClosed: problem.reason === 'unreadable' || isNamedAsSource(path) };
  }
  if (!problem && hasOtherCode.has(language))
    return hasOtherCode.get(language) ? { path, reason: 'mixed languages', isOwnCode: isOwnCode(path) } : undefined;
  const reason = problem?.kind === 'skipped' ? problem.reason : problem ? 'partly parsed' : 'no parser';
  const isBuilt = reason === 'minified' && roleOfPath(path) === 'generated';
  return { path, reason, isOwnCode: !isBuilt && isOwnCode(path) };
}

/** Each list lasts until something in it changes. */
const known = new WeakMap<readonly object[], Gap[]>();

function knownFor<Item extends object>(items: readonly Item[], gapsOf: (item: Item) => Gap[] | Gap | undefined): Gap[] {
  return (
    known.get(items) ??
    known
      .set(
        items,
        items.flatMap((item) => gapsOf(item) ?? []),
      )
      .get(items)!
  );
}

/** The listed files that a reading does not cover in full. Installed packages are no part of the project. */
export async function unanalysedFiles(tree: Snapshot | Listing, reading: Reading, pace: Pace): Promise<Gap[]> {
  const { top } = tree instanceof Listing ? tree : tree.listing;
  const files: readonly Pick<FileRef, 'path' | 'problem' | 'language'>[] = (
    tree instanceof Listing ? tree : tree.home
  ).files();
  if (!known.has(files)) {
    const gaps = await pace.map(files, (file) => {
      const { path } = file;
      if (isDependency(path, top) || OPAQUE.test(path)) return undefined;
      return gapOf(tree instanceof Listing ? { path, language: builtInLanguage(path)?.id } : file);
    });
    known.set(
      files,
      gaps.filter((gap) => gap !== undefined),
    );
  }
  return known.get(files)!.filter(({ reason }) => !NO_GAP[reading].includes(reason));
}

function linkOut({ root, top }: Listing, path: string): Gap | undefined {
  const absolutePath = join(root, path);
  if (isDependency(path, top) || !existsSync(absolutePath)) return undefined;
  if (pathWithin(root, realpathSync.native(absolutePath)) !== undefined) return undefined;
  const isFolder = statSync(absolutePath).isDirectory();
  return isFolder || mayBeCode(path) ? { path, isFolder, reason: 'links out of the root', isClosed: true } : undefined;
}

function emptySubmodules(listing: Listing, settings: string): Gap[] {
  const named = (readSmallFile(join(listing.root, settings)) ?? '').matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm);
  return [...named]
    .map(([, path]) => childPath(parentPath(settings), path!))
    .filter((path) => listing.entry(path)?.type === 'folder' && listing.children(path).length === 0)
    .map((path) => ({ path, isFolder: true, reason: 'submodule not checked out', isClosed: true }));
}

/** What is on disk, or belongs there, and that the listing leaves out. Another worktree is another project. */
export function unlistedPlaces(listing: Listing): Gap[] {
  const { root, top } = listing;
  const isForeign = (folder: string): boolean =>
    FOREIGN_FOLDER_MARKS.some((mark) => existsSync(join(root, folder, mark)));
  const omitted = knownFor(listing.omissions(), ({ path, isFolder, reason }): Gap | [] => {
    if (reason === 'unreadable') return { path, isFolder, reason, isClosed: true };
    if (reason === 'credential' && (isFolder ? nameOf(path) !== '.git' : WITHHELD_SETTINGS.test(nameOf(path))))
      return { path, isFolder, reason: 'may hold credentials', isClosed: true };
    if (reason !== 'ignored' || isDependency(path, top) || OPAQUE.test(path) || (isFolder && isForeign(path)))
      return [];
    // Ripgrep would follow a link that it is given, and wait on a pipe.
    if (!isFolder && readEntry(root, path, '')?.type !== 'file') return [];
    const isBuilt = BUILD_OUTPUT.test(path) || isHidden(path, top);
    return { path, isFolder, reason, isOwnCode: !isBuilt && isOwnCode(isFolder ? `${path}/code` : path) };
  });
  const missing = knownFor(listing.entries(), ({ path, name, type }) =>
    type === 'link' ? linkOut(listing, path) : name === '.gitmodules' ? emptySubmodules(listing, path) : undefined,
  );
  return [...omitted, ...missing];
}
