import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { searchCode } from '../../github/code-search.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { nextQuery } from '../next-query.js';
import { githubTool, pagingFields, repositoryFields, text } from './fields.js';
import { indent, renderSearch, searchHints } from './search-view.js';

const input = z.object({
  keywordsToSearch: z.array(z.string()).min(1).max(10).describe('Words or exact phrases, all required.'),
  ...repositoryFields,
  extension: text('File extension, such as ts.'),
  filename: text('File name.'),
  path: text('Folder that the files are under.'),
  language: text('Language, as GitHub names it.'),
  match: z.enum(['file', 'path']).optional().describe('Look in contents, or only in paths.'),
  ...pagingFields(10, 100),
});

export const githubSearchCode = defineTool({
  ...githubTool,
  name: 'githubSearchCode',
  description:
    'Search code across GitHub (default branches; needs a token). For one repository, any local tool with path "github:owner/repo" does more.',
  input,
  example: { keywordsToSearch: ['createServer'], owner: 'expressjs', repo: 'express' },
  run: async (query, context) => searchCode(await connectToGitHub(context), query),
  isEmpty: ({ files }) => files.length === 0,
  render(data) {
    const rows = data.files.map(({ repo, path, text_matches: fragments = [] }) =>
      [`${repo} ${path}`, ...(fragments.length > 0 ? [indent(fragments.join('\n...\n'))] : [])].join('\n'),
    );
    return renderSearch('file', rows, data);
  },
  hints(data, query) {
    const [first] = data.files;
    const hints: Hint[] = searchHints(data, 'githubSearchCode', nextQuery(input, query));
    if (first) {
      const matchString = query.match === 'path' ? undefined : query.keywordsToSearch[0];
      hints.push({
        text: 'Read one',
        tool: 'githubGetFileContent',
        query: { repo: first.repo, path: first.path, matchString },
      });
    } else if (data.pagination.totalMatches === 0) {
      hints.push(
        'GitHub ignores punctuation, and skips other branches, files over 384 KB and most forks. localSearchCode with path "github:owner/repo" misses none of these.',
      );
    }
    return hints;
  },
});
