// Uses the pauses between an agent's calls to prepare for the next. It stops as soon as a call comes.
import { basename, join } from 'node:path';
import type { Location } from '../files/location.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Activity } from '../platform/activity.js';
import type { CallContext } from '../platform/call-context.js';
import { Pace } from '../platform/pace.js';
import type { Services } from '../platform/services.js';
import { dispatch } from '../registry/dispatch.js';
import { graphOf } from '../snapshot/graphs.js';
import { indexes } from '../snapshot/indexes.js';
import { hasBegunReading, readAhead } from '../snapshot/read-ahead.js';
import { indexSettings } from '../store/settings.js';
import { findTool } from '../tools/catalog.js';
import { callsOfRound } from './rehearsal.js';

const QUIET_MS = 150;
/** A call that comes waits for the end of the slice. */
const SLICE_MS = 1;
/** V8 has compiled what matters after about this many rounds. In a huge tree, the time runs out first. */
const REHEARSAL = { rounds: 60, ms: 4000 };
/** After edits, resolving anew may take one part of the time to this many of rest. */
const REST_FACTOR = 5;

export class WarmUp {
  readonly #rehearsed = new WeakSet<Snapshot>();
  #timer?: NodeJS.Timeout;
  #running?: AbortController;
  #isStopped = false;
  #round = 0;
  #rehearsalMs = 0;
  #restUntil = 0;

  constructor(
    private readonly services: Services,
    private readonly activity: Activity,
  ) {
    activity.on('quiet', () => this.#runIn(QUIET_MS)).on('busy', () => this.#pause());
  }

  stop(): void {
    this.#isStopped = true;
    this.#pause();
  }

  #runIn(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#isStopped) this.#timer = setTimeout(() => void this.#run(), ms).unref();
  }

  #pause(): void {
    clearTimeout(this.#timer);
    this.#running?.abort();
    this.#running = undefined;
  }

  async #run(): Promise<void> {
    const listing = this.services.peek(indexes)?.lastUsed();
    if (!listing || !this.activity.isQuiet) return;
    const { signal } = (this.#running = new AbortController());
    const root = { name: basename(listing.root), path: listing.root, trusted: false };
    const place = { root, absolutePath: join(root.path, listing.top), relativePath: listing.top, isFolder: true };
    // Confined, so that no other repository of a workspace is opened.
    const caller = { isOwner: false, isRehearsal: true, confinedTo: [root] };
    const context = { services: this.services, caller, signal, reportProgress() {}, warn() {} };
    // Whatever fails here fails again for the call that needs it, and is reported then.
    await this.#prepare(place, context).catch(() => undefined);
  }

  async #prepare(place: Location, context: CallContext): Promise<void> {
    if (!indexSettings(this.services).warmUp) return;
    const graph = await graphOf(place, context, undefined, { seconds: Infinity });
    const pace = new Pace(context.signal, SLICE_MS);
    await pace.rest();
    if (!this.#rehearsed.has(graph.index)) await this.#rehearse(graph.index, context);
    this.#rehearsed.add(graph.index);
    const started = performance.now();
    if (!hasBegunReading(graph) && started < this.#restUntil) return this.#runIn(this.#restUntil - started);
    await readAhead(graph, pace).finally(() => {
      this.#restUntil = Math.max(this.#restUntil, started) + (performance.now() - started) * (1 + REST_FACTOR);
    });
    while (this.#round < REHEARSAL.rounds && this.#rehearsalMs < REHEARSAL.ms)
      await this.#rehearse(graph.index, context);
  }

  async #rehearse(index: Snapshot, { services, caller, signal }: CallContext): Promise<void> {
    const started = performance.now();
    for (const [name, query] of callsOfRound(index, this.#round)) {
      await dispatch(findTool(name)!, query, { services, caller, signal, form: 'text' });
      signal.throwIfAborted();
    }
    this.#round++;
    this.#rehearsalMs += performance.now() - started;
  }
}
