import { nameOf, parentPath } from '../listing/entry.js';
import { IgnoreFile } from '../listing/ignore-file.js';

/** Tests a path against globs that start where the path does. A glob that matches a folder covers all in it. */
export function globsMatcher(globs: string[]): (path: string, isFolder?: boolean) => boolean {
  const rules = new IgnoreFile('', globs.map((glob) => glob.replace(/^\.\//, '/')).join('\n'));
  const matches = (path: string, isFolder = false): boolean =>
    path !== '' && (rules.ignores(path, nameOf(path), isFolder) ?? matches(parentPath(path), true));
  return globs.length > 0 ? matches : () => false;
}
