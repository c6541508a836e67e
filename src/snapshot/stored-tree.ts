import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { byPath } from '../files/paths.js';
import { readEntry } from '../files/listing/entry.js';
import type { Listing } from '../files/listing/listing.js';
import { Snapshot } from '../model/snapshot.js';
import { Terms } from '../model/terms.js';
import type { FileRef, Tree } from '../model/tree.js';
import { countWhile } from '../platform/collections.js';
import { Interruption, messageOf, ToolError } from '../platform/errors.js';
import { Pace } from '../platform/pace.js';
import { defineService } from '../platform/services.js';
import { readContent, textOf } from '../store/file-content.js';
import { type NameRole, tokenOf } from '../store/names-part.js';
import { type PackedOutline, unpackOutline, unpackUses } from '../store/facts/packing.js';
import type { Database } from '../store/part.js';
import { requirementOf } from '../store/signatures/required-words.js';
import { Signatures } from '../store/signatures/signatures.js';
import { connect, type Stores } from '../store/connection.js';
import { FactsTable } from '../store/facts/facts-table.js';
import { fileOfRow, type FileRow, type StoredFile } from '../store/stored-file.js';
import { fileOfDocument, type StoredDocument, TermReader } from '../store/terms/term-reader.js';
import type { BatchResult } from '../store/workers/tasks.js';
import type { FileFacts } from '../syntax/facts.js';
import { HeldTerms } from './held-terms.js';

const ROWS_PER_READ = 500;
/** For more changed files than this, the list is sorted anew. */
const MAX_SPLICED = 50;
const CACHED_SYMBOLS = 300_000;
const CACHED_TEXT_CHARS = 32 * 2 ** 20;

/** What was read last, of all trees together. */
export const recentReads = defineService({
  create: () => ({
    facts: new LRUCache<StoredFile, FileFacts>({ maxSize: CACHED_SYMBOLS }),
    texts: new LRUCache<StoredFile, string>({ maxSize: CACHED_TEXT_CHARS }),
  }),
});

interface Held {
  listingVersion: number;
  generation: number;
  terms: HeldTerms;
  /** By the id of the facts. */
  outlines: Map<number, PackedOutline>;
}

/** A tree on disk with its store, for reading on the request thread. Only workers write to the store. */
export class StoredTree implements Tree {
  generation = 0;
  listingVersion?: number;
  isDamaged = false;
  /** Files found to differ from their facts without an event, as after a write through a hard link. */
  readonly suspects = new Set<string>();
  readonly signatures: Signatures;
  readonly #database: Database;
  readonly #facts: FactsTable;
  readonly #selectNamed: ReturnType<Database['prepare']>;
  readonly #byPath = new Map<string, StoredFile>();
  readonly #byId = new Map<number, StoredFile>();
  readonly #closing = new AbortController();
  #snapshot?: Snapshot;
  #termReader?: TermReader;
  #terms?: { generation: number; read: Promise<Terms> };
  #held?: Held;
  #sorted?: StoredFile[];
  #lastId = 0;

