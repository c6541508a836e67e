import { accessSync, constants, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { callersRegex, withinTimeLimit } from '../../files/bounded-regex.js';
import { canBeSlow, findGlob, folderGlob, globsMatcher } from '../../files/globs.js';
import type { Entry } from '../../files/listing/entry.js';
import { depthOf, type ListedFolder } from './entry-view.js';
import { count, flag, list, text } from '../fields.js';

const FILE_KINDS = {
  file: constants.S_IFREG,
  directory: constants.S_IFDIR,
  symlink: constants.S_IFLNK,
  block: constants.S_IFBLK,
  character: constants.S_IFCHR,
  pipe: constants.S_IFIFO,
  socket: constants.S_IFSOCK,
};
const KIND_NAMES = Object.keys(FILE_KINDS) as (keyof typeof FILE_KINDS)[];
const KIND_LETTERS = ['f', 'd', 'l', 'b', 'c', 'p', 's'];
const HOURS: Record<string, number> = { h: 1, d: 24, w: 24 * 7, m: 24 * 30 };
const BYTES: Record<string, number> = { c: 1, b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30 };
const POSIX_CLASSES: Record<string, string> = {
  ...{ alpha: 'A-Za-z', digit: '\\d', alnum: 'A-Za-z\\d', upper: 'A-Z', lower: 'a-z' },
  ...{ space: '\\s', blank: ' \\t', xdigit: 'A-Fa-f\\d', punct: '!-/:-@[-`{-~' },
};
const PERMISSION_BITS: Record<string, number> = {
  u: 0o700,
  g: 0o070,
  o: 0o007,
  a: 0o777,
  r: 0o444,
  w: 0o222,
  x: 0o111,
};

const shaped = (shape: RegExp, example: string, description: string): z.ZodOptional<z.ZodString> =>
  z.string().regex(shape, `write it like ${example}`).optional().describe(`${description}, such as ${example}.`);
const age = (description: string): z.ZodOptional<z.ZodString> =>
  shaped(/^\d+[hdwm]$/, '12h, 7d, 2w or 3m', description);
const size = (description: string): z.ZodOptional<z.ZodString> =>
  shaped(/^[+-]?\d+(\.\d+)?([cC]|[kKmMgG]?[bB]?)$/, '500c, 10k or 2M', description);

export const filterFields = z.object({
  name: text('A glob for the name; with a slash, for the path.'),
  iname: text('The same, ignoring case.'),
  names: list('Globs of which one must match; overrides name.'),
  pathPattern: text('A glob for the whole path, in which * matches slashes too.'),
  regex: text('A regular expression for the whole path or the name.'),
  regexType: z.enum(['posix-egrep', 'posix-extended', 'posix-basic']).optional().describe('Extended by default.'),
  type: z
    .enum([...KIND_LETTERS, ...KIND_NAMES, 'all'])
    .optional()
    .describe('The kind of entry.'),
  minDepth: count(0, 100, 'Skip entries less deep than this. The folder itself is at 0, and listed only if you say 0.'),
  maxDepth: count(1, 100, 'Go no deeper than this.'),
  excludeDir: list('Skip these folders.'),
  modifiedWithin: age('Changed within this time'),
  modifiedBefore: age('Not changed within this time'),
  accessedWithin: age('Read within this time'),
  sizeGreater: size('Files larger than this'),
  sizeLess: size('Files smaller than this'),
  permissions: shaped(
    /^[-/]?([0-7]{3,4}|[ugoa]*[=+][rwx]+(,[ugoa]*[=+][rwx]+)*)$/,
    '644, -u+x or /111',
    'As for find -perm',
  ),
  empty: flag('Only empty files and folders.'),
  executable: flag('Only what may be run or entered.'),
  readable: flag('Only what may be read.'),
  writable: flag('Only what may be written.'),
});

type Filters = z.output<typeof filterFields>;
type Test = (entry: Entry) => boolean;

export const kindOf = ({ mode }: Entry): string =>
  KIND_NAMES.find((kind) => FILE_KINDS[kind] === (mode & constants.S_IFMT)) ?? 'file';

const sinceOf = (time: string): number => Date.now() - parseInt(time, 10) * HOURS[time.at(-1)!]! * 3_600_000;
const bytesOf = (amount: string): number =>
  Math.abs(parseFloat(amount)) * BYTES[/[a-z]/.exec(amount.toLowerCase())?.[0] ?? 'c']!;

function permissionTest(permissions: string): Test {
  const bitsOf = (letters: string): number => [...letters].reduce((bits, letter) => bits | PERMISSION_BITS[letter]!, 0);
  const mode = permissions.replace(/^[-/]/, '');
  const clauses = mode.split(',').map((clause) => clause.split(/[=+]/));
  const wanted = /^\d/.test(mode)
    ? parseInt(mode, 8)
    : clauses.reduce((bits, [who, what]) => bits | (bitsOf(who || 'a') & bitsOf(what!)), 0);
  if (permissions[0] === '-') return (entry) => (entry.mode & wanted) === wanted;
  return permissions[0] === '/' ? (entry) => (entry.mode & wanted) !== 0 : (entry) => (entry.mode & 0o7777) === wanted;
}

function regexOf(posix: string, isBasic: boolean): RegExp {
  const source = posix.replace(/\[:(\w+):\]|\\.|[(){}|+?]/g, (token, className?: string) => {
    if (className) return POSIX_CLASSES[className] ?? token;
    // The basic syntax has it the other way round: these are plain unless escaped.
    if (!isBasic || !/[(){}|+?]$/.test(token)) return token;
    return token.length > 1 ? token.slice(1) : `\\${token}`;
  });
  return callersRegex('regex', `^(?:${callersRegex('regex', source).source})$`);
}

/** False where the disk refuses to tell. */
function askingDisk(root: string, ask: (absolutePath: string, entry: Entry) => boolean): Test {
  return (entry) => {
    try {
      return ask(join(root, entry.path), entry);
    } catch {
      return false;
    }
  };
}

async function nameTests(filters: Filters, { folder, pathOf }: ListedFolder): Promise<Test[]> {
  const onPath =
    (pattern: RegExp): Test =>
    (entry) =>
      [pathOf(entry), `./${pathOf(entry)}`, `${folder.root.path}/${entry.path}`].some((path) => pattern.test(path));
  const anyGlob = async (globs: string[], ignoresCase: boolean): Promise<Test> => {
    const testOf = async (glob: string): Promise<Test> => {
      const pattern = await findGlob(glob, ignoresCase);
      return glob.includes('/') ? (entry) => pattern.test(pathOf(entry)) : ({ name }) => pattern.test(name);
    };
    const tests = await Promise.all(globs.map(testOf));
    return tests.length === 1 ? tests[0]! : (entry) => tests.some((test) => test(entry));
  };
  const { name, iname, pathPattern, regex, regexType } = filters;
  const names = filters.names?.length ? filters.names : name ? [name] : [];
  const tests: Test[] = [];
  if (names.length > 0) tests.push(await anyGlob(names, false));
  if (iname) tests.push(await anyGlob([iname], true));
  if (pathPattern) tests.push(onPath(await findGlob(pathPattern)));
  if (regex) {
    const pattern = regexOf(regex, regexType === 'posix-basic');
    const matchesPath = onPath(pattern);
    tests.push((entry) => pattern.test(entry.name) || matchesPath(entry));
  }
  return tests;
}

function listedTests(filters: Filters, { pathOf, sizeOf }: ListedFolder): Test[] {
  const {
    type = 'all',
    minDepth,
    excludeDir,
    modifiedWithin,
    modifiedBefore,
    sizeGreater,
    sizeLess,
    permissions,
  } = filters;
  const tests: Test[] = [];
  const kind = KIND_NAMES[KIND_LETTERS.indexOf(type)] ?? type;
  if (kind !== 'all') tests.push((entry) => kindOf(entry) === kind);
  if (minDepth) tests.push((entry) => depthOf(pathOf(entry)) >= minDepth);
  if (excludeDir) {
    const isExcluded = globsMatcher(excludeDir.map(folderGlob));
    tests.push((entry) => !isExcluded(pathOf(entry), entry.type === 'folder'));
  }
  const [after, before] = [
    modifiedWithin ? sinceOf(modifiedWithin) : -Infinity,
    modifiedBefore ? sinceOf(modifiedBefore) : Infinity,
  ];
  if (modifiedWithin ?? modifiedBefore) tests.push(({ modifiedMs }) => modifiedMs >= after && modifiedMs < before);
  const [above, below] = [sizeGreater ? bytesOf(sizeGreater) : -1, sizeLess ? bytesOf(sizeLess) : Infinity];
  if (sizeGreater ?? sizeLess)
    tests.push((entry) => entry.type === 'file' && sizeOf(entry) > above && sizeOf(entry) < below);
  if (permissions) tests.push(permissionTest(permissions));
  return tests;
}

function diskTests({ accessedWithin, empty, executable, readable, writable }: Filters, root: string): Test[] {
  const access = (executable ? constants.X_OK : 0) | (readable ? constants.R_OK : 0) | (writable ? constants.W_OK : 0);
  const asks: Parameters<typeof askingDisk>[1][] = [];
  if (accessedWithin) asks.push((path) => lstatSync(path).atimeMs >= sinceOf(accessedWithin));
  if (empty)
    asks.push((path, { type, size }) =>
      type === 'folder' ? readdirSync(path).length === 0 : type === 'file' && size === 0,
    );
  // A link is not followed, since it may lead out of the root.
  if (access) asks.push((path, { type }) => type !== 'link' && accessSync(path, access) === undefined);
  return asks.map((ask) => askingDisk(root, ask));
}

/** The entries that pass every filter. */
export async function filterEntries(
  entries: readonly Entry[],
  filters: Filters,
  listed: ListedFolder,
): Promise<Entry[]> {
  const { minDepth = 0, maxDepth = Infinity, regex, name, iname, names = [], pathPattern } = filters;
  if (minDepth > maxDepth)
    throw new ToolError('invalid', `minDepth ${minDepth} is above maxDepth ${maxDepth}. Swap the two.`);
  const tests = await nameTests(filters, listed);
  const byName = (): readonly Entry[] => tests.reduce((left: readonly Entry[], test) => left.filter(test), entries);
  const isRisky = regex !== undefined || [name, iname, pathPattern, ...names].some(canBeSlow);
  const others = [...listedTests(filters, listed), ...diskTests(filters, listed.folder.root.path)];
  return (isRisky ? withinTimeLimit('The pattern', byName) : byName()).filter((entry) =>
    others.every((test) => test(entry)),
  );
}
