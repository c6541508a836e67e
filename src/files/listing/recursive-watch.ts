// Freshness on macOS and Windows, whose events arrive some time after the write.
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { nameOf, parentPath } from '../paths.js';
import type { EventSource, TreeEvent } from './event-source.js';
import type { TreeWatch, Watch } from './watches.js';

const MARKER_WAIT_MS = 500;
/** After so many markers in a row that never came back, waiting for more only adds to the sweep. */
const MAX_LOST_MARKERS = 3;
/** Node passes on none of FSEvents' notices of dropped events, but those come only with a flood. */
const FLOOD_EVENTS = 1000;
/** Windows may report a deleted entry by its short name. */
const SHORT_NAME = /~\d/;

/**
 * One stream of events for a whole tree. A barrier writes a marker and waits for its event, which the events of all
 * earlier writes come before or with. The marker goes in `.git`, where neither git nor a build looks at it.
 */
export class RecursiveWatch implements TreeWatch {
  readonly foldsCase = true;
  #doubts = 0;
  #events = 0;
  #lostMarkers = 0;
  #stream?: Watch;
  #awaited?: { path: string; arrive(): void };
  readonly #listeners = new Map<string, (name: string) => void>();

  constructor(
    private readonly top: string,
    private readonly source: EventSource,
  ) {
    this.#stream = source.open(top, (event) => this.#receive(event));
  }

  get doubts(): number {
    return this.#doubts + this.source.restarts;
  }

  open(folder: string, onEvent: (name: string) => void): Watch {
    const path = folder.slice(this.top.length + 1).replaceAll('\\', '/');
    this.#listeners.set(path, onEvent);
    return { close: () => void (this.#listeners.get(path) === onEvent && this.#listeners.delete(path)) };
  }

  async barrier(): Promise<void> {
    const isThrough = this.#stream !== undefined && (await this.#markerReturns());
    this.#lostMarkers = isThrough ? 0 : this.#lostMarkers + 1;
    if (this.#lostMarkers === MAX_LOST_MARKERS) this.close();
    if (!isThrough || this.#events >= FLOOD_EVENTS) this.#doubts++;
    this.#events = 0;
  }

  close(): void {
    this.#stream?.close();
    this.#stream = undefined;
  }

  async #markerReturns(): Promise<boolean> {
    const path = `.git/code-research-marker-${randomUUID()}`;
    const arrival = new Promise<true>((resolve) => (this.#awaited = { path, arrive: () => resolve(true) }));
    const file = join(this.top, path);
    try {
      writeFileSync(file, '', { flag: 'wx' });
    } catch {
      return false;
    }
    const hasArrived = await Promise.race([arrival, sleep(MARKER_WAIT_MS, false, { ref: false })]);
    rmSync(file, { force: true, maxRetries: 3 });
    // Events come in batches, and in no order within one.
    await nextTurn();
    return hasArrived;
  }

  #receive({ path, isContentOnly }: TreeEvent): void {
    if (path === this.#awaited?.path) return this.#awaited?.arrive();
    this.#events++;
    if (!path || SHORT_NAME.test(path)) return void this.#doubts++;
    // Windows also reports each folder above a change.
    const isFolderEcho = isContentOnly && (this.#listeners.has(path) || nameOf(path) === '.git');
    if (isFolderEcho || /(^|\/)\.git\//.test(path)) return;
    let named = path;
    while (named && !this.#listeners.has(parentPath(named))) named = parentPath(named);
    this.#listeners.get(parentPath(named))?.(nameOf(named));
  }
}
