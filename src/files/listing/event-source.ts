import { statfsSync, statSync, watch } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Watch } from './watches.js';

export interface TreeEvent {
  /** From the watched folder, with forward slashes. Without one, events were lost. */
  path?: string;
  /** Nothing was created, removed or renamed. */
  isContentOnly?: boolean;
  /** The stream has ended. */
  isLast?: boolean;
}

/** Reports the changes below a folder, late, merged and loosely ordered. */
export interface EventSource {
  /** Rises whenever every stream may have lost events. */
  readonly restarts: number;
  /** Undefined if the folder cannot be watched reliably, and so must be swept. */
  open(top: string, onEvent: (event: TreeEvent) => void): Watch | undefined;
  /** Whether an event below `other`, if that is opened second, comes at most one turn before earlier ones below `top`. */
  keepsOrder(top: string, other: string): boolean;
}

/** Another machine's writes to a network drive cause no event here. */
function isLocal(top: string): boolean {
  return process.platform === 'win32' ? !top.startsWith('\\\\') : statfsSync(top).type === statfsSync('/').type;
}

/** FSEvents on macOS, and ReadDirectoryChangesW on Windows. */
export class SystemEvents implements EventSource {
  restarts = 0;

  open(top: string, onEvent: (event: TreeEvent) => void): Watch | undefined {
    try {
      if (!isLocal(top)) return undefined;
      let hasStarted = false;
      const close = (): void => (watcher.close(), this.#noteRestart());
      const end = (): void => (close(), onEvent({ isLast: true }));
      const watcher = watch(top, { recursive: true, persistent: false }, (type, name) => {
        if (!hasStarted) this.#noteRestart();
        hasStarted = true;
        // On Windows, newer versions of Node report the folder's own deletion by its full path, without end.
        if (name && isAbsolute(name)) return end();
        onEvent({ path: name?.replaceAll('\\', '/'), isContentOnly: type === 'change' });
      });
      watcher.on('error', end);
      this.#noteRestart();
      return { close };
    } catch {
      return undefined;
    }
  }

  /**
   * Windows reports a change before the write returns, and every watch completes into the event loop's one queue.
   * On macOS the watches share one stream, whose batches go to them in the order of their opening, volume by volume.
   */
  keepsOrder(top: string, other: string): boolean {
    return process.platform === 'win32' || statSync(top).dev === statSync(other).dev;
  }

  /** On macOS the shared stream is made anew, a little later, when a watch comes or goes. */
  #noteRestart(): void {
    if (process.platform === 'darwin') this.restarts++;
  }
}
