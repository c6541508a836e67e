const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });

export const formatCount = (count: number): string => count.toLocaleString('en');

export const formatCompact = (count: number): string => compact.format(count).replace('K', 'k');

export const formatClock = (time: number): string => clock.format(time);

export const counted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const fileName = (path: string): string => path.split(/[/\\]|::/).at(-1) ?? path;

/** The shortest end of a path that none of the others has. */
export function tellingEnd(path: string, all: string[]): string {
  const endOf = (each: string, count: number): string => each.split(/[/\\]/).slice(-count).join('/');
  let count = 1;
  while (count < path.length && all.some((other) => other !== path && endOf(other, count) === endOf(path, count)))
    count++;
  return endOf(path, count);
}

/** For a POSIX shell. */
export const shellWord = (text: string): string =>
  /^[\w./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
