// A pull request as a change: its patches, undone on the code at its head.
import { splitLines } from '../../files/text.js';
import { parsePatch } from '../../github/patch-lines.js';
import type { PullRequestChange } from '../../github/pull-request-files.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { Change, ChangedFile, Texts } from './change.js';

/** The file as it was before a patch. */
function undo(patch: string, after: string): string {
  const lines = splitLines(after);
  const pieces: string[][] = [];
  let next = 1;
  for (const { text, newLine } of parsePatch(patch)) {
    pieces.push(lines.slice(next - 1, Math.max(0, newLine - 1)), /^[-\x20]/.test(text) ? [text.slice(1)] : []);
    next = Math.max(next, newLine + Number(/^[+\x20]/.test(text)));
  }
  return [...pieces, lines.slice(next - 1)].flat().join('\n');
}

/** `head` is the index of the code as the pull request leaves it. */
export function changeOfPullRequest({ title, body, files }: PullRequestChange, head: Snapshot): Change {
  const open = files.filter(({ patchMissing }) => patchMissing !== 'may hold credentials');
  const byPath = new Map(open.map((file) => [file.path, file]));
  const textsOf = ({ path, status }: ChangedFile): Texts | undefined => {
    const { patch, patchMissing } = byPath.get(path)!;
    const indexed = head.file(path);
    const after = status === 'removed' ? '' : indexed && head.text(indexed);
    if (after === undefined || (patchMissing && status !== 'added')) return undefined;
    return { before: status === 'added' ? '' : patch ? undo(patch, after) : after, after };
  };
  return {
    label: `Pull request ${JSON.stringify(title)}`,
    files: open.map(({ path, previousPath, status, additions, deletions }) => ({
      path,
      previousPath,
      status: status === 'added' || status === 'removed' || status === 'renamed' ? status : 'modified',
      lines: { additions, deletions },
    })),
    withheld: files.length - open.length,
    message: `\n${body}`,
    history: Promise.resolve([]),
    read: (some) => Promise.resolve(some.map(textsOf)),
  };
}
