import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { defineService, type Services } from '../../platform/services.js';
import { type Cache, cache, type CacheEntry } from '../../files/cache/cache.js';
import type { Location } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import { narrowingOf } from './narrowing.js';
import { SqlProcesses } from './processes.js';
import { entitiesIn, limits } from './schema.js';
import { Tables } from './tables.js';
import type { Selection } from './tasks.js';

const KEPT_DATABASES = 4;

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

/** The databases of the latest choices of sources. They last no longer than the server. */
class Metadata {
  readonly #processes: SqlProcesses;
  readonly #cache: Cache;
  /** The least recently used first. */
  readonly #databases = new Map<string, Tables>();
  #entry?: Promise<CacheEntry>;

  constructor(services: Services) {
    this.#cache = services.get(cache);
    this.#processes = new SqlProcesses(services.environment.variables);
  }

  async query(statement: string, sources: Location[], context: CallContext): Promise<Selection> {
    const { folder } = await (this.#entry ??= this.#claim());
    const tables = this.#tablesOf(sources, folder);
    tables.users++;
    try {
      const needs = { entities: entitiesIn(statement), narrowing: narrowingOf(statement) };
      const symbols = await tables.catchUp(needs, sources, context);
      const milliseconds = limits.milliseconds * Math.max(1, Math.ceil(symbols / 1e6));
      const task = { kind: 'select', database: tables.path, statement, milliseconds } as const;
      const { selection, mistake, fault = '' } = await this.#processes.run(task, context.signal);
      if (selection) return selection;
      throw mistake ? new ToolError('invalid', mistake) : tables.failed(fault);
    } finally {
      tables.users--;
      this.#trim();
    }
  }

  async close(): Promise<void> {
    await this.#processes.close();
    const entry = await this.#entry;
    if (entry) remove(entry.folder);
    entry?.release();
  }

  /** Each server on one cache has a folder of its own, and clears what a killed one left there. */
  async #claim(slot = 0): Promise<CacheEntry> {
    const entry = await this.#cache.claim(`metadata-${slot}`, 'exclusive');
    if (entry) remove(entry.folder);
    return entry ?? this.#claim(slot + 1);
  }

  #tablesOf(sources: Location[], folder: string): Tables {
    const key = JSON.stringify(sources.map(({ root, absolutePath }) => [root.name, absolutePath]).sort());
    let tables = this.#databases.get(key);
    this.#databases.delete(key);
    if (!tables || tables.isDamaged || (tables.isCreated && !existsSync(tables.path))) {
      if (tables) remove(dirname(tables.path));
      tables = new Tables(join(folder, randomUUID(), 'metadata.sqlite'), this.#processes);
      mkdirSync(dirname(tables.path), { recursive: true, mode: 0o700 });
    }
    this.#databases.set(key, tables);
    return tables;
  }

  #trim(): void {
    for (const [key, tables] of [...this.#databases].slice(0, -KEPT_DATABASES)) {
      if (tables.users > 0) continue;
      this.#databases.delete(key);
      remove(dirname(tables.path));
    }
  }
}

const metadata = defineService({ create: (services) => new Metadata(services), close: (instance) => instance.close() });

/** Runs one SELECT over the sources as the disk has them now. */
export function queryMetadata(statement: string, sources: Location[], context: CallContext): Promise<Selection> {
  const holds = (outer: Location, inner: Location): boolean =>
    outer !== inner && outer.root.path === inner.root.path && isUnder(inner.relativePath, outer.relativePath);
  const outermost = sources.filter((source) => !source.relativePath || !sources.some((other) => holds(other, source)));
  return context.services.get(metadata).query(statement, outermost, context);
}
