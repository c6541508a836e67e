import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { type Issue, readIssue, searchIssues } from '../../github/issues.js';
import { fullName } from '../../github/names.js';
import { defineTool } from '../../registry/define-tool.js';
import { nextQuery } from '../next-query.js';
import { joined } from '../../platform/wording.js';
import { githubTool, pagingFields, text, threadFields } from './fields.js';
import { namedThread, singleHit } from './lookup.js';
import { renderThreads, searchHints } from './search-view.js';
import { commentHints, renderThread } from './thread-view.js';

const NAME = 'githubSearchIssues';

const input = z.object({
  url: text('The address of one issue; overrides the filters.'),
  issueNumber: z.int().min(1).optional().describe('With owner and repo, one issue; overrides the filters.'),
  ...threadFields,
  ...pagingFields(10, 30),
});

const isLookup = ({ url, issueNumber }: z.output<typeof input>): boolean => Boolean(url || issueNumber);

const renderIssue = (issue: Issue): string => renderThread(issue, joined(', ', issue.state, issue.stateReason));

export const githubSearchIssues = defineTool({
  ...githubTool,
  name: NAME,
  description: 'Search issues, or read one with its discussion: is this a known bug, and what did the maintainers say?',
  input,
  aliases: { number: 'issueNumber', issue_number: 'issueNumber' },
  example: { owner: 'expressjs', repo: 'express', query: '"headers already sent"' },
  defaultTokens: 6000,
  async run(query, context) {
    const named = namedThread('issues', query, query.issueNumber, context.services.environment);
    const github = await connectToGitHub(context);
    const found = named
      ? { ...singleHit, issues: [await readIssue(github, named.repository, named.number, query, context.maxChars)] }
      : await searchIssues(github, query, context.maxChars);
    return { total_count: found.pagination.totalMatches, ...found };
  },
  isEmpty: ({ issues }) => issues.length === 0,
  render(data, query) {
    const rows = data.issues.map(renderIssue);
    return isLookup(query) ? rows.join('') : renderThreads('issue', rows, data);
  },
  hints(data, query) {
    const [first] = data.issues;
    const hints = searchHints(data, NAME, nextQuery(input, query));
    if (!first) return hints;
    const whole = { repo: fullName(first), issueNumber: first.number, withComments: true };
    if (!isLookup(query)) return [...hints, { text: 'Read one in full', tool: NAME, query: whole }];
    if (query.withComments || first.commentsCount === 0) return commentHints(first, NAME, whole);
    return [{ text: 'The discussion', tool: NAME, query: whole }];
  },
});
