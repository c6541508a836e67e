import type { FileRef } from '../model/tree.js';
import type { FileRole } from '../files/roles.js';
import { globsMatcher } from '../files/globs.js';
import { isUnder } from '../files/paths.js';

export const GLOB_SIGN = /[*?{]/;

/** Which files to rank. Paths are from the root. Word frequencies are counted within it. */
export interface Scope {
  /** A folder or a file; empty for the whole root. */
  under?: string;
  /** A start of the path, which need not end at a slash. */
  prefix?: string;
  /** Starts of the path or globs, of which one must fit. With several repositories, one may start with `name::`. */
  paths?: string[];
  /** Ends of the path, in lower case, of which one must fit; and those of which none may. */
  endings?: string[];
  otherEndings?: string[];
  /** A part of the path, in any case, with `*` for any text. */
  filePattern?: string;
  /** Folders or files to leave out. */
  exclude?: string[];
  /** Ids of languages to keep. */
  languages?: string[];
  /** Kinds of file to keep. */
  roles?: FileRole[];
}

export function filterOf(
  scope: Scope,
): (file: Pick<FileRef, 'path' | 'language'>, role: FileRole, repository?: string) => boolean {
  const { under = '', prefix = '', filePattern = '', exclude = [], languages, roles } = scope;
  const parts = filePattern.toLowerCase().split('*').filter(Boolean);
  const { paths, endings, otherEndings } = scope;
  const tests = paths?.map(pathTest);
  const endsWithAny = (path: string, ends: string[]): boolean => ends.some((end) => path.toLowerCase().endsWith(end));
  return ({ path, language }, role, repository) =>
    (!tests || tests.some((fits) => fits(path, repository))) &&
    (!endings || endsWithAny(path, endings)) &&
    (!otherEndings || !endsWithAny(path, otherEndings)) &&
    (!roles || roles.includes(role)) &&
    isUnder(path, under) &&
    path.startsWith(prefix) &&
    !exclude.some((folder) => isUnder(path, folder)) &&
    (!languages || languages.includes(language ?? '')) &&
    (parts.length === 0 || holdsInOrder(path.toLowerCase(), parts));
}

export function splitScopedPath(text: string): { source?: string; start: string } {
  const [, source, start = text] = /^(.+?)::(.*)$/.exec(text) ?? [];
  return { source, start };
}

/** A root's name may end in a version, which the caller need not give. */
export const isNameOf = (given: string, root = ''): boolean => root === given || root.startsWith(`${given}@`);

function pathTest(text: string): (path: string, repository?: string) => boolean {
  const { source, start } = splitScopedPath(text);
  const fits = GLOB_SIGN.test(start) ? globsMatcher([start]) : (path: string): boolean => path.startsWith(start);
  return (path, repository) => (source === undefined || isNameOf(source, repository)) && fits(path);
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
