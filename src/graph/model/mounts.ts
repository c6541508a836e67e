// A graph that spans repositories holds each of the others under a folder of its own, which no real path starts like.
import { formatIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';

/** Sorts last, so the repository that was asked about comes first in every list. */
const MARK = '\uffff';

/** In hexadecimal, so that a name such as `acme/tests` adds no folder and gives no file a role. */
export const mountNamed = (source: string): string => MARK + Buffer.from(source).toString('hex');

/** The folder that a path's repository is held under; empty for the graph's own. */
export const mountOf = (path: string): string => (path.startsWith(MARK) ? path.split('/', 1)[0]! : '');

/** For sorting: what is in the repository of `from` comes first. */
export const foreignTo = (from: string, path: string): number => Number(mountOf(from) !== mountOf(path));

/** From the top of its own repository. */
export const withoutMount = (path: string): string => (mountOf(path) ? path.slice(mountOf(path).length + 1) : path);

/** The identifier of a path of the graph whose own repository is `home`. */
export function identifierAt(home: Pick<Root, 'name'>, path: string, symbol?: string): string {
  const mount = mountOf(path);
  if (!mount) return formatIdentifier(home, path, symbol);
  const name = Buffer.from(mount.slice(MARK.length), 'hex').toString();
  return formatIdentifier({ name }, withoutMount(path), symbol);
}

/** A path as replies give it: in another repository, as that file's identifier. */
export const shownPath = (path: string): string => (mountOf(path) ? identifierAt({ name: '' }, path) : path);
