// Freshness on macOS and Windows, whose events arrive some time after the write.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { nameOf, parentPath } from '../paths.js';
import type { EventSource, TreeEvent } from './event-source.js';
import { Markers } from './markers.js';
import type { TreeWatch, Watch } from './watches.js';

/** After so many markers in a row that never came back, waiting for more only adds to the sweep. */
const MAX_LOST_MARKERS = 3;
/** Node passes on none of FSEvents' notices of dropped events, but those come only with a flood. */
const FLOOD_EVENTS = 1000;
/** Windows may report a deleted entry by its short name. */
const SHORT_NAME = /~\d/;

/**
 * One stream of events for a whole tree, with a marker for its barrier. The marker goes in the tree's `.git` folder,
 * or else outside the tree, so neither git nor a build sees it.
 */
export class RecursiveWatch implements TreeWatch {
  readonly foldsCase = true;
  #doubts = 0;
  #events = 0;
  #lostMarkers = 0;
  #stream?: Watch;
  #markers?: Markers;
  /** Which folder the stream was opened on. A worktree is often removed, and made again in the same place. */
  #watched?: string;
  #isClosed = false;
  readonly #listeners = new Map<string, (name: string) => void>();

  constructor(
    private readonly top: string,
    private readonly source: EventSource,
  ) {}

  get doubts(): number {
    return this.#doubts + this.source.restarts;
  }

  open(folder: string, onEvent: (name: string) => void): Watch {
    const path = folder.slice(this.top.length + 1).replaceAll('\\', '/');
    this.#listeners.set(path, onEvent);
    return { close: () => void (this.#listeners.get(path) === onEvent && this.#listeners.delete(path)) };
  }

  async barrier(): Promise<void> {
    if (!this.#isClosed) this.#followTop();
    const isThrough = (await this.#markers?.roundTrip()) === true;
    this.#lostMarkers = isThrough ? 0 : this.#lostMarkers + 1;
    if (this.#lostMarkers === MAX_LOST_MARKERS) this.#stop();
    if (!isThrough || this.#events >= FLOOD_EVENTS) this.#doubts++;
    this.#events = 0;
  }

  close(): void {
    this.#isClosed = true;
    this.#stop();
  }

  #followTop(): void {
    const git = join(this.top, '.git');
    const top = statSync(this.top, { bigint: true, throwIfNoEntry: false });
    const hasGitFolder = top?.isDirectory() && statSync(git, { throwIfNoEntry: false })?.isDirectory();
    const watched = `${top?.dev} ${top?.ino} ${hasGitFolder}`;
    if (watched === this.#watched) return;
    this.#stop();
    this.#watched = watched;
    this.#lostMarkers = 0;
    this.#doubts++;
    this.#stream = this.source.open(this.top, (event) => this.#receive(event));
    if (this.#stream) this.#markers = hasGitFolder ? new Markers(git) : Markers.outside(this.top, this.source);
    if (!this.#markers) this.#stop();
  }

  #stop(): void {
    this.#stream?.close();
    this.#markers?.close();
    this.#stream = this.#markers = undefined;
  }

  #receive(event: TreeEvent): void {
    if (this.#markers?.take(event)) return;
    const { path, isContentOnly, isLast } = event;
    if (isLast) this.#watched = undefined;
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
