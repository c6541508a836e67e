import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { countWhile } from '../platform/collections.js';
import { Interruption, messageOf, ToolError } from '../platform/errors.js';
import type { FileFacts } from '../syntax/facts.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { Pace } from '../platform/pace.js';
import { readContent, textOf } from '../store/file-content.js';
import { fileOfRow, type FileRow, type IndexedFile } from '../store/indexed-file.js';
import { type NameRole, tokenOf } from '../store/names-part.js';
import { Signatures } from '../store/signatures/signatures.js';
import { unpackOutline, unpackUses } from '../store/packing.js';
import type { Database } from '../store/part.js';
import type { BatchResult } from '../store/workers/tasks.js';

const ROWS_PER_READ = 500;
/** For more changed files than this, the list is sorted anew. */
const MAX_SPLICED = 50;
const CACHED_SYMBOLS = 200_000;
const CACHED_SOURCE_CHARS = 8 * 2 ** 20;

const byPath = (a: IndexedFile, b: IndexedFile): number => (a.path < b.path ? -1 : 1);

/** One tree's index, for reading on the request thread. Every path is from the root, and lists are in path order. */
export class ProjectIndex {
  /** Rises with every change to a file. */
  generation = 0;
  /** The listing's version that the index holds in full; undefined until the first update ends. */
  listingVersion?: number;
  isDamaged = false;
  /** Files found to differ from their facts without an event, as after a write through a hard link. */
  readonly suspects = new Set<string>();
  readonly #byPath = new Map<string, IndexedFile>();
  readonly #byId = new Map<number, IndexedFile>();
  readonly #facts = new LRUCache<IndexedFile, FileFacts>({ maxSize: CACHED_SYMBOLS });
  /** Of versions that an update has replaced, for as long as a call still holds one. */
  readonly #replacedFacts = new WeakMap<IndexedFile, FileFacts>();
  readonly #sources = new LRUCache<IndexedFile, string>({ maxSize: CACHED_SOURCE_CHARS });
  readonly #closing = new AbortController();
  readonly #select: Record<'outline' | 'uses' | 'names', ReturnType<Database['prepare']>>;
  readonly signatures: Signatures;
  #sorted?: IndexedFile[];
  #lastId = 0;

