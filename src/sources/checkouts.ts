// Finds the repositories in a folder of checkouts.
import { join } from 'node:path';
import { childrenOf } from '../files/folder-children.js';
import { childPath } from '../files/paths.js';
import { manifestKindOf } from '../manifests/all.js';
import { resolvedFolder } from './roots.js';

/** Deep enough for `github.com/owner/name`. */
const MAX_DEPTH = 3;

/** A Makefile may only drive the projects below it. */
const marksProject = (name: string): boolean =>
  /^\.(git|hg|jj)$/.test(name) || (manifestKindOf(name)?.languages.length ?? 0) > 0;

export interface Checkout {
  /** Its path from the folder of checkouts, such as `api` or `acme/api`. */
  name: string;
  /** Absolute, with links resolved. */
  path: string;
}

function projectsIn(parent: Checkout, depth: number): Checkout[] {
  return childrenOf(parent.path).flatMap((child) => {
    // A link deeper down may be a stranger's, and lead anywhere.
    const isFolder = child.isDirectory() || (depth === 1 && child.isSymbolicLink());
    const path = isFolder && !/^\.|^node_modules$/.test(child.name) && resolvedFolder(join(parent.path, child.name));
    if (!path) return [];
    const folder = { name: childPath(parent.name, child.name), path };
    const names = childrenOf(path).map(({ name }) => name);
    if (names.some(marksProject)) return folder;
    if (child.isSymbolicLink()) return [];
    const inner = depth < MAX_DEPTH ? projectsIn(folder, depth + 1) : [];
    return inner.length === 0 && depth === 1 && names.length > 0 ? folder : inner;
  });
}

/** Each subfolder, unless it only holds projects of its own, as the folder of an owner or an npm scope does. */
export function checkoutsIn(folder: string): Checkout[] {
  return projectsIn({ name: '', path: folder }, 1);
}
