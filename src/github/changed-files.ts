import { isCredentialPath } from '../files/credential-files.js';
import { lineWindow } from '../files/numbered-source.js';
import { maskSecrets } from '../files/secrets.js';
import { formatPatch, parsePatch } from './patch-lines.js';
import { sizeOf, takeWithin } from './portions.js';

/** GitHub lists no more files of one pull request or commit. */
export const MAX_LISTED_FILES = 3000;
// What a line costs beside its text: the break, and its share of hunk headers.
const LINE_OVERHEAD_CHARS = 6;

export interface ChangedFile {
  path: string;
  /** Before a rename. */
  previousPath?: string;
  status: string;
  additions: number;
  deletions: number;
  /** Unified diff hunks with no file header, secrets masked. A pure rename has none. */
  patch?: string;
  /** Why a file that changed has no patch. */
  patchMissing?: 'too large for GitHub' | 'binary or empty' | 'may hold credentials';
}

interface DiffEntry {
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  patch?: string;
}

export function changedFileOf({
  filename: path,
  previous_filename: previousPath,
  patch,
  ...entry
}: DiffEntry): ChangedFile {
  const { status, additions, deletions } = entry;
  const file = { path, previousPath, status, additions, deletions };
  if (isCredentialPath(path) || isCredentialPath(previousPath ?? ''))
    return { ...file, patchMissing: 'may hold credentials' };
  if (patch) return { ...file, patch: maskPatch(patch, path) };
  if (additions + deletions > 0) return { ...file, patchMissing: 'too large for GitHub' };
  return status === 'renamed' ? file : { ...file, patchMissing: 'binary or empty' };
}

/** Masked as the file's own text would be: without the sign that starts each line. */
function maskPatch(patch: string, path: string): string {
  const lines = patch.split('\n');
  const masked = maskSecrets(lines.map((line) => line.slice(1)).join('\n'), path).split('\n');
  return lines.map((line, position) => line.slice(0, 1) + masked[position]).join('\n');
}

/** Where a page of a diff starts. Both count from 1. */
export interface DiffPosition {
  startFile: number;
  patchLine: number;
}

export interface DiffPage {
  fileChanges: ChangedFile[];
  /** Absent on the last page. */
  nextFiles?: DiffPosition;
}

/** Whole files while they fit; a patch that is too large for any page comes in parts. `files` start at `startFile`. */
export function pageOfDiff(
  files: ChangedFile[],
  total: number,
  { startFile, patchLine }: DiffPosition,
  room: number,
): DiffPage {
  const [first] = files;
  if (!first) return { fileChanges: [] };
  const pageAfter = (count: number): DiffPosition | undefined =>
    startFile + count <= total ? { startFile: startFile + count, patchLine: 1 } : undefined;
  if (!first.patch || (patchLine === 1 && sizeOf(first) <= room)) {
    const fileChanges = takeWithin(files, room);
    return { fileChanges, nextFiles: pageAfter(fileChanges.length) };
  }
  const rest = parsePatch(first.patch)
    .slice(patchLine - 1)
    .map((line) => ({ ...line, text: lineWindow(line.text, { path: first.path }) }));
  const part = takeWithin(
    rest,
    room - sizeOf({ ...first, patch: '' }),
    ({ text }) => sizeOf(text) + LINE_OVERHEAD_CHARS,
  );
  return {
    fileChanges: [{ ...first, patch: formatPatch(part) }],
    nextFiles: part.length < rest.length ? { startFile, patchLine: patchLine + part.length } : pageAfter(1),
  };
}
