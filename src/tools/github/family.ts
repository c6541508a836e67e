import type { Tool } from '../../registry/define-tool.js';
import { githubGetFileContent } from './github-get-file-content.js';
import { githubSearchCode } from './github-search-code.js';
import { githubSearchCommits } from './github-search-commits.js';
import { githubSearchIssues } from './github-search-issues.js';
import { githubSearchPullRequests } from './github-search-pull-requests.js';
import { githubSearchRepositories } from './github-search-repositories.js';
import { githubViewRepoStructure } from './github-view-repo-structure.js';

export const githubTools: Tool[] = [
  githubSearchCode,
  githubGetFileContent,
  githubViewRepoStructure,
  githubSearchRepositories,
  githubSearchPullRequests,
  githubSearchIssues,
  githubSearchCommits,
];
