// Finds the lines that a patch changes in an earlier version of its files.
import type { Gold } from './cases.js';

const CONTEXTS = [3, 2, 1];

/** A run of removed and added lines, with the unchanged ones around it. */
interface Edit {
  before: string[];
  removed: string[];
  added: string[];
  after: string[];
}

export interface FilePatch {
  path: string;
  isNew: boolean;
  edits: Edit[];
}

function editsIn(hunk: string): Edit[] {
  const lines = hunk.split('\n').filter((line) => /^[-+ ]/.test(line));
  const marked = (some: string[], marks: string): string[] =>
    some.filter((line) => marks.includes(line[0]!)).map((line) => line.slice(1).trimEnd());
  const marks = lines.map((line) => line[0]).join('');
  return [...marks.matchAll(/[-+]+/g)].map(({ index, 0: { length } }) => ({
    before: marked(lines.slice(0, index), ' -'),
    removed: marked(lines.slice(index, index + length), '-'),
    added: marked(lines.slice(index, index + length), '+'),
    after: marked(lines.slice(index + length), ' -'),
  }));
}

export function readPatch(patch: string): FilePatch[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((part) => {
      const [head = '', ...hunks] = part.split(/^@@ .*\n/m);
      return { path: /^a\/(\S+)/.exec(head)?.[1] ?? '', isNew: /^new file/m.test(head), edits: hunks.flatMap(editsIn) };
    });
}

/** The lines that the edit removes, or the one that it inserts after. Undefined unless its context is there just once. */
function linesOfEdit({ before, removed, after }: Edit, lines: string[]): number[] | undefined {
  for (const context of CONTEXTS) {
    const above = before.slice(-context);
    const wanted = [...above, ...removed, ...after.slice(0, context)];
    const starts = [...lines.keys()].filter((start) => wanted.every((text, at) => lines[start + at] === text));
    if (starts.length !== 1 || wanted.join('').trim().length < 20) continue;
    const last = starts[0]! + above.length;
    return removed.length > 0 ? removed.map((_, at) => last + 1 + at) : [Math.max(1, last)];
  }
  return undefined;
}

/** Undefined if any edit has no place in the files that `read` gives. */
export function locatePatch(files: FilePatch[], read: (path: string) => string | undefined): Gold[] | undefined {
  const gold: Gold[] = [];
  for (const { path, edits } of files) {
    const lines = (read(path) ?? '').split('\n').map((line) => line.trimEnd());
    const found = edits.map((edit) => linesOfEdit(edit, lines));
    if (found.length === 0 || found.includes(undefined)) return undefined;
    gold.push({ path, lines: [...new Set(found.flatMap((each) => each!))] });
  }
  return gold.length > 0 ? gold : undefined;
}
