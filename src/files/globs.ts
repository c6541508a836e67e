import { ToolError } from '../platform/errors.js';
import { asBytes, IgnoreFile, MAX_GLOB_CHARS } from './listing/ignore-file.js';
import { nameOf, parentPath } from './paths.js';

/** Brackets are a class of characters, and also part of a name such as `app/[id]`. */
const readingsOf = (glob: string): string[] => [
  ...new Set([glob, glob.replace(/\\.|[[\]]/g, (token) => (token.length > 1 ? token : `\\${token}`))]),
];

function checkLength(glob: string): void {
  if (glob.length > MAX_GLOB_CHARS)
    throw new ToolError('too_large', `A glob holds at most ${MAX_GLOB_CHARS} characters. Send a shorter one.`);
}

/** Tests a path against globs that start where the path does. A glob that matches a folder covers all in it. */
export function globsMatcher(globs: string[]): (path: string, isFolder?: boolean) => boolean {
  globs.forEach(checkLength);
  const rules = new IgnoreFile('', globs.flatMap((glob) => readingsOf(glob.replace(/^\.\//, '/'))).join('\n'));
  const matches = (path: string, isFolder = false): boolean =>
    path !== '' && (rules.ignores(path, nameOf(path), isFolder) ?? matches(parentPath(path), true));
  return globs.length > 0 ? (path, isFolder) => matches(asBytes(path), isFolder) : () => false;
}

/** A glob as `find` reads one, where `*` matches a slash and a leading dot too, with `{a,b}` added. */
export async function findGlob(glob: string, ignoresCase = false): Promise<RegExp> {
  checkLength(glob);
  const { default: picomatch } = await import('picomatch');
  const options = { bash: true, dot: true, posix: true, nonegate: true, nocase: ignoresCase };
  return picomatch.makeRe(
    glob.replace(/\\.|[()|]/g, (token) => (token.length > 1 ? token : `\\${token}`)),
    options,
  );
}

/** Each star can multiply the time that a match takes. */
export const canBeSlow = (glob = ''): boolean => glob.split(/\*+/).length > 4;

/** The glob that matches only folders of this name or path. */
export const folderGlob = (folder: string): string => folder.replace(/\/*$/, '/');
