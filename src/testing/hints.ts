/** The call that a hint suggests, if it suggests one. */
export function callIn(hint = ''): [tool: string, query: any] | undefined {
  const [, tool, query] = /: (\w+) (\{.*\})$/.exec(hint) ?? [];
  return tool ? [tool, JSON.parse(query!)] : undefined;
}

/** The call of the hint that holds some words. */
export const hintedCall = (hints: string[], words: string) => callIn(hints.find((hint) => hint.includes(words)));
