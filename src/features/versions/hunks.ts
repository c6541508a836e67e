// Changed lines with a little around them, as a reply shows them.
import { lineWindow } from '../../files/numbered-source.js';
import { indentationCounts } from './likeness.js';
import { type DiffLine, diffLines, isChanged } from './line-diff.js';

/** Of one symbol or file. No reply has room for more. */
const MAX_LINES = 2000;

export interface NumberedLine {
  line: number;
  text: string;
  /** The symbol that it is in, where nothing else would tell. */
  within?: string;
}

export interface Hunk {
  /** Each starts with `+`, `-` or a space. `@@ 12` starts a run, at that line of the new version, or else the old. */
  lines: string[];
  /** How many lines were added or removed, whether or not `lines` has them all. */
  changed: number;
}

const TEST_HEADING =
  /^\s*(?:(?:\w+ )*(?:def|func|fn|fun|void) ([tT]est\w*)|(?:it|test)\b[\w.]*[( ]\s*["'`]([^"'`]{1,80}))/;

/** For a file that is not parsed. A line is taken to be in the last test that began above it, if it is indented more. */
export function numbered(lines: string[]): NumberedLine[] {
  let test: { heading: string; indent: number } | undefined;
  return lines.map((text, at) => {
    const [heading, indent] = [TEST_HEADING.exec(text)?.slice(1).find(Boolean), text.search(/[^\s)]/)];
    if (heading) test = { heading, indent };
    else if (test && indent >= 0 && indent <= test.indent && text[indent - 1] !== ')') test = undefined;
    return { line: at + 1, text, within: heading ? undefined : test?.heading };
  });
}

/** A blank one does not count. */
export const isChangedLine = (line: string): boolean => line.length > 1 && (line[0] === '+' || line[0] === '-');

type Placed = DiffLine & { place: NumberedLine };

/** The lines of each side need not be consecutive. Undefined if only blank lines and idle indentation differ. */
export function hunkOf(before: NumberedLine[], after: NumberedLine[], path: string, context: number): Hunk | undefined {
  // Wrapping a block then shows only the wrapper.
  const keyOf = ({ text }: NumberedLine): string => (indentationCounts(path) ? text.trimEnd() : text.trim());
  const all = diffLines(before.map(keyOf), after.map(keyOf))
    .map((line): Placed => ({
      ...line,
      place: line.sign === '-' ? before[line.oldLine - 1]! : after[line.newLine - 1]!,
    }))
    .filter(({ sign, text }) => sign !== '-' || text);
  const isEdit = (line: Placed): boolean => isChanged(line) && line.text !== '';
  const runs: Placed[][] = [];
  for (const stretch of stretchesOf(all, before, after)) {
    let end = -1;
    for (const [at, line] of stretch.entries()) {
      if (!isEdit(line)) continue;
      if (end < 0 || at - context > end + 1) runs.push([]);
      const from = runs.at(-1)!.length > 0 ? end : Math.max(0, at - context);
      end = Math.max(from, at + context + 1);
      runs.at(-1)!.push(...stretch.slice(from, end));
    }
  }
  if (runs.length === 0) return undefined;
  return { lines: runs.flatMap((run) => runLines(run, path)).slice(0, MAX_LINES), changed: all.filter(isEdit).length };
}

/** Split wherever lines of the file are left out in between. */
function stretchesOf(all: Placed[], before: NumberedLine[], after: NumberedLine[]): Placed[][] {
  const stretches: Placed[][] = [[]];
  for (const line of all) {
    const [side, position] = line.sign === '-' ? [before, line.oldLine] : [after, line.newLine];
    const isApart = position > 1 && side[position - 2]!.line + 1 !== line.place.line;
    const followsRemoval = line.sign === '+' && stretches.at(-1)!.at(-1)?.sign === '-';
    if (isApart && !followsRemoval) stretches.push([]);
    stretches.at(-1)!.push(line);
  }
  return stretches;
}

function runLines(run: Placed[], path: string): string[] {
  const lines = run.slice(
    run.findIndex(({ text }) => text),
    run.findLastIndex(({ text }) => text) + 1,
  );
  const indent = lines.reduce(
    (least, { text, place }) => (text ? Math.min(least, place.text.search(/\S/)) : least),
    Infinity,
  );
  const { line } = (lines.find(({ sign }) => sign !== '-') ?? lines[0]!).place;
  const { within } = lines.find(isChanged)!.place;
  return [
    `@@ ${line}${within ? ` ${within}` : ''}`,
    ...lines.map(({ sign, place }) => sign + lineWindow(place.text.slice(indent).trimEnd(), { path })),
  ];
}
