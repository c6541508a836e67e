import { statfsSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import type { Watch } from './watches.js';

export interface TreeEvent {
  /** From the watched folder, with forward slashes. Without one, events were lost. */
  path?: string;
  /** Nothing was created, removed or renamed. */
  isContentOnly?: boolean;
}

/** Reports the changes below a folder, late, merged and loosely ordered. */
export interface EventSource {
  /** Rises whenever every stream may have lost events. */
  readonly restarts: number;
  /** Undefined if the folder cannot be watched reliably, and so must be swept. */
  open(top: string, onEvent: (event: TreeEvent) => void): Watch | undefined;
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
      if (!statSync(join(top, '.git')).isDirectory() || !isLocal(top)) return undefined;
      let hasStarted = false;
      const watcher = watch(top, { recursive: true, persistent: false }, (type, name) => {
        if (!hasStarted) this.#noteRestart();
        hasStarted = true;
        onEvent({ path: name?.replaceAll('\\', '/'), isContentOnly: type === 'change' });
      });
      watcher.on('error', () => onEvent({}));
      this.#noteRestart();
      return { close: () => (watcher.close(), this.#noteRestart()) };
    } catch {
      return undefined;
    }
  }

  /** On macOS all of a process's watches share one stream, which is made anew, a little later, when they change. */
  #noteRestart(): void {
    if (process.platform === 'darwin') this.restarts++;
  }
}
