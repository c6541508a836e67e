// Paths from a root: forward slashes on every system, and the root itself is empty.

export function childPath(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

export function parentPath(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** A path as seen from a folder that holds it. */
export const pathBelow = (folder: string, path: string): string => (folder ? path.slice(folder.length + 1) : path);

/** Whether `path` is `folder` or lies below it. Both are from the root. */
export function isUnder(path: string, folder: string): boolean {
  return folder === '' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'));
}

/** Whether any part of `path` below the folder `under` starts with a dot. */
export function isHidden(path: string, under = ''): boolean {
  return under ? path.includes('/.', under.length) : path.startsWith('.') || path.includes('/.');
}

/** What a file is imported as: `tax` for `tax.ts` and for `tax/index.ts`. */
export function stemOf(path: string): string {
  const stem = nameOf(path).replace(/(?<=.)\.[^.]*$/, '');
  return (/^(?:index|__init__|mod)$/.test(stem) && nameOf(parentPath(path))) || stem;
}

/** Orders files that each have a path of their own. */
export const byPath = (a: { path: string }, b: { path: string }): number => (a.path < b.path ? -1 : 1);
