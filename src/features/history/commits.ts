// Reads the commits that a reply may show: their messages, files and hunks.
import { COMMIT_MARK } from '../../files/git-patches.js';
import { fieldsOf } from '../../files/git-process.js';
import { type DiffLine, diffLines, isChanged } from '../versions/line-diff.js';
import { roleOfPath } from '../../files/roles.js';
import { maskedSlice, maskSecrets } from '../../files/secrets.js';
import { splitLines } from '../../files/text.js';
import { Pace } from '../../platform/pace.js';
import { Lines } from '../../syntax/lines.js';
import { gistOf } from '../versions/likeness.js';
import { pullRequestsOf } from './merged-by.js';
import { referencesIn } from '../versions/messages.js';
import type { Repository } from './repository.js';
import type { Span, Touch } from './trail.js';

const LINES_AROUND = 4;

/** Paths are from the root, and secrets are masked. */
export interface Commit {
  sha: string;
  /** The day that it was written. */
  date: string;
  author: string;
  subject: string;
  body: string;
  /** Pull requests and issues, as `#12`. */
  references: string[];
  /** Source first, and among it the nearest to the subject. */
  files: string[];
  /** Those of `files` that it made. */
  added: string[];
  note?: string;
  /** The lines that it changed in the subject, each with its sign. */
  hunk?: { path: string; lines: string[] };
}

export interface Wanted {
  /** Those of the touches whose hunks are read. */
  hunks: Touch[];
  /** Keeps a hunk to the lines that hold this, and those near them. */
  holding?: RegExp;
}

export async function readCommits(repository: Repository, touches: Touch[], wanted: Wanted): Promise<Commit[]> {
  if (touches.length === 0) return [];
  const format = `--format=${COMMIT_MARK}%H%n%as%n%aN%n%s%n%b`;
  const flags = [format, '-z', '--name-status', '--no-renames', '--diff-merges=first-parent'];
  const [{ output }, hunks, requests] = await Promise.all([
    repository.show(
      touches.map(({ sha }) => sha),
      flags,
    ),
    readHunks(repository, wanted),
    pullRequestsOf(repository),
  ]);
  const commits: Commit[] = [];
  const fields = fieldsOf(output);
  const pace = new Pace(repository.context.signal);
  for (let at = 0; at < fields.length; at++) {
    if (pace.isDue) await pace.rest();
    const field = fields[at]!.trimStart();
    if (field.startsWith(COMMIT_MARK)) {
      const [sha = '', date = '', author = '', subject = '', ...rest] = maskSecrets(field.slice(1)).split('\n');
      const body = rest.join('\n').trim();
      const references = referencesIn(`${subject} ${requests.get(sha) ?? ''} ${body}`);
      commits.push({ sha, date, author, subject, body, references, files: [], added: [], hunk: hunks.get(sha) });
    } else {
      const path = repository.shown(fields[++at] ?? '');
      if (path) commits.at(-1)!.files.push(path);
      if (path && field === 'A') commits.at(-1)!.added.push(path);
    }
  }
  return commits.map((commit) => {
    const { path, note } = touches.find(({ sha }) => sha === commit.sha)!;
    const near = (path && repository.shown(path)) ?? repository.location.relativePath;
    return { ...commit, note, files: mostTellingFirst(commit.files, near) };
  });
}

function mostTellingFirst(paths: string[], near: string): string[] {
  const rankOf = (path: string): number => {
    let shared = 0;
    while (shared < path.length && path[shared] === near[shared]) shared++;
    return (roleOfPath(path) === 'source' ? 0 : near.length + 1) - shared;
  };
  return paths
    .map((path) => ({ path, rank: rankOf(path) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ path }) => path);
}

/** Masked with the text around it in view, since some lines of a key do not look like one. */
function maskedLines(text: string, path: string, span?: Span): string[] {
  if (!span) return splitLines(maskSecrets(text, path));
  const lines = new Lines(text);
  return splitLines(maskedSlice(text, lines.startOf(span.startLine), lines.startOf(span.endLine + 1), path));
}

/** In source, what a commit changed beside a text tells what it did with it, and what was there before. */
function changesAround(lines: DiffLine[], holding: RegExp, path: string): DiffLine[] {
  const reach = roleOfPath(path) === 'source' ? LINES_AROUND : 0;
  const held = lines.flatMap((line, at) => (isChanged(line) && holding.test(line.text) ? [at] : []));
  const near = new Set(held.flatMap((at) => Array.from({ length: 2 * reach + 1 }, (_, step) => at - reach + step)));
  return lines.filter((line, at) => isChanged(line) && near.has(at));
}

async function readHunks(repository: Repository, { hunks, holding }: Wanted): Promise<Map<string, Commit['hunk']>> {
  const isOpen = (path: string | undefined): boolean => path === undefined || repository.shown(path) !== undefined;
  const open = hunks.filter(({ path, previousPath }) => path && isOpen(path) && isOpen(previousPath));
  const namesOf = ({ sha, path, previousPath, before, after }: Touch): [string, string] => [
    previousPath && (before || !after) ? `${sha}^:${previousPath}` : '',
    `${sha}:${path}`,
  ];
  const texts = await repository.texts(open.flatMap(namesOf).filter(Boolean));
  const found = new Map<string, Commit['hunk']>();
  const pace = new Pace(repository.context.signal);
  for (const touch of open) {
    if (pace.isDue) await pace.rest();
    const [oldName, newName] = namesOf(touch);
    const [before, after] = [oldName ? texts.get(oldName) : '', touch.isRemoval ? '' : texts.get(newName)];
    if (before === undefined || after === undefined) continue;
    const old = maskedLines(before, touch.previousPath ?? '', touch.before);
    const now = maskedLines(after, touch.path!, touch.after);
    // Lines are compared without their indentation, so that wrapping a block shows only the wrapper.
    const lines = diffLines(
      old.map((line) => line.trim()),
      now.map((line) => line.trim()),
    );
    const telling = holding ? changesAround(lines, holding, touch.path!) : lines.filter(isChanged);
    const changed = telling
      .filter(({ text }) => gistOf(text) || holding?.test(text))
      .map(({ sign, text }) => sign + text);
    if (changed.length > 0)
      found.set(touch.sha, { path: repository.shown(touch.path!)!, lines: holding ? [...new Set(changed)] : changed });
  }
  return found;
}
