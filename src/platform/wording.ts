/** "1 file", "2 files". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** The first few names, and how many more there are. */
export function someOf(names: string[], most = 3): string {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** The parts that are there, joined. */
export const joined = (separator: string, ...parts: (string | false | number | undefined)[]): string =>
  parts.filter(Boolean).join(separator);

/** The date of an ISO timestamp. */
export const day = (timestamp = ''): string => timestamp.slice(0, 10);
