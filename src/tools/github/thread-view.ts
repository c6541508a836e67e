import type { ChangedFile, DiffPage } from '../../github/changed-files.js';
import type { Comment, CommentPage } from '../../github/comments.js';
import type { Thread } from '../../github/issue-search.js';
import { fullName } from '../../github/names.js';
import type { Hint } from '../../registry/define-tool.js';
import { counted, day, joined } from '../../platform/wording.js';
import { indent } from './search-view.js';

function renderComment({ author, createdAt, path, line, review, body }: Comment): string {
  const place = path && `on ${path}${line ? `:${line}` : ''}`;
  return joined('\n', `${joined(' ', author, day(createdAt), place, review && `(review: ${review})`)}:`, indent(body));
}

/** An issue or a pull request, with the `facts` that only its kind has. */
export function renderThread(thread: Thread & Partial<CommentPage>, state: string, facts?: string): string {
  const { number, title, author, createdAt, closedAt, labels, assignees, commentsCount, body, comments = [] } = thread;
  const about = joined(
    '; ',
    `by ${author}, ${day(createdAt)}${closedAt ? ` to ${day(closedAt)}` : ''}`,
    facts,
    commentsCount && counted(commentsCount, 'comment'),
    labels.length && `labels: ${labels.join(', ')}`,
    assignees.length && `assigned: ${assignees.join(', ')}`,
  );
  const heading = `${fullName(thread)}#${number} [${state}] ${title}`;
  return joined(
    '\n',
    heading,
    about,
    body && indent(body),
    ...comments.map(renderComment),
    thread.nextComment && '... more comments',
  );
}

export function renderChangedFile({
  path,
  previousPath,
  status,
  additions,
  deletions,
  patch,
  patchMissing,
}: ChangedFile): string {
  const name = previousPath ? `${previousPath} -> ${path}` : path;
  return joined(
    '\n',
    joined(' ', status, name, `+${additions} -${deletions}`, patchMissing && `(no patch: ${patchMissing})`),
    patch,
  );
}

export function diffHints({ nextFiles }: Partial<DiffPage>, tool: string, query: Record<string, unknown>): Hint[] {
  if (!nextFiles) return [];
  const { startFile, patchLine } = nextFiles;
  const isInPatch = patchLine > 1;
  const text = `Cut short ${isInPatch ? 'in the patch of' : 'before'} file ${startFile}. Next page`;
  return [{ text, tool, query: { ...query, startFile, ...(isInPatch && { patchLine }) } }];
}

export function commentHints(
  { nextComment }: Partial<CommentPage>,
  tool: string,
  query: Record<string, unknown>,
): Hint[] {
  if (!nextComment) return [];
  const text = `Cut short before comment ${nextComment}. Next page`;
  return [{ text, tool, query: { ...query, withComments: true, startComment: nextComment } }];
}
