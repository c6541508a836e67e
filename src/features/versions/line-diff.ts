// What differs between two versions of a text, line by line.
import { diffArrays } from 'diff';

/** Past this the search for the shortest diff takes too long, and all between the common ends counts as changed. */
const MAX_EDITS = 1500;

export interface DiffLine {
  sign: ' ' | '+' | '-';
  text: string;
  /** For an added line, the old line that follows it; and the reverse. */
  oldLine: number;
  newLine: number;
}

/** Every line of both versions, in order. */
export function diffLines(before: string[], after: string[]): DiffLine[] {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [gone, come] = [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
  const lines: DiffLine[] = [];
  let [oldLine, newLine] = [1, 1];
  const add = (sign: DiffLine['sign'], texts: string[]): void => {
    for (const text of texts) {
      lines.push({ sign, text, oldLine, newLine });
      oldLine += Number(sign !== '+');
      newLine += Number(sign !== '-');
    }
  };
  add(' ', before.slice(0, head));
  const parts = diffArrays(gone, come, { maxEditLength: MAX_EDITS });
  for (const { added, removed, value } of parts ?? []) add(added ? '+' : removed ? '-' : ' ', value);
  if (!parts) {
    add('-', gone);
    add('+', come);
  }
  add(' ', before.slice(before.length - tail));
  return lines;
}

export const isChanged = ({ sign }: DiffLine): boolean => sign !== ' ';
