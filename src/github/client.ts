import type { Octokit } from '@octokit/rest';
import { ToolError } from '../platform/errors.js';
import type { GitHubContext, GitHubTransport } from './transport.js';

export interface GitHub {
  octokit: Octokit;
  transport: GitHubTransport;
  context: GitHubContext;
}

const ignore = (): void => undefined;
const silentLog = { debug: ignore, info: ignore, warn: ignore, error: ignore };

/** Octokit leaves a `+` in a search unescaped, which would turn `C++` into `C` and two spaces. */
function withLiteralPluses(url: string, apiUrl: string): string {
  return url.startsWith(`${apiUrl}/search/`) ? url.replaceAll('+', '%2B') : url;
}

/** An Octokit for one call, whose requests go through the server's one transport and fail with `ToolError`s. */
export async function connectToGitHub(context: GitHubContext): Promise<GitHub> {
  const [{ Octokit }, { githubTransport }] = await Promise.all([import('@octokit/rest'), import('./transport.js')]);
  const transport = context.services.get(githubTransport);
  const fetch = (url: string, { headers }: { headers: { accept: string } }): Promise<Response> =>
    transport.get(withLiteralPluses(url, transport.apiUrl), headers.accept, context);
  const octokit = new Octokit({ baseUrl: transport.apiUrl, log: silentLog, request: { fetch, log: silentLog } });
  octokit.hook.error('request', (error) => {
    throw error.cause ?? error;
  });
  octokit.hook.after('request', ({ headers }) => {
    if (!headers['content-type']?.startsWith('text/html')) return;
    throw new ToolError('upstream', 'A web page came back in place of the GitHub API. Check GITHUB_API_URL.');
  });
  return { octokit, transport, context };
}

export function isMissing(error: unknown): boolean {
  return error instanceof ToolError && error.kind === 'not_found';
}
