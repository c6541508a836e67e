import { ToolError } from '../platform/errors.js';
import { isCredentialPath } from '../files/credential-files.js';
import { lineWindow } from '../files/numbered-source.js';
import type { GitHub } from './client.js';
import { fullName, optionalRepository, type Repository, repositoryOf } from './names.js';
import { searchUnderCurrentName } from './renamed.js';
import {
  MAX_RESULTS,
  type Paging,
  type SearchPage,
  searchPageOf,
  searchParameters,
  SearchQuery,
} from './search-query.js';
import { HOW_TO_SIGN_IN } from './settings.js';

export interface CodeSearch extends Partial<Repository>, Paging {
  keywordsToSearch: string[];
  extension?: string;
  filename?: string;
  path?: string;
  language?: string;
  match?: 'file' | 'path';
}

export interface CodeHits extends SearchPage {
  files: { path: string; repo: string; text_matches?: string[] }[];
  repositoryContext?: Repository;
}

export async function searchCode(github: GitHub, search: CodeSearch): Promise<CodeHits> {
  const { octokit, transport, context } = github;
  const { keywordsToSearch, extension, filename, path, language, match } = search;
  const terms = (): SearchQuery => new SearchQuery().terms(keywordsToSearch);
  if (terms().size === 0) throw new ToolError('invalid', 'keywordsToSearch holds no word to search for.');
  if (!(await transport.token())) {
    const source = `github:${fullName(optionalRepository(search) ?? { owner: 'OWNER', repo: 'REPO' })}`;
    const instead = `Without one, search a single repository: localSearchCode or explore with path "${source}".`;
    throw new ToolError('forbidden', `GitHub code search needs a token. ${HOW_TO_SIGN_IN} ${instead}`);
  }
  // Unlike the other searches, this one refuses a page that reaches past the last result that GitHub gives.
  const reachable = MAX_RESULTS - (MAX_RESULTS % search.limit);
  const { data } = await searchUnderCurrentName(github, search, (scope) => {
    const query = terms()
      .within(match && [match])
      .scope(scope);
    query.values({ extension: extension?.replace(/^\*?\./, ''), filename, path, language });
    return octokit.search.code({ ...searchParameters(query, search, reachable), mediaType: { format: 'text-match' } });
  });
  const readable = data.items.filter((item) => !isCredentialPath(item.path));
  if (readable.length < data.items.length) {
    context.warn(`Skipped ${data.items.length - readable.length} of these hits, in files that may hold credentials.`);
  }
  const files = readable.map(({ path, repository, text_matches = [] }) => {
    const fragments = text_matches.flatMap(({ fragment, property }) => (property === 'path' ? [] : (fragment ?? [])));
    const shown = fragments.map((fragment) => lineWindow(fragment, { path }));
    return { path, repo: repository.full_name, ...(match !== 'path' && { text_matches: shown }) };
  });
  const [only, ...others] = new Set(files.map(({ repo }) => repo));
  const repositoryContext = only && others.length === 0 ? repositoryOf({ repo: only }) : undefined;
  return { files, repositoryContext, ...searchPageOf(data, search, reachable) };
}
