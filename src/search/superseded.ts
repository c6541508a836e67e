import { groupBy } from '../platform/collections.js';

const VERSION_FOLDER = /(?<=^|\/)v\d+\//;

/** A copy shares at least this many file names with what replaced it. */
const MIN_SHARED_FILES = 3;

/** `api/v3/` for a path in it; otherwise empty. */
export function versionFolderOf(path: string): string {
  const match = path.includes('v') ? VERSION_FOLDER.exec(path) : null;
  return match ? path.slice(0, match.index + match[0].length) : '';
}

/** The folders that hold an old version of the code beside them: `v3/` beside `v4/`, or a `v1/` that repeats its parent. */
export function supersededFolders(paths: string[]): Set<string> {
  const pathsOfFolder = groupBy(paths, versionFolderOf);
  pathsOfFolder.delete('');
  const versions = [...pathsOfFolder].map(([folder, held]) => {
    const parent = folder.slice(0, folder.lastIndexOf('v'));
    return { folder, parent, held, version: parseInt(folder.slice(parent.length + 1)) };
  });
  const newest = new Map(
    versions.toSorted((a, b) => a.version - b.version).map(({ parent, version }) => [parent, version]),
  );
  const all = new Set(versions.some(({ version }) => version === 1) ? paths : []);
  const old = versions.filter(({ folder, parent, held, version }) => {
    const repeated = version === 1 ? held.filter((path) => all.has(parent + path.slice(folder.length))) : [];
    return version < newest.get(parent)! || repeated.length >= MIN_SHARED_FILES;
  });
  return new Set(old.map(({ folder }) => folder));
}
