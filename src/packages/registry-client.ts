import { unescape } from 'node:querystring';
import type { CallContext } from '../platform/call-context.js';
import { ToolError, UpstreamFault } from '../platform/errors.js';
import { httpClient, type HttpReply, readBody, type Receiver } from '../platform/http-client.js';
import { upstreams } from '../platform/upstreams.js';
import type { Endpoint } from './release.js';

const TIMEOUT_MS = 15_000;
// Some registries answer 405 for a route that they lack.
const ABSENT_STATUSES = [404, 405, 410];

export type RegistryContext = Pick<CallContext, 'services' | 'signal'>;

export interface Document {
  text: string;
  /** After redirects. */
  url: string;
  type: string;
}

export class RegistryRefusal extends ToolError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super('forbidden', message);
  }
}

export const registryName = (url: string): string => `The registry at ${new URL(url).host}`;

/** Moves `user:password@` out of an address and into a header. */
export function endpointOf(address: string, base?: string): Endpoint {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new ToolError('invalid', 'A registry address is not an http(s) URL. Check your npm and pip settings.');
  }
  const login = (url.username || url.password) && unescape(`${url.username}:${url.password}`);
  url.username = url.password = url.hash = '';
  return { url: url.href, authorization: login ? `Basic ${Buffer.from(login).toString('base64')}` : undefined };
}

function refusal({ status, headers }: HttpReply, { url }: Endpoint): ToolError {
  const name = registryName(url);
  if (status >= 500) return new UpstreamFault(`${name} is failing (HTTP ${status}). Try again in a minute.`);
  if (status === 429) {
    const seconds = Number(headers.get('retry-after')) || 60;
    return new ToolError('rate_limited', `${name} is limiting requests. Try again in ${seconds} s.`);
  }
  if (status !== 401 && status !== 403) return new ToolError('upstream', `${name} answered HTTP ${status}.`);
  const advice = 'Check the credentials in your user-level .npmrc or pip settings.';
  return new RegistryRefusal(status, `${name} refused access (HTTP ${status}). ${advice}`);
}

/** Undefined if the registry has nothing there. */
function request<T>(
  endpoint: Endpoint,
  headers: Record<string, string>,
  read: (reply: HttpReply) => Promise<T>,
  { services, signal }: RegistryContext,
): Promise<T | undefined> {
  const { url, authorization, proxy } = endpoint;
  const proxied = proxy ? services.forClient({ ...services.environment.variables, ...proxy }) : services;
  const upstream = registryName(url);
  const attempt = async (): Promise<T | undefined> => {
    const reply = await proxied.get(httpClient).send({
      url,
      headers: { ...headers, ...(authorization && { authorization }) },
      upstream,
      signal,
      timeoutMs: TIMEOUT_MS,
    });
    if (reply.status === 200) return read(reply);
    await readBody(reply);
    if (ABSENT_STATUSES.includes(reply.status)) return undefined;
    throw refusal(reply, endpoint);
  };
  return services.get(upstreams).call({ family: 'package', name: upstream }, attempt, signal);
}

export function getDocument(
  endpoint: Endpoint,
  accept: string,
  context: RegistryContext,
): Promise<Document | undefined> {
  const read = async (reply: HttpReply): Promise<Document> => ({
    text: new TextDecoder().decode(await readBody(reply)),
    url: reply.url,
    type: reply.headers.get('content-type') ?? '',
  });
  return request(endpoint, { accept }, read, context);
}

export function parseJson({ text, url }: Document): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new ToolError('upstream', `${registryName(url)} did not answer with JSON. Check its address.`);
  }
}

export async function downloadArchive(endpoint: Endpoint, receive: Receiver, context: RegistryContext): Promise<void> {
  // A transfer encoding would be undone on arrival, and the digest is of the file as it was published.
  const headers = { 'accept-encoding': 'identity' };
  if (await request(endpoint, headers, (reply) => receive(reply).then(() => true), context)) return;
  throw new ToolError('not_found', `${registryName(endpoint.url)} no longer has the archive that it lists.`);
}
