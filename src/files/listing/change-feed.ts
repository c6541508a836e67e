export interface Change {
  /** Of a file, from the root. */
  path: string;
  kind: 'created' | 'changed' | 'deleted';
}

const MAX_KEPT = 100_000;

/** The recent changes to one listing's files. */
export class ChangeFeed {
  #changes: Change[] = [];
  #oldest: number;

  /** Versions start at `first`, so that those of another listing are told apart. */
  constructor(first: number) {
    this.#oldest = first;
  }

  get version(): number {
    return this.#oldest + this.#changes.length;
  }

  add(change: Change): void {
    if (this.#changes.length === MAX_KEPT) {
      this.#changes = this.#changes.slice(MAX_KEPT / 2);
      this.#oldest += MAX_KEPT / 2;
    }
    this.#changes.push(change);
  }

  /**
   * The net change to each file; undefined if the feed does not reach back to `version`. A file that came and went
   * is still reported as deleted, since the reader may have seen it in between.
   */
  since(version: number): Change[] | undefined {
    if (version < this.#oldest || version > this.version) return undefined;
    const net = new Map<string, Change['kind']>();
    for (const { path, kind } of this.#changes.slice(version - this.#oldest)) {
      const earlier = net.get(path);
      if (kind === 'deleted' || earlier === undefined) net.set(path, kind);
      else if (earlier === 'deleted') net.set(path, 'changed');
    }
    return [...net].map(([path, kind]) => ({ path, kind }));
  }
}
