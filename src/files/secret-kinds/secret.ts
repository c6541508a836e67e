/** Where a secret lies in a text. It never holds a line break. */
export interface Secret {
  start: number;
  end: number;
  /** Shown in its place, as `[REDACTED-<kind>]`. */
  kind: string;
}

/** Finds each run of at least `length` ASCII characters of one class. It steps over most of ordinary text unread. */
export function longRunFinder(characters: RegExp, length: number): (text: string) => [start: number, end: number][] {
  const table = Uint8Array.from({ length: 128 }, (_, code) => Number(characters.test(String.fromCharCode(code))));
  const belongs = (code: number): boolean => code < 128 && table[code] === 1;
  return (text) => {
    const runs: [number, number][] = [];
    for (let start = 0; start + length <= text.length;) {
      let at = start + length - 1;
      while (at >= start && belongs(text.charCodeAt(at))) at--;
      if (at < start) {
        for (at = start + length; at < text.length && belongs(text.charCodeAt(at));) at++;
        runs.push([start, at]);
      }
      start = at + 1;
    }
    return runs;
  };
}
