// What the server holds at this moment. Asking starts no index or language server, and reaches no network but the cluster.
import { Router } from 'express';
import { githubQuotas, type Quota } from '../github/quotas.js';
import { contentsOf, currentProgressOf, type IndexProgress, progressOf } from '../snapshot/overview.js';
import type { RunningLanguageServer } from '../lsp/pool.js';
import type { Caller } from '../platform/call-context.js';
import { groupBy } from '../platform/collections.js';
import { ownerTokenFile } from '../platform/environment.js';
import { ToolError } from '../platform/errors.js';
import { packageVersion } from '../platform/package-info.js';
import type { Services } from '../platform/services.js';
import { type CircuitHealth, upstreams } from '../platform/upstreams.js';
import { dataSourcesOf } from '../sources/data-sources.js';
import { recentProjects } from '../sources/recent-projects.js';
import { rootHolding, roots } from '../sources/roots.js';
import { Pace } from '../platform/pace.js';
import type { Root } from '../files/location.js';
import { maskSecrets } from '../files/secrets.js';
import { callerOf } from './access.js';
import { clusterViewOf } from './cluster-view.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';

export interface ServerStatus {
  version: string;
  /** Tells one run of the server from the next. */
  startedAt: number;
  isOwner: boolean;
  /** Whether it answers a call that has no token. */
  isOpen: boolean;
  /** The arguments of the command that starts a server like this one. */
  restart: string[];
  /** For the owner alone. */
  tokenFile?: string;
  languageServers: RunningLanguageServer[];
  circuits: Record<string, CircuitHealth>;
  githubQuotas: Quota[];
}

export interface SourceStatus extends Root {
  /** A project of the owner's agents that is no named root. A call reads it with `x-code-research-project`. */
  isProject: boolean;
  workspaces: string[];
  /** `missing` if the folder is gone. */
  index: IndexProgress | { status: 'missing' };
}

export interface SourceList {
  /** Those that the owner's agents worked in last come first. */
  sources: SourceStatus[];
}

async function languageServersFor(caller: Caller, services: Services): Promise<RunningLanguageServer[]> {
  const { pool } = await import('../lsp/pool.js');
  return (services.peek(pool)?.running() ?? [])
    .filter(({ folder }) => caller.isOwner || rootHolding(folder, services.get(roots).visibleTo(caller)))
    .map((server) => ({ ...server, problem: server.problem && maskSecrets(server.problem) }));
}

async function sourcesFor(caller: Caller, services: Services): Promise<SourceStatus[]> {
  const { repositories, workspaces } = dataSourcesOf({ services, caller: { isOwner: false } });
  const memberships = groupBy(
    workspaces.flatMap(({ name, sources }) => sources.map((source) => ({ name, source }))),
    ({ source }) => source,
  );
  const named: SourceStatus[] = [];
  // Each source costs a look at the disk, and tool calls must not wait for a thousand.
  const pace = new Pace();
  for (const { name, path, root } of repositories) {
    if (pace.isDue) await pace.rest();
    named.push({
      name,
      path,
      trusted: root?.trusted ?? false,
      isProject: false,
      workspaces: memberships.get(name)?.map((workspace) => workspace.name) ?? [],
      index: root ? progressOf(path, services) : { status: 'missing' },
    });
  }
  const recent = (caller.isOwner ? services.get(recentProjects).all() : []).map((folder): SourceStatus => {
    const root = rootHolding(folder, services.get(roots).visibleTo({ isOwner: true, folder }))!;
    const known = named.find(({ path }) => path === root.path);
    return known ?? { ...root, isProject: true, workspaces: [], index: progressOf(root.path, services) };
  });
  return [...new Set([...recent, ...named])];
}

function restartOf({ services, isPublic, networkToken, host, port }: ServerState): string[] {
  if (!isPublic) return ['open'];
  const command = networkToken ? ['serve', '--host', host] : ['up'];
  return [...command, '--port', String(port), ...services.get(roots).served];
}

export function statusRoutes(state: ServerState): Router {
  const { services } = state;
  const startedAt = Date.now();
  return Router()
    .get('/', async (request, response) => {
      const caller = callerOf(request, state);
      response.json({
        version: packageVersion,
        startedAt,
        isOwner: caller.isOwner,
        isOpen: state.isPublic && !state.networkToken,
        restart: restartOf(state),
        tokenFile: caller.isOwner ? ownerTokenFile(services.environment) : undefined,
        languageServers: await languageServersFor(caller, services),
        circuits: services.peek(upstreams)?.health() ?? {},
        githubQuotas: services.peek(githubQuotas)?.all() ?? [],
      } satisfies ServerStatus);
    })
    .get('/sources', async (request, response) => {
      const sources = await sourcesFor(callerOf(request, state), services);
      const watched = sources.find(({ path, index }) => path === request.query.watch && index.status === 'ready');
      if (watched) watched.index = await currentProgressOf(watched.path, services);
      response.json({ sources } satisfies SourceList);
    })
    .get('/cluster', async (_request, response) => {
      const left = new AbortController();
      response.once('close', () => left.abort(new ToolError('cancelled', 'The client left.')));
      response.json(await clusterViewOf(services, left.signal));
    })
    .get('/index', async (request, response) => {
      const sources = await sourcesFor(callerOf(request, state), services);
      const source = sources.find(({ path, name }) => [path, name].includes(String(request.query.source)));
      const offset = Math.max(0, Math.trunc(Number(request.query.offset)) || 0);
      const contents = source && contentsOf(source.path, services, offset);
      if (contents) response.json(contents);
      else sendFailure(response, 404, 'NOT_FOUND', '"source" must be one that /status/sources lists as ready.');
    });
}
