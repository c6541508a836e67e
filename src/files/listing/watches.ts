import { type FSWatcher, readFileSync, statfsSync, watch } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

// File systems on which every write passes through this kernel: ext, XFS, Btrfs, tmpfs, overlay, ZFS, F2FS, bcachefs.
const LOCAL_FILE_SYSTEMS = new Set([
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
]);
// The user's editor and build tools need watches too.
const SHARE_OF_WATCHES = 0.5;
// Some events fill the queue unseen, so doubt starts well before it is full.
const SHARE_OF_QUEUE = 0.25;

function kernelLimit(name: string): number {
  try {
    return Number(readFileSync(`/proc/sys/fs/inotify/${name}`, 'utf8'));
  } catch {
    return 0;
  }
}

export interface Watch {
  close(): void;
}

/** How a listing hears of changes. */
export interface TreeWatch {
  /** Rises whenever events may have been lost. */
  readonly doubts: number;
  /** An entry may be found under a name that it no longer has, in another letter case. */
  readonly foldsCase?: boolean;
  /** Undefined if the folder cannot be watched reliably, and so must be swept. */
  open(folder: string, onEvent: (name: string) => void): Watch | undefined;
  /** Resolves once every event of an earlier write has been delivered, or `doubts` has risen. */
  barrier(): Promise<void>;
  close?(): void;
}

/** The process's folder watches on Linux, where inotify queues an event before the write returns. */
export class Watches implements TreeWatch {
  doubts = 0;
  count = 0;
  #burst = 0;
  readonly #burstLimit = kernelLimit('max_queued_events') * SHARE_OF_QUEUE;

  constructor(private readonly budget: number = kernelLimit('max_user_watches') * SHARE_OF_WATCHES) {}

  open(folder: string, onEvent: (name: string) => void): Watch | undefined {
    if (process.platform !== 'linux' || this.count >= this.budget) return undefined;
    let watcher: FSWatcher;
    try {
      if (!LOCAL_FILE_SYSTEMS.has(statfsSync(folder).type >>> 0)) return undefined;
      watcher = watch(folder, { persistent: false }, (_, name) => {
        this.#countEvent();
        if (name) onEvent(name);
      });
    } catch {
      return undefined;
    }
    watcher.on('error', () => this.doubts++);
    this.count++;
    return {
      close: () => {
        this.count--;
        // Closing queues an event too, which Node does not pass on.
        this.#countEvent();
        watcher.close();
      },
    };
  }

  /** The events are in the kernel's queue already, and the event loop empties that between any two turns. */
  async barrier(): Promise<void> {
    await nextTurn();
    await nextTurn();
  }

  /** Node drops the kernel's overflow notice, but an overflow always follows a full queue, read in one turn. */
  #countEvent(): void {
    if (this.#burst === 0) setImmediate(() => (this.#burst = 0));
    if (++this.#burst === Math.ceil(this.#burstLimit)) this.doubts++;
  }
}
