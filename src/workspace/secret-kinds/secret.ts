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
