import { basename, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { Environment } from '../platform/environment.js';
import { UpstreamFault } from '../platform/errors.js';
import type { Services } from '../platform/services.js';
import { cache, type CacheEntry } from '../files/cache/cache.js';
import type { Change } from '../files/listing/change-feed.js';
import { isUnder } from '../files/paths.js';
import type { Client } from './client.js';
import { Documents } from './documents.js';
import { IgnoredSources, stampOf } from './ignored-sources.js';
import type { Project } from './project.js';
import { type Launch, startProcess } from './server-process.js';
import { withoutPath } from '../platform/executables.js';
import type { ServerKind, Setup } from './servers/server-kind.js';
import { uriOf } from './uris.js';

// Past this many changed sources, as after a checkout, a restart is quicker than telling of each.
const MAX_CHANGED_SOURCES = 100;
const MAX_KEPT_NAMES = 100;
const EVENT_TYPES = { created: 1, changed: 2, deleted: 3 };

function launchOf({ server, folder }: Project, setup: Setup, { variables }: Environment): Launch {
  const args = [...server.args, ...(setup.args ?? [])];
  const isScript = server.isBundled && server.command.endsWith('.js');
  // With an empty PATH, a bundled server finds no program to run, in the repository or elsewhere.
  const inherited = server.isBundled ? { ...withoutPath(variables), PATH: '' } : variables;
  return {
    command: isScript ? process.execPath : server.command,
    args: isScript ? [server.command, ...args] : args,
    cwd: folder,
    env: { ...inherited, ...setup.variables },
  };
}

/** One running server, and what it has been told of the disk. */
export class LanguageServer {
  readonly kind: ServerKind;
  readonly documents: Documents;
  /** The files that hold a name; forgotten when any file changes. */
  readonly mentions = new LRUCache<string, Promise<string[]>>({ max: MAX_KEPT_NAMES });
  readonly #setupStamps: [string, string][];
  readonly ignored: IgnoredSources;

  private constructor(
    project: Project,
    readonly client: Client,
    readonly setup: Setup,
    private version: number,
  ) {
    this.kind = project.server.kind;
    this.documents = new Documents(client, this.kind.languageIds, project.root.path);
    const matters = (name: string): boolean =>
      this.documents.isSource(name) || this.kind.manifests?.test(name) === true;
    this.ignored = new IgnoredSources(project.listing, matters);
    this.#setupStamps = (setup.dependsOn ?? []).map((path) => [path, stampOf(path)]);
  }

  /** The server is still to be initialized, and can be stopped meanwhile. */
  static async launch(project: Project, services: Services, hangSeconds: number): Promise<LanguageServer> {
    const { folder, listing, server } = project;
    const { environment } = services;
    const { version } = listing;
    let scratch: CacheEntry | undefined;
    const scratchFolder = async (): Promise<string> => {
      scratch ??= await services.get(cache).claim(`${folder}-${server.kind.name}`, 'shared');
      if (!scratch) throw new UpstreamFault(`the cache folder of ${server.kind.name} is being emptied`);
      return scratch.folder;
    };
    try {
      const setup = (await server.kind.prepare?.({ folder, listing, scratchFolder, environment })) ?? {};
      const started = await startProcess(launchOf(project, setup, environment));
      void started.ended.then(() => scratch?.release());
      const { Client } = await import('./client.js');
      return new LanguageServer(project, new Client(server.kind, started, hangSeconds), setup, version);
    } catch (error) {
      scratch?.release();
      throw error;
    }
  }

  /** Tells the server of every change on disk. False if only a new process can learn of them. */
  catchUp({ listing, path: projectPath }: Project): boolean {
    const listed = listing.changesSince(this.version);
    if (!listed || !this.client.isAlive) return false;
    if (this.#setupStamps.some(([path, stamp]) => stampOf(path) !== stamp)) return false;
    const changes = listed
      .filter(({ path }) => isUnder(path, projectPath) || this.documents.isSource(path))
      .map(({ path, kind }) => ({ path: join(listing.root, path), kind }))
      .concat(this.ignored.changes(listing));
    const sources = changes.filter(({ path }) => this.documents.isSource(path));
    if (changes.some(({ path }) => this.kind.manifests?.test(basename(path))) || !this.#canLearnOf(sources))
      return false;

    this.version = listing.version;
    if (changes.length > 0) this.#tellOf(changes, sources);
    return true;
  }

  #canLearnOf(sources: Change[]): boolean {
    const { learnsOfChanges } = this.kind;
    if (learnsOfChanges === 'restart') return sources.length === 0;
    if (learnsOfChanges === 'opening-known-files' && sources.some(({ kind }) => kind !== 'changed')) return false;
    return sources.length <= MAX_CHANGED_SOURCES;
  }

  #tellOf(changes: Change[], sources: Change[]): void {
    this.mentions.clear();
    for (const { path } of sources) {
      if (this.kind.learnsOfChanges !== 'events' || this.documents.isOpen(path)) this.documents.openChanged(path);
    }
    this.client.notify('workspace/didChangeWatchedFiles', {
      changes: changes.map(({ path, kind }) => ({ uri: uriOf(path), type: EVENT_TYPES[kind] })),
    });
  }
}
