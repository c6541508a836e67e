import { z } from 'zod';
import { isLoopback } from '../platform/loopback.js';
import { ToolError } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { userConfig } from '../platform/user-config.js';

const PREFIX = /^[a-z\d][a-z\d_-]{0,99}$/;

const sectionSchema = z
  .object({
    url: z.string().optional(),
    username: z.string().optional(),
    password: z.string().optional(),
    token: z.string().optional(),
    caFile: z.string().optional(),
    prefix: z.string().default('code-research'),
    shards: z.int().min(1).max(1024).optional(),
    timeoutSeconds: z.number().positive().default(10),
  })
  .prefault({});

export interface ClusterSettings {
  /** Without credentials, so that they can be shown. */
  nodes: string[];
  /** The value of the header. */
  authorization?: string;
  caFile?: string;
  /** The start of the indices' names. */
  prefix: string;
  /** Of each large index, when it is made. By default, one for each node. */
  shards?: number;
  timeoutSeconds: number;
}

function parseNode(text: string): URL {
  const url = URL.parse(text.trim());
  if (url && /^https?:$/.test(url.protocol)) return url;
  const advice = 'Write it as https://host:9200, with commas between several nodes.';
  throw new ToolError('invalid', `The cluster's URL is not an http or https address. ${advice}`);
}

export const hasCluster = (services: Services): boolean =>
  !!(
    services.environment.variables.CODE_RESEARCH_CLUSTER_URL ||
    services.get(userConfig).section('cluster', sectionSchema).url
  );

export function clusterSettings(services: Services): ClusterSettings {
  const saved = services.get(userConfig).section('cluster', sectionSchema);
  const variable = (name: string): string | undefined =>
    services.environment.variables[`CODE_RESEARCH_CLUSTER_${name}`] || undefined;
  const url = variable('URL') ?? saved.url;
  if (!url) {
    const advice = 'Set CODE_RESEARCH_CLUSTER_URL, or "cluster.url" in config.json.';
    throw new ToolError('invalid', `No cluster is set up. ${advice}`);
  }
  const urls = url.split(',').map(parseNode);
  // The saved credentials are for the saved address alone.
  const own: Partial<typeof saved> = !saved.url || saved.url === url ? saved : {};
  const inUrl = urls.find(({ username }) => username);
  const username = inUrl ? decodeURIComponent(inUrl.username) : (variable('USERNAME') ?? own.username);
  const password = inUrl ? decodeURIComponent(inUrl.password) : (variable('PASSWORD') ?? own.password ?? '');
  const token = variable('TOKEN') ?? (inUrl || variable('USERNAME') ? undefined : own.token);
  const basic = username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
  const authorization = token ? `Bearer ${token.trim()}` : basic;

  const exposed = authorization && urls.find(({ protocol, hostname }) => protocol === 'http:' && !isLoopback(hostname));
  if (exposed) throw new ToolError('invalid', `Credentials are not sent to ${exposed.host} without TLS. Use https.`);
  const prefix = variable('PREFIX') ?? saved.prefix;
  if (!PREFIX.test(prefix))
    throw new ToolError('invalid', "The cluster's prefix takes small letters, digits, - and _, as in code-research.");
  return {
    nodes: urls.map(({ origin, pathname }) => origin + pathname.replace(/\/+$/, '')),
    authorization,
    caFile: variable('CA') ?? saved.caFile,
    prefix,
    shards: saved.shards,
    timeoutSeconds: saved.timeoutSeconds,
  };
}
