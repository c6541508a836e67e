import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Environment } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';

const PUBLIC_API = 'https://api.github.com';
/** As for `gh`, these are for Enterprise Server, and the plain ones for github.com and ghe.com. */
const ENTERPRISE_VARIABLES = ['GH_ENTERPRISE_TOKEN', 'GITHUB_ENTERPRISE_TOKEN'];
const GH_TIMEOUT_MS = 5000;

export const HOW_TO_SIGN_IN = 'Run "gh auth login", or set GITHUB_TOKEN and restart the server.';

export interface GitHubToken {
  value: string;
  /** Where it came from, which is safe to show: a variable's name, or "gh auth token". */
  origin: string;
}

/** Without a closing slash. */
export function apiUrlOf({ variables }: Environment): string {
  const address = variables.GITHUB_API_URL?.trim().replace(/\/+$/, '') || PUBLIC_API;
  if (/^https?:\/\/[^@]+$/.test(address) && URL.canParse(address)) return address;
  throw new ToolError('invalid', 'GITHUB_API_URL must be an address like https://HOST/api/v3, with no password in it.');
}

/** The host of the web pages, which is also how `gh` names an account. */
export function webHostOf(environment: Environment): string {
  return new URL(apiUrlOf(environment)).host.replace(/^api\.(?=github\.com$|.+\.ghe\.com$)/, '');
}

export async function findGitHubToken(environment: Environment): Promise<GitHubToken | undefined> {
  const { variables, homeFolder } = environment;
  const isServer = !/^github\.com$|\.ghe\.com$/.test(webHostOf(environment));
  for (const origin of ['OCTOCODE_TOKEN', ...(isServer ? ENTERPRISE_VARIABLES : []), 'GH_TOKEN', 'GITHUB_TOKEN']) {
    const value = variables[origin]?.trim();
    if (value) return { value, origin };
  }
  // Away from the project, whose own `gh` Windows would run first.
  const options = { cwd: homeFolder, env: variables, timeout: GH_TIMEOUT_MS, windowsHide: true };
  const value = await promisify(execFile)('gh', ['auth', 'token', '--hostname', webHostOf(environment)], options).then(
    ({ stdout }) => stdout.trim(),
    () => '',
  );
  return value ? { value, origin: 'gh auth token' } : undefined;
}
