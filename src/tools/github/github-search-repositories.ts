import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { fullName } from '../../github/names.js';
import { type RepositoryHit, searchRepositories } from '../../github/repository-search.js';
import { defineTool } from '../../registry/define-tool.js';
import { nextQuery } from '../next-query.js';
import { counted, day, joined } from '../../platform/wording.js';
import { githubTool, pagingFields, repositoryFields, text } from './fields.js';
import { renderSearch, searchHints } from './search-view.js';

const input = z.object({
  keywordsToSearch: z.array(z.string()).optional().describe('Words or exact phrases, all required.'),
  topicsToSearch: z.array(z.string()).optional().describe('Topics, all required.'),
  owner: repositoryFields.owner,
  language: text('Main language.'),
  stars: text('Count or range: 100, >100, 10..99.'),
  size: text('Kilobytes, or a range.'),
  created: text('Date or range: >2024-01-31.'),
  updated: text('Date or range of the last push.'),
  match: z
    .array(z.enum(['name', 'description', 'readme']))
    .optional()
    .describe('Where the words must be.'),
  sort: z.enum(['forks', 'stars', 'updated', 'best-match']).optional().describe('By default best-match.'),
  ...pagingFields(10, 100),
});

function renderRepository(hit: RepositoryHit): string {
  const { stars, language, pushedAt, archived, visibility, description } = hit;
  const facts = joined(
    ', ',
    counted(stars, 'star'),
    language,
    `pushed ${day(pushedAt)}`,
    archived && 'archived',
    visibility !== 'public' && visibility,
  );
  return joined(' ', fullName(hit), `(${facts})`, description);
}

export const githubSearchRepositories = defineTool({
  ...githubTool,
  name: 'githubSearchRepositories',
  description: 'Find repositories on GitHub by words, topics or owner. For a known package, packageSearch is surer.',
  input,
  example: { keywordsToSearch: ['http server'], stars: '>1000', sort: 'stars' },
  run: async (query, context) => searchRepositories(await connectToGitHub(context), query),
  isEmpty: ({ repositories }) => repositories.length === 0,
  render: (data) => renderSearch('repository', data.repositories.map(renderRepository), data, 'repositories'),
  hints(data, query) {
    const hints = searchHints(data, 'githubSearchRepositories', nextQuery(input, query));
    if (data.pagination.totalMatches > 0 || !query.keywordsToSearch?.length || !query.topicsToSearch?.length)
      return hints;
    const text = 'Keywords and topics must both match. Keywords alone';
    return [
      ...hints,
      { text, tool: 'githubSearchRepositories', query: nextQuery(input, query, { topicsToSearch: undefined }) },
    ];
  },
});
