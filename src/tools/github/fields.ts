import { z } from 'zod';
import { flag } from '../fields.js';

/** Three attempts at a silent server, or a rate limit sat out, take longer than other tools may. */
export const githubTool = { openWorld: true, timeoutMs: 120_000 };

export const text = (description: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(description);
export const start = (description: string): z.ZodDefault<z.ZodInt> => z.int().min(1).default(1).describe(description);

const REPO = 'Repository name, or owner/name.';

export const repositoryFields = { owner: text('User or organisation.'), repo: text(REPO) };
export const requiredRepositoryFields = { ...repositoryFields, repo: z.string().describe(REPO) };

export function pagingFields(usual: number, most: number): Record<'limit' | 'page', z.ZodDefault<z.ZodInt>> {
  return {
    limit: z.int().min(1).max(most).default(usual).describe('Results in a page.'),
    page: start('Page of results.'),
  };
}

export const orderField = z.enum(['asc', 'desc']).default('desc').describe('Direction of the sort.');

export const diffFields = {
  startFile: start('First changed file to show; a hint gives the next page.'),
  patchLine: start("First line to show of that file's patch."),
};

/** The filters that issues and pull requests share. */
export const threadFields = {
  ...repositoryFields,
  query: text('Words, and "exact phrases". Qualifiers in it are searched as text.'),
  match: z
    .array(z.enum(['title', 'body', 'comments']))
    .optional()
    .describe('Where the words must be.'),
  state: z.enum(['open', 'closed']).optional().describe('Both by default, but open with no other filter.'),
  label: z.array(z.string()).optional().describe('Labels, all required.'),
  milestone: text('Title of a milestone.'),
  author: text('Login of its author.'),
  assignee: text('Login of an assignee.'),
  commenter: text('Login of someone who commented.'),
  involves: text('Login of anyone involved.'),
  mentions: text('Login of someone mentioned.'),
  created: text('Date or range: >2024-01-31, 2024-01-01..2024-06-30.'),
  updated: text('Date or range.'),
  closed: text('Date or range.'),
  comments: text('Count or range: 5, >5, 1..9.'),
  reactions: text('Count or range.'),
  interactions: text('Count or range of comments plus reactions.'),
  'no-label': flag('Only without labels.'),
  'no-milestone': flag('Only without a milestone.'),
  'no-project': flag('Only without a project.'),
  'no-assignee': flag('Only unassigned.'),
  sort: z
    .enum(['created', 'updated', 'comments', 'reactions', 'best-match'])
    .optional()
    .describe('By default best-match with a query, else created.'),
  order: orderField,
  withComments: flag('Add the discussion.'),
  startComment: start('First comment to show; a hint gives the next page.'),
};
