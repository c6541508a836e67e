// Reads the patches that git prints.
import { Pace } from '../platform/pace.js';

/** The switches that keep a user's settings from reshaping a patch, or from running a program for it. */
export const PATCH_FLAGS = '--no-color --no-ext-diff --no-textconv --src-prefix=a/ --dst-prefix=b/'.split(' ');
/** Starts a commit's line in a log with patches. No line of a patch starts so. */
export const COMMIT_MARK = '\x01';

const PIECE_BYTES = 2 ** 17;
const HUNK_HEADER = /^@@ -(\d+)\S* \+(\d+)/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Some lines of a file. */
export interface Excerpt {
  startLine: number;
  lines: string[];
}

export interface FilePatch {
  /** Absent where there is no such file. */
  previousPath?: string;
  path?: string;
  hunks: { before: Excerpt; after: Excerpt }[];
}

export interface PatchedCommit {
  /** What follows `COMMIT_MARK`. */
  header: string;
  files: FilePatch[];
}

function pathIn(line: string): string | undefined {
  const name = line.slice('--- '.length).replace(/\t$/, '');
  if (name === '/dev/null') return undefined;
  if (!name.startsWith('"')) return name.slice('a/'.length);
  return name
    .slice('"a/'.length, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length > 1 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}

/** Piece by piece, each of whole lines. Without its NULs, UTF-16 text reads well enough to be compared. */
function* linesOf(output: Buffer): Generator<string[]> {
  for (let start = 0; start < output.length;) {
    const end = output.indexOf('\n', start + PIECE_BYTES) + 1 || output.length;
    yield output.toString('utf8', start, end).replaceAll('\0', '').split('\n');
    start = end;
  }
}

export async function parsePatches(output: Buffer): Promise<PatchedCommit[]> {
  const commits: PatchedCommit[] = [];
  let hunk: FilePatch['hunks'][number] | undefined;
  const read = (line: string): void => {
    const files = commits.at(-1)?.files;
    const file = files?.at(-1);
    const sign = line[0];
    if (hunk && (sign === ' ' || sign === '-' || sign === '+')) {
      const text = line.slice(1, line.endsWith('\r') ? -1 : undefined);
      if (sign !== '+') hunk.before.lines.push(text);
      if (sign !== '-') hunk.after.lines.push(text);
    } else if (sign === '@') {
      const [, before, after] = HUNK_HEADER.exec(line) ?? [];
      hunk = { before: { startLine: Number(before), lines: [] }, after: { startLine: Number(after), lines: [] } };
      file?.hunks.push(hunk);
    } else if (sign === COMMIT_MARK || line.startsWith('diff --git ')) {
      hunk = undefined;
      if (sign === COMMIT_MARK) commits.push({ header: line.slice(1), files: [] });
      else files?.push({ hunks: [] });
    } else if (file && line.startsWith('--- ')) file.previousPath = pathIn(line);
    else if (file && line.startsWith('+++ ')) file.path = pathIn(line);
  };
  const pace = new Pace();
  for (const lines of linesOf(output)) {
    lines.forEach(read);
    if (pace.isDue) await pace.rest();
  }
  return commits;
}
