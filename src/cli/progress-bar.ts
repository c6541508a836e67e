import type { Progress } from '../platform/call-context.js';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

export interface ProgressBar {
  show(progress: Progress): void;
  clear(): void;
}

/** Draws on a terminal only, so that agents and scripts read nothing but the answer. */
export function progressBar(stream: Pick<NodeJS.WriteStream, 'isTTY' | 'columns' | 'write'>): ProgressBar {
  let isShown = false;
  return {
    show({ message, done, total }) {
      if (!stream.isTTY) return;
      const share = total ? Math.min(1, done / total) : undefined;
      const bar = (share: number): string =>
        `[${'#'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH)}] ${Math.floor(share * 100)}% `;
      const line = (share === undefined ? '' : bar(share)) + message;
      stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
      isShown = true;
    },
    clear() {
      if (isShown) stream.write(CLEAR_LINE);
    },
  };
}