  constructor(
    public listing: Listing,
    readonly stores: Stores,
    /** Whether it replaces a store that was not trusted, so that its first update parses every file. */
    readonly isRebuilt: boolean,
    private readonly recent: ReturnType<typeof recentReads.create>,
  ) {
    const database = (this.#database = connect(stores));
    this.#facts = new FactsTable(database);
    this.#selectNamed = database.prepare('SELECT json_group_array(rowid) AS ids FROM names WHERE names MATCH ?');
    // Each worker's batch listens.
    setMaxListeners(0, this.closed);
    this.signatures = new Signatures(database, this.closed);
  }

  get cacheFolder(): string {
    return this.stores.store;
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  /** Of this tree alone. What is worked out from it is kept by this object, and so goes when the store closes. */
  get snapshot(): Snapshot {
    return (this.#snapshot ??= new Snapshot([{ tree: this }]));
  }

  get heldPostings(): HeldTerms | undefined {
    return this.#held?.terms;
  }

  files(): readonly StoredFile[] {
    return (this.#sorted ??= [...this.#byPath.values()].sort(byPath));
  }

  file(path: string): StoredFile | undefined {
    return this.#byPath.get(path);
  }

  fileById(id: number): StoredFile | undefined {
    return this.#byId.get(id);
  }

  facts(file: StoredFile): FileFacts | undefined {
    const id = file.factsId;
    if (id === undefined) return undefined;
    let facts = this.recent.facts.get(file);
    if (!facts) {
      facts = unpackOutline(this.#held?.outlines.get(id) ?? this.#guarded(() => this.#facts.outline(id)));
      this.recent.facts.set(file, facts, { size: facts.symbols.length + 1 });
    }
    return facts;
  }

  uses({ factsId }: StoredFile): FileFacts['uses'] {
    const packed = factsId === undefined ? undefined : this.#guarded(() => this.#facts.uses(factsId));
    return packed && unpackUses(packed);
  }

  filesDefining(name: string): StoredFile[] {
    return this.#filesWith('defines', name);
  }

  filesMentioning(name: string): StoredFile[] {
    return this.#filesWith('mentions', name);
  }

  text(file: StoredFile): string | undefined {
    // A watch misses writes through a hard link or a memory map, so what is shown is checked against the disk.
    const { root } = this.listing;
    const { texts } = this.recent;
    if (texts.has(file) && readEntry(root, file.path, '')?.stamp === file.stamp) return texts.get(file);
    const content = readContent(join(root, file.path));
    if (content?.hash !== file.content) {
      this.suspects.add(file.path);
      return undefined;
    }
    file.stamp = content.stamp;
    const text = content.bytes.length === content.size ? textOf(content, file.path, file.isClean) : undefined;
    if (text) texts.set(file, text, { size: text.length });
    return text;
  }

  mayMatch(pattern: string): ((file: FileRef) => boolean) | undefined {
    const requirement = requirementOf(pattern, false);
    // A failure is kept by the index, whose status reports it.
    this.signatures.load().catch(() => undefined);
    if (!requirement || !this.signatures.areLoaded) return undefined;
    const ids = new Set(this.signatures.candidates(requirement));
    return ({ path }) => ids.has(this.#byPath.get(path)?.id ?? 0);
  }

  terms(): Promise<Terms> {
    const { generation } = this;
    if (this.#terms?.generation !== generation)
      this.#terms = { generation, read: this.#readTerms().catch((error: unknown) => this.#fail(error)) };
    return this.#terms.read;
  }

  async load(): Promise<void> {
    const select = this.#database.prepare(`SELECT * FROM files WHERE id > ? ORDER BY id LIMIT ${ROWS_PER_READ}`);
    const pace = new Pace(this.closed);
    for (let rows: FileRow[]; (rows = select.all(this.#lastId) as FileRow[]).length > 0;) {
      for (const row of rows) this.#put(row);
      this.#lastId = rows.at(-1)!.id;
      if (pace.isDue) await pace.rest();
    }
  }

  /** Whether what `hold` read is of this version of the listing or a later one. */
  holds(listingVersion: number): boolean {
    const held = this.#held;
    return held?.generation === this.generation && held.listingVersion >= listingVersion && this.suspects.size === 0;
  }

  /** Reads terms, outlines and signatures into memory, where they outlast `close`. `earlier` hands on what it can. */
  async hold(earlier?: StoredTree): Promise<void> {
    const { generation, listingVersion = 0 } = this;
    const files = new Map(this.#byId);
    const known = earlier?.cacheFolder === this.cacheFolder ? earlier.#held : undefined;
    // A connection of its own, whose transaction can span the rests.
    const database = connect({ store: this.stores.store });
    try {
      database.exec('BEGIN');
      const pace = new Pace(this.closed);
      const terms = await HeldTerms.read(database, files, known?.terms, pace);
      const outlines: Held['outlines'] = new Map();
      for (const { factsId: id } of files.values()) {
        if (id !== undefined) outlines.set(id, known?.outlines.get(id) ?? this.#facts.outline(id));
        if (pace.isDue) await pace.rest();
      }
      await this.signatures.load();
      this.#held = { listingVersion, generation, terms, outlines };
    } catch (error) {
      this.#fail(error);
    } finally {
      database.close();
    }
  }

  idFor(path: string): number {
    return this.#byPath.get(path)?.id ?? ++this.#lastId;
  }

  /** Takes in what a worker has committed. */
  apply({ written, restamped }: BatchResult, deleted: StoredFile[]): void {
    for (const { id, path } of deleted) {
      this.#forget(path);
      this.#byPath.delete(path);
      this.#byId.delete(id);
      this.signatures.delete(id);
    }
    const paths = deleted.map(({ path }) => path);
    for (const { row, signed } of written) {
      paths.push(this.#put(row).path);
      this.signatures.set(row.id, signed);
    }
    for (const { id, stamp } of restamped) this.#byId.get(id)!.stamp = stamp;
    if (paths.length === 0) return;
    this.#sorted = this.#sorted && paths.length <= MAX_SPLICED ? this.#spliced(this.#sorted, paths) : undefined;
    this.generation++;
  }

  close(): void {
    this.#closing.abort(new Interruption('The index was closed or rebuilt during the call.'));
    this.#database.close();
    this.#snapshot = this.#termReader = this.#terms = undefined;
    for (const cache of Object.values(this.recent))
      for (const file of [...cache.keys()]) if (file.source === this) cache.delete(file);
  }

  async #readTerms(): Promise<Terms> {
    const reader = (this.#termReader ??= this.#guarded(() => new TermReader(this.#database)));
    return new Terms({
      documents: await reader.documents(new Pace(this.closed)),
      fileOf: (document: StoredDocument) => fileOfDocument(this.#byId, document),
      entriesOf: (key) => this.#guarded(() => reader.entriesOf(key)),
      nameWords: () => this.#guarded(() => reader.nameWords()),
    });
  }

  /** A copy, since a caller may be going through the old list. */
  #spliced(old: StoredFile[], paths: string[]): StoredFile[] {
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
    this.recent.facts.delete(file);
    this.recent.texts.delete(file);
  }

  #put(row: FileRow): StoredFile {
    const file = fileOfRow(row, this);
    this.#forget(file.path);
    this.#byPath.set(file.path, file);
    this.#byId.set(file.id, file);
    return file;
  }

  #filesWith(role: NameRole, name: string): StoredFile[] {
    const ids = this.#guarded(() => JSON.parse(this.#selectNamed.get(tokenOf(role, name)).ids) as number[]);
    return ids.flatMap((id) => this.#byId.get(id) ?? []).sort(byPath);
  }

  /** Every read of the store goes through this: a failure marks it for a rebuild. */
  #guarded<Result>(read: () => Result): Result {
    this.closed.throwIfAborted();
    try {
      return read();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): never {
    // A caller's mistake says nothing about the store.
    if (error instanceof ToolError) throw error;
    this.isDamaged = true;
    throw new Interruption(`The index is damaged (${messageOf(error)}), and will be rebuilt.`);
  }
}
