// A marker is a file that is written only so that its event comes back, after those of all earlier writes.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { nameOf } from '../paths.js';
import type { EventSource, TreeEvent } from './event-source.js';

const WAIT_MS = 100;
/** A stream that is still starting misses a marker, and sees it when it is written again. */
const WRITES = 5;

export class Markers {
  #awaited?: { name: string; arrive(): void };

  /** Whoever watches `folder` must pass its events to `take`. */
  constructor(
    private readonly folder: string,
    readonly close: () => void = () => undefined,
  ) {}

  /** For a tree with no place for markers: a temporary folder with a watch of its own, as git's monitor has. */
  static outside(top: string, source: EventSource): Markers | undefined {
    let folder: string;
    try {
      if (!source.keepsOrder(top, tmpdir())) return undefined;
      // Node aborts at an event below a folder that is watched by a short name of Windows, such as RUNNER~1.
      folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'code-research-markers-')));
    } catch {
      return undefined;
    }
    const stream = source.open(folder, (event) => markers.take(event));
    const markers: Markers = new Markers(folder, () => (stream?.close(), remove(folder)));
    return markers;
  }

  /** Whether the event is that of the awaited marker. */
  take({ path = '' }: TreeEvent): boolean {
    if (nameOf(path) !== this.#awaited?.name) return false;
    this.#awaited.arrive();
    return true;
  }

  /** True once the events of all earlier writes have been delivered; false if the marker did not come back. */
  async roundTrip(): Promise<boolean> {
    const name = `code-research-marker-${randomUUID()}`;
    const arrival = new Promise<true>((resolve) => (this.#awaited = { name, arrive: () => resolve(true) }));
    const file = join(this.folder, name);
    let hasArrived = false;
    try {
      for (let write = 1; write <= WRITES && !hasArrived; write++) {
        writeFileSync(file, String(write));
        hasArrived = await Promise.race([arrival, sleep(WAIT_MS, false, { ref: false })]);
      }
    } catch {
      return false;
    } finally {
      remove(file);
    }
    // The first turn ends the marker's batch, which is in no order. The second polls the tree's own watch once more.
    await nextTurn();
    await nextTurn();
    return hasArrived;
  }
}

function remove(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // A virus scanner holds it. What is left lies where nothing reads it, and is no reason to fail a call.
  }
}
