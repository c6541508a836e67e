import type { SourceStatus } from '../../http/status-routes.js';
import type { ToolData } from './tool-data.js';

/** The storage of one origin, port included. A cookie would also go to every other server on localhost. */
export const SESSION_KEY = 'session';

/** The most that a reply may hold. */
export const MOST_TOKENS = 20_000;

export type Source = Pick<SourceStatus, 'name' | 'path' | 'isProject'>;

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if no reply came. */
    readonly status: number,
  ) {
    super(message);
  }
}

interface Sending {
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export async function send(path: string, { body, headers, signal }: Sending = {}): Promise<Response> {
  const session = localStorage.getItem(SESSION_KEY);
  return fetch(path, {
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
    headers: { ...headers, ...(session && { authorization: `Bearer ${session}` }) },
    signal,
  }).catch(() => {
    throw new ApiError('The server does not answer.', 0);
  });
}

export async function request<Reply>(path: string, sending?: Sending): Promise<Reply> {
  const response = await send(path, sending);
  const reply = await response.json();
  if (response.ok) return reply as Reply;
  throw new ApiError(reply.error?.message ?? reply.data?.error ?? response.statusText, response.status);
}

/** Lets a call read a project that an agent worked in, which is no named root. */
export function projectHeader(source?: Source): Record<string, string> {
  return source?.isProject ? { 'x-code-research-project': encodeURIComponent(source.path) } : {};
}

/** What a person asks is shown in the trail under this name. */
export const PAGE_CALLER = { 'x-code-research-client': 'web page' };

export interface ToolReply<Name extends keyof ToolData> {
  data: ToolData[Name];
  hints: string[];
}

interface Calling {
  source: Source;
  signal?: AbortSignal;
  /** Whether a person typed the query. The calls that only fill the page stay out of the trail. */
  isAsked?: boolean;
}

export function callTool<Name extends keyof ToolData>(
  name: Name,
  query: object,
  { source, signal, isAsked }: Calling,
): Promise<ToolReply<Name>> {
  const headers = { ...projectHeader(source), ...(isAsked ? PAGE_CALLER : { 'x-code-research-trail': 'off' }) };
  return request(`/tools/call/${name}`, { body: query, headers, signal });
}
