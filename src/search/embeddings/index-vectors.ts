import type { FileRef, Tree } from '../../model/tree.js';
import { Pace } from '../../platform/pace.js';
import { type Failure, failureOf, isRecent } from './failure.js';
import type { EmbeddingModel } from './model.js';
import { TEXTS_VERSION, type UnitText, unitTexts } from './unit-texts.js';
import { VectorStore } from './vector-store.js';

interface PendingFile {
  file: FileRef;
  texts: UnitText[];
}

/** Keeps the vectors of one index up with it, in the background. */
export class IndexVectors {
  /** Set once the first build is complete. Files edited since then lack vectors until they are embedded again. */
  ready?: { model: EmbeddingModel; store: VectorStore };
  failure?: Failure;
  percent = 0;
  #store?: VectorStore;
  #generation = -1;
  #isRunning = false;
  readonly #stop = new AbortController();

  constructor(
    private readonly index: Tree,
    private readonly openModel: () => Promise<EmbeddingModel>,
  ) {
    index.closed.addEventListener('abort', () => this.close(), { signal: this.#stop.signal });
  }

  get isCurrent(): boolean {
    return this.#generation === this.index.generation;
  }

  get isClosed(): boolean {
    return this.#stop.signal.aborted;
  }

  /** Starts what work there is, and does not wait for it. */
  catchUp(): void {
    if (this.#isRunning || this.isCurrent || isRecent(this.failure)) return;
    this.#isRunning = true;
    this.failure = undefined;
    this.#build()
      .catch((error: unknown) => (this.failure = failureOf(error)))
      .finally(() => (this.#isRunning = false));
  }

  close(): void {
    if (this.isClosed) return;
    this.#stop.abort();
    this.ready = undefined;
    this.#store?.close();
  }

  async #build(): Promise<void> {
    const model = await this.openModel();
    const store = this.#store ?? (await this.#openStore(model));
    while (!this.isCurrent) {
      const { generation } = this.index;
      store.keepOnly((path) => this.index.file(path) !== undefined);
      const files = this.index.files().filter((file) => file.problem?.kind !== 'skipped');
      const batches = this.#batches(
        files.filter((file) => !store.has(file)),
        files.length,
        model.batchSize,
      );
      const lane = async (): Promise<void> => {
        for await (const batch of batches) await this.#embed(batch, model, store);
      };
      await Promise.all(Array.from({ length: model.concurrency }, lane));
      this.#stop.signal.throwIfAborted();
      this.#generation = generation;
      this.ready = { model, store };
    }
  }

  /** The same name can stand for a new model behind an endpoint, so its dimension is asked for, not assumed. */
  async #openStore(model: EmbeddingModel): Promise<VectorStore> {
    const [probe] = await model.embed(['dimension'], this.#stop.signal);
    this.#stop.signal.throwIfAborted();
    const store = (this.#store = new VectorStore(
      this.index.cacheFolder,
      `${TEXTS_VERSION} ${model.id}`,
      probe!.length,
    ));
    await store.load(new Pace(this.#stop.signal));
    return store;
  }

  async *#batches(stale: FileRef[], total: number, size: number): AsyncGenerator<PendingFile[]> {
    const pace = new Pace(this.#stop.signal);
    let [batch, count] = [[] as PendingFile[], 0];
    for (const [position, file] of stale.entries()) {
      if (pace.isDue) await pace.rest();
      this.#stop.signal.throwIfAborted();
      this.percent = Math.floor((100 * (total - stale.length + position)) / total);
      const source = this.index.text(file);
      if (source === undefined) continue;
      const texts = unitTexts(file.path, source, this.index.facts(file) ?? { symbols: [] });
      if (batch.length > 0 && (count + texts.length > size || batch.length >= size)) {
        yield batch;
        [batch, count] = [[], 0];
      }
      batch.push({ file, texts });
      count += texts.length;
    }
    yield batch;
  }

  async #embed(batch: PendingFile[], model: EmbeddingModel, store: VectorStore): Promise<void> {
    const all = batch.flatMap(({ texts }) => texts.map(({ text }) => text));
    const vectors: Float32Array[] = [];
    for (let at = 0; at < all.length; at += model.batchSize) {
      vectors.push(...(await model.embed(all.slice(at, at + model.batchSize), this.#stop.signal)));
      this.#stop.signal.throwIfAborted();
    }
    if (vectors.some(({ length }) => length !== store.dimension)) return this.close();
    for (const { file, texts } of batch)
      store.put(
        file,
        texts.map(({ unit }) => unit),
        vectors.splice(0, texts.length),
      );
  }
}
