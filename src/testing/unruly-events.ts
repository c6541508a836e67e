import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { EventSource, TreeEvent } from '../files/listing/event-source.js';
import { parentPath } from '../files/paths.js';

const POLL_MS = 1;

/**
 * Plays FSEvents and ReadDirectoryChangesW at their worst. Events wait for a later batch, and a batch is shuffled.
 * Some are merged into one for a folder above them, and some are lost with a notice. A test tells it what it wrote.
 */
export class UnrulyEvents implements EventSource {
  restarts = 0;
  /** Set, nothing comes through and nothing says so. */
  isDead = false;
  #queue: TreeEvent[] = [];

  constructor(private readonly random: () => number) {}

  wrote(path: string, isContentOnly = false) {
    const luck = this.random();
    if (luck < 0.02) this.#queue = [{}];
    else if (luck < 0.2 && parentPath(path)) this.#queue.push({ path: parentPath(path) });
    else this.#queue.push({ path, isContentOnly }, { path: parentPath(path) || '.git', isContentOnly: true });
  }

  open(top: string, onEvent: (event: TreeEvent) => void) {
    const git = join(top, '.git');
    if (!existsSync(git)) return undefined;
    const seen = new Set<string>();
    const timer = setInterval(() => {
      const markers = readdirSync(git).filter((name) => seen.size < seen.add(name).size);
      this.#queue.push(...markers.map((name) => ({ path: `.git/${name}` })));
      const batch = this.#queue.splice(0, Math.ceil(this.random() * 6));
      const shuffled = batch.map((event) => ({ event, at: this.random() })).sort((a, b) => a.at - b.at);
      if (!this.isDead) for (const { event } of shuffled) onEvent(event);
    }, POLL_MS);
    return { close: () => clearInterval(timer) };
  }
}
