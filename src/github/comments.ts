import type { GitHub } from './client.js';
import type { Repository } from './names.js';
import { shorten, takeWithin } from './portions.js';

export interface Comment {
  id: number;
  author: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  /** For a remark on a line of a diff. */
  path?: string;
  line?: number;
  /** For a review: approved, changes_requested, commented or dismissed. */
  review?: string;
}

export interface CommentPage {
  comments: Comment[];
  commentsCount: number;
  /** The `startComment` of the next page. */
  nextComment?: number;
}

/** GitHub's own name for a deleted account. */
export const loginOf = (user?: { login?: string } | null): string => user?.login ?? 'ghost';

interface RawComment {
  id: number | bigint;
  user: { login: string } | null;
  body?: string;
  created_at: string;
  updated_at: string;
}

function commentOf({ id, user, body = '', created_at: createdAt, updated_at: updatedAt }: RawComment): Comment {
  return { id: Number(id), author: loginOf(user), body, createdAt, updatedAt };
}

export async function issueComments({ octokit }: GitHub, repository: Repository, number: number): Promise<Comment[]> {
  const parameters = { ...repository, issue_number: number, per_page: 100 };
  return (await octokit.paginate(octokit.issues.listComments, parameters)).map(commentOf);
}

/** The conversation, the reviews and the remarks on lines, oldest first. */
export async function pullRequestComments(github: GitHub, repository: Repository, number: number): Promise<Comment[]> {
  const { octokit } = github;
  const parameters = { ...repository, pull_number: number, per_page: 100 };
  const [conversation, remarks, reviews] = await Promise.all([
    issueComments(github, repository, number),
    octokit.paginate(octokit.pulls.listReviewComments, parameters),
    octokit.paginate(octokit.pulls.listReviews, parameters),
  ]);
  return [
    ...conversation,
    ...remarks.map((remark) => ({
      ...commentOf(remark),
      path: remark.path,
      line: remark.line ?? remark.original_line,
    })),
    ...reviews.flatMap(({ submitted_at: at, state, ...review }) =>
      at && (review.body || state !== 'COMMENTED')
        ? [{ ...commentOf({ ...review, created_at: at, updated_at: at }), review: state.toLowerCase() }]
        : [],
    ),
  ].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

export function pageOfComments(all: Comment[], start: number, room: number): CommentPage {
  const rest = all.slice(start - 1).map((comment) => ({ ...comment, body: shorten(comment.body, room * 0.8) }));
  const comments = takeWithin(rest, room);
  return {
    comments,
    commentsCount: all.length,
    nextComment: comments.length < rest.length ? start + comments.length : undefined,
  };
}
