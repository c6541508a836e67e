// Which files a change touches, and what they held. Only git's plumbing is used, which no user setting reshapes.
import { byPath } from './paths.js';
import { ToolError } from '../platform/errors.js';
import { isCredentialPath } from './credential-files.js';
import { fieldsOf, type Git } from './git-process.js';

const DIFF_FLAGS = '--raw --numstat -z -M --relative --no-ext-diff --no-textconv --ignore-submodules=dirty'.split(' ');
const FORMS = 'Give working, staged, a commit, a range such as main...HEAD, or the URL of a pull request.';
const SUBMODULE = '160000';
const SHORT_ID = 8;
const MAX_SUBJECTS = 8;
const PATHS_PER_COMMAND = 100;

/** A version of a file: a blob, or what the disk holds. */
export type Version = { blob: string } | 'disk';

export interface GitFile {
  /** From the folder that git runs in. */
  path: string;
  previousPath?: string;
  status: 'added' | 'removed' | 'modified' | 'renamed';
  /** Absent where there is no such file, or it is a link or a submodule. */
  before?: Version;
  after?: Version;
  /** Absent for an untracked file, and for one that git takes as binary. */
  lines?: { additions: number; deletions: number };
  /** Of a submodule. */
  commits?: { before?: string; after?: string };
  /** Whether git stores it through a filter, as git-crypt and LFS do. Its blobs are then not its text. */
  isFiltered?: boolean;
}

export interface GitDiff {
  label: string;
  message?: string;
  /** The commit that it starts from. */
  base?: string;
  files: GitFile[];
  /** How many credential files were left out. */
  withheld: number;
}

export const isUncommitted = (change: string): boolean => change === 'working' || change === 'staged';

/** `working`, `staged`, a commit, `a..b` or `a...b`, as far as it lies in git's folder. The first two start at `base`. */
export async function readDiff(git: Git, change: string, base = git.layout.head): Promise<GitDiff> {
  const { files, ...about } = await (isUncommitted(change) ? uncommitted(git, change, base) : committed(git, change));
  if (files.length === 0 && (await git.ask(['check-ignore', '.'])) !== undefined) {
    throw new ToolError('invalid', 'The repository around this folder ignores it, so it has no diff.');
  }
  const open = files.filter(({ path, previousPath = '' }) => ![path, previousPath].some(isCredentialPath));
  const stored = open.filter(({ before, after }) => typeof before === 'object' || typeof after === 'object');
  const filtered = await filteredAmong(
    git,
    stored.map(({ path }) => path),
  );
  for (const file of stored) if (filtered.has(file.path)) Object.assign(file, { isFiltered: true, lines: undefined });
  return { ...about, files: open.sort(byPath), withheld: files.length - open.length };
}

/** The paths that git stores through a filter. */
export async function filteredAmong(git: Git, paths: string[]): Promise<Set<string>> {
  if (git.layout.filters.length === 0 || paths.length === 0) return new Set();
  const answers = fieldsOf(await git.run(['check-attr', '-z', '--stdin', 'filter'], `${paths.join('\0')}\0`));
  return new Set(paths.filter((_, at) => git.layout.filters.includes(answers[3 * at + 2]!)));
}

type Listed = Omit<GitDiff, 'withheld'>;

async function uncommitted(git: Git, change: string, base?: string): Promise<Listed> {
  const head = base ?? (await emptyTree(git));
  if (change === 'staged')
    return { label: 'Staged change', base, files: await diff(git, ['diff-index', '--cached', head]) };
  const [tracked, others] = await Promise.all([
    diff(git, ['diff-index', head]),
    git.run(['ls-files', '--others', '--exclude-standard', '-z']),
  ]);
  const files = new Map((await withoutUntouched(git, tracked)).map((file) => [file.path, file]));
  // A repository within this one is listed as a folder.
  for (const path of fieldsOf(others).filter((each) => !each.endsWith('/'))) {
    const before = files.get(path)?.before;
    files.set(path, { path, status: before ? 'modified' : 'added', before, after: 'disk' });
  }
  return { label: 'Uncommitted change', base, files: [...files.values()] };
}

/** git counts no lines of a binary file, so one whose time alone has changed is still listed. */
async function withoutUntouched(git: Git, files: GitFile[]): Promise<GitFile[]> {
  const doubtful = files.filter(({ status, after, lines }) => status === 'modified' && after === 'disk' && !lines);
  const same = new Set<GitFile>();
  for (let at = 0; at < doubtful.length; at += PATHS_PER_COMMAND) {
    const batch = doubtful.slice(at, at + PATHS_PER_COMMAND);
    const ids = (await git.ask(['hash-object', '--no-filters', '--', ...batch.map(({ path }) => path)]))?.split('\n');
    for (const [position, file] of batch.entries())
      if (typeof file.before === 'object' && file.before.blob === ids?.[position]) same.add(file);
  }
  return files.filter((file) => !same.has(file));
}