  constructor(
    public listing: Listing,
    /** Only workers write to it. */
    readonly database: Database,
    /** In the cache. All in it goes when the index is rebuilt or evicted. */
    readonly folder: string,
  ) {
    this.#select = {
      outline: database.prepare('SELECT outline FROM outlines WHERE id = ?'),
      uses: database.prepare('SELECT json, integers FROM uses WHERE id = ?'),
      names: database.prepare('SELECT json_group_array(rowid) AS ids FROM names WHERE names MATCH ?'),
    };
    // Each worker's batch listens.
    setMaxListeners(0, this.closed);
    this.signatures = new Signatures(database, this.closed);
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Every listed file, skipped ones too. */
  files(): readonly IndexedFile[] {
    return (this.#sorted ??= [...this.#byPath.values()].sort(byPath));
  }

  file(path: string): IndexedFile | undefined {
    return this.#byPath.get(path);
  }

  fileById(id: number): IndexedFile | undefined {
    return this.#byId.get(id);
  }

  /** Without `uses`. Undefined if the file was skipped. The result is shared: do not change it. */
  facts(file: IndexedFile): FileFacts | undefined {
    if (!file.language) return undefined;
    return this.#facts.get(file) ?? this.#replacedFacts.get(file) ?? this.guarded(() => this.#readFacts(file));
  }

  /** Decoded anew on each call. */
  uses({ id }: IndexedFile): FileFacts['uses'] {
    return this.guarded(() => {
      const row = this.#select.uses.get(id);
      return row && unpackUses([row.json, row.integers]);
    });
  }

  /** Files with a symbol of exactly this name and, rarely, one without. */
  filesDefining(name: string): IndexedFile[] {
    return this.#filesWith('defines', name);
  }

  /** Files whose uses hold exactly this name and, rarely, one whose do not. */
  filesMentioning(name: string): IndexedFile[] {
    return this.#filesWith('mentions', name);
  }

  /** The masked text that the file's facts were computed on. Undefined if it is binary, or has just changed again. */
  source(file: IndexedFile): string | undefined {
    // A watch misses writes through a hard link or a memory map, so what is shown is checked against the disk.
    const { root } = this.listing;
    if (this.#sources.has(file) && readEntry(root, file.path, '')?.stamp === file.stamp) return this.#sources.get(file);
    const content = readContent(join(root, file.path));
    if (content?.hash !== file.hash) {
      this.suspects.add(file.path);
      return undefined;
    }
    file.stamp = content.stamp;
    const text = content.bytes.length === content.size ? textOf(content, file.path, file.isClean) : undefined;
    if (text) this.#sources.set(file, text, { size: text.length });
    return text;
  }

  async load(): Promise<void> {
    const select = this.database.prepare(`SELECT * FROM files WHERE id > ? ORDER BY id LIMIT ${ROWS_PER_READ}`);
    const pace = new Pace(this.closed);
    for (let rows: FileRow[]; (rows = select.all(this.#lastId) as FileRow[]).length > 0;) {
      for (const row of rows) this.#put(fileOfRow(row));
      this.#lastId = rows.at(-1)!.id;
      if (pace.isDue) await pace.rest();
    }
  }

  idFor(path: string): number {
    return this.#byPath.get(path)?.id ?? ++this.#lastId;
  }

  /** Takes in what a worker has committed. */
  apply({ written, restamped }: BatchResult, deleted: IndexedFile[]): void {
    for (const { id, path } of deleted) {
      this.#forget(path);
      this.#byPath.delete(path);
      this.#byId.delete(id);
      this.signatures.delete(id);
    }
    for (const { row, signed } of written) {
      this.#forget(row.path);
      this.#put(fileOfRow(row));
      this.signatures.set(row.id, signed);
    }
    for (const { id, stamp } of restamped) this.#byId.get(id)!.stamp = stamp;
    if (written.length + deleted.length === 0) return;
    const paths = [...deleted, ...written.map(({ row }) => row)].map(({ path }) => path);
    this.#sorted = this.#sorted && paths.length <= MAX_SPLICED ? this.#spliced(this.#sorted, paths) : undefined;
    this.generation++;
  }

  close(): void {
    this.#closing.abort(new Interruption('The index was closed or rebuilt during the call.'));
    this.database.close();
  }

  /** A copy, since a caller may be going through the old list. */
  #spliced(old: IndexedFile[], paths: string[]): IndexedFile[] {
    const sorted = old.slice();
    for (const path of paths) {
      const at = countWhile(sorted.length, (position) => sorted[position]!.path < path);
      const file = this.#byPath.get(path);
      sorted.splice(at, sorted[at]?.path === path ? 1 : 0, ...(file ? [file] : []));
    }
    return sorted;
  }

  /** Or the caches would fill up with old versions of the files that change most. */
  #forget(path: string): void {
    const file = this.#byPath.get(path);
    if (!file) return;
    const facts = this.#facts.peek(file);
    if (facts) this.#replacedFacts.set(file, facts);
    this.#facts.delete(file);
    this.#sources.delete(file);
  }

  #put(file: IndexedFile): void {
    this.#byPath.set(file.path, file);
    this.#byId.set(file.id, file);
  }

  #readFacts(file: IndexedFile): FileFacts | undefined {
    const row = this.#select.outline.get(file.id);
    const facts = row && unpackOutline(row.outline);
    if (facts) this.#facts.set(file, facts, { size: facts.symbols.length + 1 });
    return facts;
  }

  #filesWith(role: NameRole, name: string): IndexedFile[] {
    const ids = this.guarded(() => JSON.parse(this.#select.names.get(tokenOf(role, name)).ids) as number[]);
    return ids.flatMap((id) => this.#byId.get(id) ?? []).sort(byPath);
  }

  /** Wrap any read of `database` in this: a failure marks the index for a rebuild. */
  guarded<Result>(read: () => Result): Result {
    this.closed.throwIfAborted();
    try {
      return read();
    } catch (error) {
      // A caller's mistake says nothing about the store.
      if (error instanceof ToolError) throw error;
      this.isDamaged = true;
      throw new Interruption(`The index is damaged (${messageOf(error)}), and will be rebuilt.`);
    }
  }
}
