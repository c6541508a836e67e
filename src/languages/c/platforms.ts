// Which build a file belongs to, as far as its path tells.
import { LRUCache } from 'lru-cache';
import { roleOfPath } from '../../files/roles.js';
import { nameOf, parentPath } from '../../files/paths.js';

const CACHED_PATHS = 10_000;

/** Operating systems and processors. The first of each list stands for the build that is assumed. */
const AXES = [
  [
    /^(?:linux|unix|posix)$/,
    /^(?:win|win32|win64|windows|msvc|mingw)$/,
    /^(?:darwin|macos|osx|apple|ios)$/,
    /^(?:(?:free|net|open)?bsd|sunos|solaris|aix|ibmi|os390|zos|haiku|hurd|qnx|cygwin|vms|os400|amiga|fuchsia|android|wasi)$/,
  ],
  [
    /^(?:x86|x64|amd64|i386)$/,
    /^(?:arm|arm64|aarch64|riscv|mips|powerpc|ppc|s390|sparc|m68k|loongarch|xtensa|parisc)$/,
  ],
];

/** For each axis, the word of the path that names a platform, the assumed one being ''. */
function readPlatform(path: string): (string | undefined)[] {
  const words = path
    .toLowerCase()
    .replace(/(^|\/)include\/(?:uapi\/)?linux\//, '$1')
    .split(/[^a-z\d]+/)
    .reverse();
  const arch = /(?:^|\/)arch\/(\w+)\//.exec(path)?.[1];
  return AXES.map((groups, axis) => {
    const word = (axis === 1 ? arch : undefined) ?? words.find((each) => groups.some((group) => group.test(each)));
    const group = word === undefined ? -1 : groups.findIndex((each) => each.test(word));
    return group === 0 ? '' : group > 0 && group < groups.length - 1 ? String(group) : word;
  });
}

const platforms = new LRUCache<string, (string | undefined)[]>({ max: CACHED_PATHS, memoMethod: readPlatform });
const platformOf = (path: string): (string | undefined)[] => platforms.memo(path);

export const isForeign = (path: string): boolean => platformOf(path).some(Boolean);

export function canCoexist(a: string, b: string): boolean {
  const other = platformOf(b);
  // Code for another Unix builds on what is common to all of them.
  const fits = (own?: string, theirs?: string): boolean => own === undefined || theirs === undefined || own === theirs;
  return platformOf(a).every(
    (own, axis) => fits(own, other[axis]) || (axis === 0 && own !== '1' && other[0] !== '1' && !(own && other[0])),
  );
}

function sharedFolders(a: string, b: string): number {
  const others = parentPath(b).split('/');
  const differing = parentPath(a)
    .split('/')
    .findIndex((folder, at) => !folder || folder !== others[at]);
  return differing < 0 ? others.length : differing;
}

/** The candidates that suit a use in `from` best: by platform, then by not being a test's, then by nearness. */
export function bestFor<Item>(items: Item[], from: string, pathOf: (item: Item) => string): Item[] {
  if (items.length < 2) return items;
  const own = platformOf(from);
  const ranks = items.map((item) => {
    const path = pathOf(item);
    const platform = platformOf(path);
    const fit = platform.every((each, axis) => each === undefined || each === (own[axis] ?? ''))
      ? 2
      : Number(platform.every((each) => !each));
    const isStray = roleOfPath(path) === 'test' && roleOfPath(from) !== 'test';
    const isExact = own.some(Boolean)
      ? platform.some((each, axis) => each && each === own[axis])
      : /\blinux\b/.test(nameOf(path));
    return 1000 * fit + 500 * Number(isExact) - 100 * Number(isStray) + sharedFolders(path, from);
  });
  const best = ranks.reduce((a, b) => Math.max(a, b));
  return items.filter((_, at) => ranks[at] === best);
}
