/** Turns texts into vectors, somewhere other than on the request thread. */
export interface EmbeddingModel {
  /** Differs whenever the vectors could. */
  id: string;
  batchSize: number;
  concurrency: number;
  /** One vector for each text, in order. */
  embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]>;
  close?(): Promise<void>;
}
