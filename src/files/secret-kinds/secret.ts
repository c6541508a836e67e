/** Where a secret lies in a text. It never holds a line break. */
export interface Secret {
  start: number;
  end: number;
  /** Shown in its place, as `[REDACTED-<kind>]`. */
  kind: string;
}

/** Every match of a global pattern. Unlike `matchAll` it does not copy the pattern, which short texts would feel. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** The match of a sticky pattern at one offset. */
export function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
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