async function committed(git: Git, change: string): Promise<Listed> {
  const [, from, dots, to = change] = /^(.*?)(\.{2,3})(.*)$/s.exec(change) ?? [];
  const end = await commitOf(git, to || 'HEAD');
  const between = async (base: string, label: string, message?: string): Promise<Listed> => {
    return { label, message, base, files: await diff(git, ['diff-tree', '-r', base, end]) };
  };
  if (!dots) {
    const commit = (await git.run(['cat-file', 'commit', end])).toString();
    const message = commit.slice(commit.indexOf('\n\n')).trim();
    return between(await parentOf(git, commit), `Commit ${end.slice(0, SHORT_ID)}`, message);
  }
  const first = await commitOf(git, from || 'HEAD');
  const start = dots === '..' ? first : await git.ask(['merge-base', first, end]);
  if (!start) throw new ToolError('invalid', `The ends of ${change} share no history here. Use two dots.`);
  const listed = await git.ask([
    'rev-list',
    '--oneline',
    '--no-merges',
    `--max-count=${MAX_SUBJECTS}`,
    end,
    `^${start}`,
    '--',
  ]);
  const subjects = listed?.split('\n').map((line) => line.slice(line.indexOf(' ') + 1));
  return between(start, `Range ${start.slice(0, SHORT_ID)}..${end.slice(0, SHORT_ID)}`, subjects?.join('; '));
}

export function findCommit(git: Git, revision: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
}

async function commitOf(git: Git, revision: string): Promise<string> {
  if (/^[-^]|\p{Cc}/u.test(revision))
    throw new ToolError('invalid', `${JSON.stringify(revision)} is not a revision. ${FORMS}`);
  const id = await findCommit(git, revision);
  if (!id) throw new ToolError('not_found', `This repository has no commit ${JSON.stringify(revision)}. ${FORMS}`);
  return id;
}

/** Read from the commit itself: at the edge of a shallow clone, git passes any commit off as the first. */
async function parentOf(git: Git, commit: string): Promise<string> {
  const parent = /^tree \w+\nparent (\w+)/.exec(commit)?.[1];
  if (!parent) return emptyTree(git);
  if (await findCommit(git, parent)) return parent;
  throw new ToolError('not_found', 'This shallow clone lacks the parent of that commit. Run git fetch --deepen=1.');
}

async function emptyTree(git: Git): Promise<string> {
  return (await git.run(['hash-object', '-t', 'tree', '--stdin'], '')).toString().trim();
}

async function diff(git: Git, [command, ...args]: string[]): Promise<GitFile[]> {
  const fields = fieldsOf(await git.run([command!, ...DIFF_FLAGS, ...args, '--']));
  let at = 0;
  const next = (): string => fields[at++]!;
  const raw = new Map<string, GitFile>();
  while (fields[at]?.startsWith(':')) {
    const [oldMode, newMode, oldId, newId, letter] = next().slice(1).split(' ');
    const previousPath = letter!.startsWith('R') ? next() : undefined;
    const path = next();
    const status = previousPath ? 'renamed' : letter === 'A' ? 'added' : letter === 'D' ? 'removed' : 'modified';
    const after = letter === 'U' ? 'disk' : versionOf(newMode!, newId!);
    const [was, is] = [oldMode === SUBMODULE && oldId, newMode === SUBMODULE && newId];
    const commits = was || is ? { before: was || undefined, after: is || undefined } : undefined;
    raw.set(path, { path, previousPath, status, before: versionOf(oldMode!, oldId!), after, commits });
  }
  // A file that was only touched has a raw record, but no counts.
  const files: GitFile[] = [];
  while (at < fields.length) {
    const [, added, deleted, named] = /^(\S+)\t(\S+)\t(.*)$/s.exec(next())!;
    const path = named || [next(), next()][1]!;
    const lines = added === '-' ? undefined : { additions: Number(added), deletions: Number(deleted) };
    files.push({ ...raw.get(path)!, lines });
  }
  return files;
}

function versionOf(mode: string, id: string): Version | undefined {
  if (!mode.startsWith('100')) return undefined;
  return /^0+$/.test(id) ? 'disk' : { blob: id };
}

/**
 * Blobs by their ids or as `commit:path`. Those are left out that this clone lacks, that are larger than `maxBytes`,
 * or that come after `maxTotal` bytes.
 */
export async function readBlobs(
  git: Git,
  names: string[],
  maxBytes: number,
  maxTotal = Infinity,
): Promise<Map<string, Buffer>> {
  const asked = [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
  if (asked.length === 0) return new Map();
  // A partial clone stops at the first blob that it lacks.
  const { output: described } = await git.attempt(['cat-file', '--batch-check'], `${asked.join('\n')}\n`);
  const sizes = new Map<string, number>();
  const ids = new Map<string, string>();
  for (const [at, line] of described.toString().split('\n').entries()) {
    const [, id, size] = /^(\w+) blob (\d+)$/.exec(line) ?? [];
    if (!id || Number(size) > maxBytes || (!sizes.has(id) && (maxTotal -= Number(size)) < 0)) continue;
    sizes.set(id, Number(size));
    ids.set(asked[at]!, id);
  }
  const output = await git.run(['cat-file', '--batch'], [...sizes.keys()].map((id) => `${id}\n`).join(''));
  const blobs = new Map<string, Buffer>();
  let at = 0;
  for (const [id, size] of sizes) {
    const start = output.indexOf('\n', at) + 1;
    blobs.set(id, output.subarray(start, start + size));
    at = start + size + 1;
  }
  return new Map([...ids].map(([name, id]) => [name, blobs.get(id)!]));
}
