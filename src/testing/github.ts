import { expect, onTestFinished } from 'vitest';
import { operation } from './github-description.js';
import { type Answer, type Handler, localServer, quickRetries, type Seen } from './local-server.js';
import { openProject, type ProjectOptions } from './project.js';

export { sample } from './github-description.js';

/** Of no shape that the masking of secrets knows, so that a leak shows. */
export const TOKEN = 'plainwordtoken';

const BASE = '/api/v3';

type Reply = ReturnType<Handler>;

/** By route, as GitHub's description spells it. A handler also gets the route's parameters, decoded. */
export type Routes = Record<string, Answer | ((seen: Seen & { params: Record<string, string> }) => Reply)>;

export const problem = (status: number, message: string, headers?: Record<string, string>): Answer => ({
  status,
  headers,
  body: { message, documentation_url: 'https://docs.github.com/rest' },
});

export const searchBody = (items: object[], total = items.length, incomplete = false): Answer => ({
  body: { total_count: total, incomplete_results: incomplete, items },
});

export const issueSearchBody = (items: object[], total = items.length): Answer => ({
  body: { ...(searchBody(items, total).body as object), search_type: 'lexical' },
});

/** One page of a list, with GitHub's `Link` header. */
export function listPage(items: unknown[], { path, query, headers }: Seen): Answer {
  const [size, page] = [Number(query.per_page ?? 30), Number(query.page ?? 1)];
  const last = Math.ceil(items.length / size);
  const link = (to: number, rel: string) =>
    `<http://${headers.host}${path}?${new URLSearchParams({ ...query, page: String(to) })}>; rel="${rel}"`;
  return {
    body: items.slice((page - 1) * size, page * size),
    headers: page < last ? { link: `${link(page + 1, 'next')}, ${link(last, 'last')}` } : {},
  };
}

/** A stand-in for GitHub Enterprise. A request or reply that departs from GitHub's description fails the test. */
export async function serveGitHub(routes: Routes) {
  const departures: string[] = [];
  onTestFinished(() => expect(departures).toEqual([]));
  const operations = Object.entries(routes).map(([route, handler]) => {
    const pattern = new RegExp(`^${BASE}${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
    return { route, handler, pattern, ...operation(route) };
  });
  const { url, requests } = await localServer(async (seen) => {
    const found = operations.find(({ pattern }) => pattern.test(seen.path));
    if (!found) return problem(404, 'Not Found');
    const { route, handler, pattern, checkRequest, checkAnswer } = found;
    const encoded = Object.entries(pattern.exec(seen.path)!.groups ?? {});
    const params = Object.fromEntries(encoded.map(([name, value]) => [name, decodeURIComponent(value)]));
    const answer = typeof handler === 'function' ? await handler({ ...seen, params }) : handler;
    departures.push(
      ...[...checkRequest(seen), ...(answer ? checkAnswer(answer) : [])].map((text) => `${route}: ${text}`),
    );
    return answer;
  });
  return { url, requests, variables: { GITHUB_API_URL: url + BASE, GITHUB_TOKEN: TOKEN } };
}

/** An empty project whose GitHub is the stand-in. */
export async function openGitHub(routes: Routes, { variables, config }: ProjectOptions = {}) {
  const github = await serveGitHub(routes);
  const options = { variables: { ...github.variables, ...variables }, config: { ...quickRetries, ...config } };
  return { ...github, ...openProject({}, options) };
}
