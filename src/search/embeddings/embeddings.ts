// Embeddings as the rest of the server sees them. Nothing here waits for a download or a build.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tree } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { messageOf } from '../../platform/errors.js';
import { defineService, type Services } from '../../platform/services.js';
import type { Meaning } from '../meaning.js';
import { type EmbeddingSettings, embeddingSettings } from '../settings.js';
import { type Failure, failureOf, isRecent } from './failure.js';
import type { IndexVectors } from './index-vectors.js';
import type { EmbeddingModel } from './model.js';
import { normalise } from './vectors.js';

/** A search would rather go by words alone than wait longer for its query's vector. */
const QUERY_TIMEOUT_MS = 3000;

export async function openModel(
  settings: EmbeddingSettings,
  services: Services,
  signal: AbortSignal,
): Promise<EmbeddingModel> {
  return settings.baseUrl
    ? (await import('./endpoint-model.js')).endpointModel(settings.baseUrl, settings, services)
    : (await import('./local-model.js')).localModel(settings, services, signal);
}

/** The model that one set of settings chose, and the vectors made with it. */
class ChosenModel {
  readonly #vectors = new Map<Tree, IndexVectors>();
  readonly #stop = new AbortController();
  #model?: Promise<EmbeddingModel>;
  #queryFailure?: Failure;

  constructor(
    readonly settings: EmbeddingSettings,
    private readonly services: Services,
  ) {}

  /** Sets them catching up with the index. Undefined if the settings have changed meanwhile. */
  async vectorsOf(index: Tree): Promise<IndexVectors | undefined> {
    const { IndexVectors } = await import('./index-vectors.js');
    if (this.#stop.signal.aborted || index.closed.aborted) return undefined;
    for (const [other, { isClosed }] of this.#vectors) if (isClosed) this.#vectors.delete(other);
    if (!this.#vectors.has(index)) this.#vectors.set(index, new IndexVectors(index, () => this.#open()));
    const vectors = this.#vectors.get(index)!;
    vectors.catchUp();
    return vectors;
  }

  /** After a failure it fails at once for a while, so that a dead endpoint does not slow every search. */
  async embedQuery(model: EmbeddingModel, text: string): Promise<Float32Array> {
    if (this.#queryFailure && isRecent(this.#queryFailure)) throw new Error(this.#queryFailure.message);
    const done = new AbortController();
    try {
      const late = sleep(QUERY_TIMEOUT_MS, undefined, { signal: done.signal });
      const vectors = await Promise.race([model.embed([this.settings.queryPrompt + text], done.signal), late]);
      if (!vectors) throw new Error(`The model gave no answer within ${QUERY_TIMEOUT_MS / 1000} s.`);
      return normalise(vectors[0]!);
    } catch (error) {
      this.#queryFailure = failureOf(error);
      throw error;
    } finally {
      done.abort();
    }
  }

  async close(): Promise<void> {
    this.#stop.abort();
    for (const vectors of this.#vectors.values()) vectors.close();
    await (await this.#model?.catch(() => undefined))?.close?.();
  }

  #open(): Promise<EmbeddingModel> {
    return (this.#model ??= openModel(this.settings, this.services, this.#stop.signal).catch((error: unknown) => {
      this.#model = undefined;
      throw error;
    }));
  }
}

const choice = defineService({
  create: (): { chosen?: ChosenModel } => ({}),
  close: ({ chosen }) => chosen?.close(),
});

/** Follows the settings as they are now. */
function chosenModel(services: Services): ChosenModel | undefined {
  const settings = embeddingSettings(services);
  const current = services.get(choice);
  if (JSON.stringify(settings) !== JSON.stringify(current.chosen?.settings)) {
    void current.chosen?.close();
    current.chosen = settings && new ChosenModel(settings, services);
  }
  return current.chosen;
}

/** Starts or continues the build. Without an index there is nothing to embed yet. */
export async function embeddingState(
  index: Tree | undefined,
  { services, warn }: CallContext,
): Promise<'off' | 'building' | 'ready'> {
  const chosen = chosenModel(services);
  if (!chosen) return 'off';
  const vectors = index && (await chosen.vectorsOf(index));
  if (!vectors?.failure) return vectors?.isCurrent ? 'ready' : 'building';
  warn(`Embeddings failed. ${vectors.failure.message}`);
  return 'off';
}

export type MeaningOfQuery =
  { mode: 'hybrid'; meaning: Meaning } | { mode: 'fts' | 'fts-fallback'; meaning?: undefined };

/** How close each file and unit is to a query, if that can be known now. If not, a warning says why. */
export async function meaningOf(index: Tree, text: string, { services, warn }: CallContext): Promise<MeaningOfQuery> {
  try {
    const chosen = chosenModel(services);
    const vectors = await chosen?.vectorsOf(index);
    if (!chosen || !vectors) return { mode: 'fts' };
    const { model: name, baseUrl } = chosen.settings;
    if (!vectors.ready) {
      if (vectors.failure) throw new Error(vectors.failure.message);
      const download = baseUrl || vectors.percent > 0 ? '' : ' A model from Hugging Face is downloaded first, once.';
      warn(`Ranked by words alone: embedding with ${name} is ${vectors.percent}% done.${download}`);
      return { mode: 'fts' };
    }
    if (vectors.failure) warn(`Recent edits are not embedded. ${vectors.failure.message}`);
    const { model, store } = vectors.ready;
    const query = await chosen.embedQuery(model, text);
    if (query.length !== store.dimension) vectors.close();
    if (vectors.isClosed) throw new Error('The model has changed, so its vectors are being rebuilt.');
    return {
      mode: 'hybrid',
      meaning: {
        ofFile: (file) => store.fileSimilarity(query, file),
        ofUnits: (file) => store.unitSimilarities(query, file),
      },
    };
  } catch (error) {
    warn(`Ranked by words alone, because embeddings failed. ${messageOf(error)}`);
    return { mode: 'fts-fallback' };
  }
}
