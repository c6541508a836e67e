// Which version of a dependency a project uses. Files are read, and nothing is run.
import { dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { readEntry } from '../files/listing/entry.js';
import { pathWithin } from '../files/location.js';
import { readText } from '../files/text.js';
import { ecosystemOf, manifestAt } from '../manifests/all.js';
import { type LockKind, lockKinds } from '../manifests/lock-files.js';
import { normalizePythonName } from '../manifests/python.js';
import { parsePackageRequest } from './names.js';
import type { Ecosystem } from './release.js';
import { namesIn, sitePackagesOf, virtualEnvironmentsIn } from './virtual-environments.js';

const MAX_FILE_BYTES = 64 * 2 ** 20;
const MAX_SUBFOLDERS = 100;
const EXACT = /^\d[\w.+!-]*$/;

export interface ProjectVersion {
  /** A manifest may give a range. */
  version: string;
  /** The lock file or the manifest that gives it, from the project's top. Absent if it is installed. */
  file?: string;
  /** Lock files that could not be parsed. */
  unread?: string[];
}

/** A large lock file takes a tenth of a second to parse. */
const parsedLocks = new LRUCache<string, { stamp: number; lock: unknown }>({ max: 4, ttl: 60_000, ttlAutopurge: true });

/** A link may lead out of the project. */
function plainText(folder: string, name: string): string | undefined {
  const entry = readEntry(folder, name, name);
  try {
    return entry?.type === 'file' && entry.size <= MAX_FILE_BYTES ? readText(join(folder, name)) : undefined;
  } catch {
    return undefined;
  }
}

function parsedLock(kind: LockKind, folder: string, name: string): unknown {
  const [path, stamp] = [join(folder, name), readEntry(folder, name, name)?.stamp ?? NaN];
  const known = parsedLocks.get(path);
  if (known?.stamp === stamp) return known.lock;
  const lock = kind.parse(plainText(folder, name) ?? '');
  parsedLocks.set(path, { stamp, lock });
  return lock;
}

function installedIn(folder: string, ecosystem: Ecosystem, name: string): (string | undefined)[] {
  if (ecosystem === 'pypi') {
    return virtualEnvironmentsIn(folder)
      .flatMap(sitePackagesOf)
      .flatMap(namesIn)
      .map((entry) => /^([^-]+)-([^-]+)\.dist-info$/.exec(entry))
      .map((match) => (match && normalizePythonName(match[1]!) === name ? match[2] : undefined));
  }
  // The second is where pnpm keeps what the workspace's other packages depend on.
  return ['node_modules', 'node_modules/.pnpm/node_modules'].map((modules) => {
    const manifest = manifestAt('package.json', plainText(join(folder, modules, name), 'package.json'));
    // Under an alias, the folder holds another package.
    return manifest?.name === name ? manifest.version : undefined;
  });
}

function versionAmong(folders: string[], ecosystem: Ecosystem, name: string, top: string): ProjectVersion | undefined {
  const installed = folders
    .flatMap((folder) => installedIn(folder, ecosystem, name))
    .find((each) => EXACT.test(each ?? ''));
  if (installed) return { version: installed };

  const id = ecosystem === 'npm' ? 'npm' : 'python';
  const files = folders.flatMap((folder) => {
    const lists = readEntry(folder, 'requirements', '')?.type === 'folder' ? namesIn(join(folder, 'requirements')) : [];
    const names = [...namesIn(folder), ...lists.map((each) => `requirements/${each}`)];
    return names.map((each) => ({ folder, name: each, path: pathWithin(top, join(folder, each))! }));
  });
  const declared = files.flatMap((file) => {
    const manifest =
      ecosystemOf(file.path) === id ? manifestAt(file.path, plainText(file.folder, file.name)) : undefined;
    const range = manifest?.requires?.get(name);
    return range === undefined ? [] : { ...file, range };
  });
  const unread: string[] = [];
  for (const file of files) {
    const kind = lockKinds.find((each) => each.ecosystem === id && each.fileName.test(file.name));
    if (!kind) continue;
    const folder = pathWithin(file.folder, declared[0]?.folder ?? folders[0]!) ?? '';
    try {
      const versions = kind.versions(parsedLock(kind, file.folder, file.name), {
        name,
        folder,
        range: declared[0]?.range,
      });
      const [version] = versions
        .filter((each): each is string => EXACT.test(each ?? ''))
        .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }));
      if (version) return { version, file: file.path };
    } catch {
      unread.push(file.path);
    }
  }
  const usable = declared.flatMap(({ range, path }) => {
    const version = /\d/.test(range) ? parsePackageRequest(ecosystem, `${name}@${range}`)?.version : undefined;
    return version ? { version, file: path, unread } : [];
  });
  // A pin in a list of requirements beats the range that it was compiled from.
  return usable.find(({ version }) => EXACT.test(version)) ?? usable[0];
}

function foldersUpTo(folder: string, top: string): string[] {
  return pathWithin(top, folder) ? [folder, ...foldersUpTo(dirname(folder), top)] : [folder];
}

/**
 * What is installed, else locked, else declared, from `folder` up to `top`. Failing that, in a folder just below, as
 * where a repository keeps its frontend and its backend apart.
 */
export function projectVersion(
  ecosystem: Ecosystem,
  name: string,
  folder: string,
  top: string,
): ProjectVersion | undefined {
  const above = foldersUpTo(folder, top);
  const own = versionAmong(above, ecosystem, name, top);
  if (own) return own;
  const below = namesIn(folder).filter(
    (each) => !/^\.|^node_modules$/.test(each) && readEntry(folder, each, each)?.type === 'folder',
  );
  for (const each of below.slice(0, MAX_SUBFOLDERS)) {
    const found = versionAmong([join(folder, each)], ecosystem, name, top);
    if (found) return found;
  }
  return undefined;
}
