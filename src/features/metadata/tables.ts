import { createHash } from 'node:crypto';
import pLimit from 'p-limit';
import { graphOf } from '../../snapshot/graphs.js';
import type { FileRef } from '../../model/tree.js';
import { indexedListingOf, snapshotOf } from '../../snapshot/indexes.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { CallContext } from '../../platform/call-context.js';
import { shownSizes } from '../../snapshot/shown-sizes.js';
import { remembered, sumOf } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { siblingsOf } from '../../sources/workspaces.js';
import type { Listing } from '../../files/listing/listing.js';
import { Pace } from '../../platform/pace.js';
import type { Location } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import type { Narrowing } from './narrowing.js';
import type { SqlProcesses } from './processes.js';
import { fileRows, importRows, symbolRows } from './rows.js';
import { type Cell, columnsOf, type EntityName, limits } from './schema.js';
import type { WriteTask } from './tasks.js';

const ROWS_PER_WRITE = 4000;
/** An edit in any sibling can change where an import leads, so each call looks at them all. */
const MAX_FOLLOWED_SIBLINGS = 30;

/** Under the time-out of a call. */
const MAX_WRITING_MS = 45_000;
const GO_ON = "Call again to go on. A statement on one table WHERE path LIKE 'folder/%' or name = '...' needs no wait.";

type AnyRow = Record<string, Cell>;

/** What one table holds of one source. */
interface Held {
  versions: Map<string, string>;
  /** The state of the disk that it holds in full. */
  listing?: WeakRef<Listing>;
  listingVersion?: number;
  /** When the last refresh of all its files began. */
  refreshedAt: number;
  symbols: number;
}

/** What a statement reads. */
interface Needs {
  entities: EntityName[];
  narrowing?: Narrowing;
}

/** The limits of one catching up. */
interface Allowance extends Pick<Needs, 'narrowing'> {
  symbols: number;
  deadline: number;
}

interface RowSource {
  index: Snapshot;
  /** Differs whenever the file's rows do. */
  versionOf(file: FileRef): string;
  rowsOf(file: FileRef): AnyRow[];
}

function followsSiblings(entity: EntityName, { root }: Location, context: CallContext): boolean {
  const siblings = entity === 'imports' ? siblingsOf(root, context).length : 0;
  if (siblings > MAX_FOLLOWED_SIBLINGS) {
    context.warn(
      `Past ${MAX_FOLLOWED_SIBLINGS} other repositories in a workspace, imports of them count as 'external'.`,
    );
  }
  return siblings > 0 && siblings <= MAX_FOLLOWED_SIBLINGS;
}

async function rowSourceOf(entity: EntityName, source: Location, context: CallContext): Promise<RowSource> {
  if (entity !== 'files' && entity !== 'symbols') {
    const graph = await graphOf(source, context, undefined, {
      follows: followsSiblings(entity, source, context) ? 'imports' : undefined,
    });
    const rowsOf =
      entity === 'imports'
        ? (file: FileRef): AnyRow[] => importRows(file, source.root, graph)
        : await (
            await import('./key-rows.js')
          )[entity === 'routes' ? 'routeRows' : 'keyRows'](source.root, graph, new Pace(context.signal));
    // These rows depend on other files too.
    const versionOf = (file: FileRef): string =>
      createHash('sha1')
        .update(JSON.stringify(rowsOf(file)))
        .digest('base64');
    return { index: graph.index, rowsOf, versionOf };
  }
  const index = await snapshotOf(source, context);
  const sizeOf = shownSizes(index.listing, context);
  return {
    index,
    rowsOf: (file) => (entity === 'files' ? fileRows : symbolRows)(file, source.root, index, sizeOf),
    versionOf: ({ content, language, symbols }) => `${content} ${language} ${symbols}`,
  };
}

/** The database of one choice of sources. It holds no others, so no statement can reach what its caller may not. */
export class Tables {
  /** How many calls are using it. */
  users = 0;
  isDamaged = false;
  isCreated = false;
  readonly #held = new Map<string, Held>();
  readonly #oneAtATime = pLimit(1);

  constructor(
    readonly path: string,
    private readonly processes: SqlProcesses,
  ) {}

