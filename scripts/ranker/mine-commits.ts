// Cases from a repository's history: a message is asked at a snapshot shortly before its commit.
import { roleOfPath } from '../../src/files/roles.js';
import { type Case, type Kind, SPELLED_AS_CODE } from './cases.js';
import { type FilePatch, locatePatch, readPatch } from './patches.js';
import type { Repository } from './repository.js';

const COMMITS_A_SNAPSHOT = 500;
const MOST: Partial<Record<Kind, number>> = { fix: 70, change: 25, blind: 25, upkeep: 8 };
const MAX_FILES = 3;
const MAX_CHANGED_LINES = 100;
const MIN_WORDS = 4;

const CODE = /\.(py|go|rs|[cm]?[jt]sx?|java|kt|cs|rb|php|swift|c|h|cc|cpp|ex|lua|zig|hs)$/;
const FIX = /\b(fix\w*|bug|crash\w*|panic\w*|regression|incorrect\w*|wrong\w*|broken|fail\w*|prevent|avoid|don't)\b/i;
/** Such a message does not say what the code does. */
const CHORE =
  /\b(bump|release|revert|merge|typos?|lint\w*|clippy|javadoc|spelling|checkstyle|warnings?|chore|style)\b/i;
const TRAILER = /^(?:[\w-]+-(?:by|id|to)|closes|fixes|refs?|release notes)\b.*$|\(?#\d+\)?/gim;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?![[a-z])|$)/;

const changedLines = ({ edits }: FilePatch): string[] => edits.flatMap(({ removed, added }) => [...removed, ...added]);

function caseOf(entry: string, position: number, read: (path: string) => string | undefined): Case | undefined {
  const [id = '', message = '', patch = ''] = entry.split('\x02');
  const said = message.replace(TRAILER, '').trim();
  const [subject = ''] = said.split('\n');
  const all = readPatch(patch);
  const source = all.filter(({ path }) => roleOfPath(path) === 'source' && CODE.test(path));
  const files = source.length > 0 ? source : all;
  const lines = files.flatMap(changedLines);
  if (CHORE.test(subject) || files.length > MAX_FILES || lines.length > MAX_CHANGED_LINES) return undefined;
  if (lines.every((line) => COMMENT.test(line))) return undefined;

  const isBlind = position % 4 === 0;
  const kind = source.length === 0 ? 'upkeep' : isBlind ? 'blind' : FIX.test(subject) ? 'fix' : 'change';
  const question =
    kind === 'blind'
      ? said
          .replace(/^\S+: /, '')
          .replace(SPELLED_AS_CODE, '')
          .trim()
      : said;
  if (question.split(/\s+/).length < MIN_WORDS) return undefined;
  const gold = locatePatch(files, read);
  return gold && { id, kind, question, gold };
}

export function mineCommits(repository: Repository, snapshots: number): void {
  const line = repository.git('rev-list', '--first-parent', 'HEAD').split('\n');
  for (let at = 0; at < snapshots; at++) {
    const [newest, snapshot] = [line[at * COMMITS_A_SNAPSHOT], line[(at + 1) * COMMITS_A_SNAPSHOT]];
    if (!snapshot) return;
    const format = '--format=%x01%h%x02%B%x02';
    const log = repository.tryGit(
      'log',
      '--reverse',
      '--no-merges',
      '--no-renames',
      '-p',
      format,
      `${snapshot}..${newest}`,
    );
    const read = repository.readerAt(snapshot);
    const left = { ...MOST };
    const cases = (log ?? '')
      .split('\x01')
      .flatMap((entry, position) => caseOf(entry, position, read) ?? [])
      .filter(({ kind }) => left[kind]!-- > 0);
    repository.save('commits', snapshot, cases);
  }
}
