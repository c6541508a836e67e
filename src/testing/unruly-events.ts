import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { EventSource, TreeEvent } from '../files/listing/event-source.js';
import { parentPath } from '../files/paths.js';

const POLL_MS = 1;

/**
 * Plays FSEvents and ReadDirectoryChangesW at their worst. Events wait for a later batch, and a batch is shuffled.
 * Some are merged into one for a folder above them, and some are lost with a notice. A test tells it what it wrote
 * in the tree, which is the first folder to be opened. A batch reaches the tree one turn after it reaches the other.
 */
export class UnrulyEvents implements EventSource {
  restarts = 0;
  /** Set, nothing comes through and nothing says so. */
  isDead = false;
  #queue: (TreeEvent & { folder?: string })[] = [];
  readonly #streams = new Map<string, (event: TreeEvent) => void>();
  readonly #seen = new Set<string>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly random: () => number) {}

  wrote(path: string, isContentOnly = false) {
    const luck = this.random();
    if (luck < 0.02) this.#queue = [{}];
    else if (luck < 0.2 && parentPath(path)) this.#queue.push({ path: parentPath(path) });
    else this.#queue.push({ path, isContentOnly }, { path: parentPath(path) || '.git', isContentOnly: true });
  }

  get watched() {
    return [...this.#streams.keys()];
  }

  keepsOrder() {
    return true;
  }

  open(top: string, onEvent: (event: TreeEvent) => void) {
    this.#streams.set(top, onEvent);
    this.#timer ??= setInterval(() => this.#deliver(), POLL_MS);
    return { close: () => this.#close(top) };
  }

  end(top: string) {
    this.#streams.get(top)?.({ isLast: true });
    this.#close(top);
  }

  #close(top: string) {
    this.#streams.delete(top);
    if (this.#streams.size === 0) this.#timer = void clearInterval(this.#timer);
  }

  #deliver() {
    const [tree, folder] = this.watched;
    const place = folder ?? join(tree!, '.git');
    const markers = existsSync(place) && statSync(place).isDirectory() ? readdirSync(place) : [];
    for (const name of markers.filter((name) => this.#seen.size < this.#seen.add(name).size)) {
      this.#queue.push({ folder, path: folder ? name : `.git/${name}` });
    }
    const batch = this.#queue.splice(0, Math.ceil(this.random() * 6));
    const shuffled = batch.map((event) => ({ event, at: this.random() })).sort((a, b) => a.at - b.at);
    for (const { event } of this.isDead ? [] : shuffled) {
      const send = () => this.#streams.get(event.folder ?? tree!)?.(event);
      // An immediate that is set by another runs after the next poll.
      if (folder && !event.folder) setImmediate(() => setImmediate(send));
      else send();
    }
  }
}