  /** Writes what has changed, and counts the symbols. A call that is cut off leaves what it wrote for the next. */
  catchUp({ entities, narrowing }: Needs, sources: Location[], context: CallContext): Promise<number> {
    const [deadline, askedAt] = [Date.now() + MAX_WRITING_MS, performance.now()];
    return this.#oneAtATime(async () => {
      if (!this.isCreated) await this.#write({ entity: 'files', repository: '', removed: [], rows: [] });
      this.isCreated = true;
      let symbols = 0;
      for (const [done, source] of sources.entries()) {
        if (sources.length > 1)
          context.reportProgress({ message: `reading ${source.root.name}`, done, total: sources.length });
        for (const entity of entities) {
          context.signal.throwIfAborted();
          const held = remembered(this.#held, `${entity} ${source.absolutePath}`, (): Held => ({
            versions: new Map(),
            symbols: 0,
            refreshedAt: -Infinity,
          }));
          // Calls that queued up share one refresh, if it began after they came.
          if (held.refreshedAt < askedAt)
            await this.#refresh(
              held,
              entity,
              source,
              // Routes are worked out all together, so writing them all costs little more, and serves the next call.
              { narrowing: entity === 'routes' ? undefined : narrowing, deadline, symbols: limits.symbols - symbols },
              context,
            );
          if (entity === 'symbols') symbols += held.symbols;
        }
      }
      return symbols;
    });
  }

  async #refresh(
    held: Held,
    entity: EntityName,
    source: Location,
    { narrowing, deadline, symbols: roomForSymbols }: Allowance,
    context: CallContext,
  ): Promise<void> {
    const startedAt = performance.now();
    // Asking the listing first spares opening each index of a large workspace.
    const listing = await indexedListingOf(source, context);
    const isJoined = followsSiblings(entity, source, context);
    if (!isJoined && held.listing?.deref() === listing && held.listingVersion === listing.version) return;
    const rows = await rowSourceOf(entity, source, context);
    const { listing: indexed, listingVersion } = rows.index.home;
    const isRead = narrowing?.(rows.index) ?? (() => true);
    const files = rows.index.home
      .files()
      .filter((file) => isUnder(file.path, source.relativePath) && (isRead(file) || held.versions.has(file.path)));
    held.symbols = sumOf(files, (file) => file.symbols);
    if (entity === 'symbols' && held.symbols > roomForSymbols) {
      throw new ToolError(
        'too_large',
        `These sources hold over ${limits.symbols.toLocaleString('en')} symbols. Name fewer, or a folder, in data_sources.`,
      );
    }
    await this.#writeChanges(
      held.versions,
      files,
      rows,
      { entity, repository: source.root.name },
      new Pace(context.signal),
      deadline,
    );
    Object.assign(held, { listing: isJoined || narrowing ? undefined : new WeakRef(indexed), listingVersion });
    if (!narrowing) held.refreshedAt = startedAt;
  }

  async #writeChanges(
    versions: Held['versions'],
    files: FileRef[],
    source: RowSource,
    table: Pick<WriteTask, 'entity' | 'repository'>,
    pace: Pace,
    deadline: number,
  ): Promise<void> {
    const columns = columnsOf(table.entity);
    const present = new Set(files.map(({ path }) => path));
    const changed = new Map<string, string | undefined>(
      [...versions.keys()].filter((path) => !present.has(path)).map((path) => [path, undefined]),
    );
    const rows: Cell[][] = [];
    let writing = Promise.resolve();
    // The next rows are made while these are written.
    const flush = async (): Promise<void> => {
      await writing;
      const batch = [...changed];
      changed.clear();
      const removed = batch.flatMap(([path]) => (versions.has(path) ? path : []));
      const written = removed.length + rows.length > 0 && this.#write({ ...table, removed, rows: rows.splice(0) });
      writing = Promise.resolve(written).then(() =>
        batch.forEach(([path, version]) =>
          version === undefined ? versions.delete(path) : versions.set(path, version),
        ),
      );
      writing.catch(() => undefined);
    };
    try {
      for (const [done, file] of files.entries()) {
        if (pace.isDue) await pace.rest();
        const version = source.versionOf(file);
        if (versions.get(file.path) === version) continue;
        changed.set(file.path, version);
        for (const row of source.rowsOf(file)) rows.push(columns.map((column) => row[column]!));
        if (rows.length < ROWS_PER_WRITE) continue;
        await flush();
        if (Date.now() < deadline) continue;
        const state = `loading the table ${table.entity}, ${done} of ${files.length} files`;
        throw new ToolError('not_ready', `Not ready: ${state}. ${GO_ON}`);
      }
      await flush();
    } finally {
      await writing;
    }
  }

  /** After a failure nobody knows what the file holds, so it is not used again. */
  async #write(task: Omit<WriteTask, 'kind' | 'database'>): Promise<void> {
    const { fault } = await this.processes
      .run({ ...task, kind: 'write', database: this.path })
      .catch((error: unknown) => {
        this.isDamaged = true;
        throw error;
      });
    if (fault) throw this.failed(fault);
  }

  failed(fault: string): ToolError {
    this.isDamaged = true;
    return new ToolError('unavailable', `The metadata in the cache failed (${fault}). Call again, which rebuilds it.`);
  }
}
