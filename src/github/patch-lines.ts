const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const CONTEXT_LINES = 3;

export interface PatchLine {
  /** With its leading `+`, `-` or space. */
  text: string;
  oldLine: number;
  newLine: number;
}

const inOld = ({ text }: PatchLine): boolean => !/^[+\\]/.test(text);
const inNew = ({ text }: PatchLine): boolean => !/^[-\\]/.test(text);

/** The lines of a patch's hunks, each with its place in the old and the new file. */
export function parsePatch(patch: string): PatchLine[] {
  const lines: PatchLine[] = [];
  let [oldLine, newLine] = [1, 1];
  for (const text of patch.split('\n')) {
    const header = HUNK_HEADER.exec(text);
    if (header) {
      [oldLine, newLine] = [Number(header[1]), Number(header[2])];
      continue;
    }
    const line = { text, oldLine, newLine };
    lines.push(line);
    oldLine += Number(inOld(line));
    newLine += Number(inNew(line));
  }
  return lines;
}

/** Any choice of a patch's lines, under hunk headers that keep their line numbers true. */
export function formatPatch(lines: PatchLine[]): string {
  const hunks: PatchLine[][] = [];
  for (const [position, line] of lines.entries()) {
    const last = lines[position - 1];
    const follows =
      last &&
      line.oldLine === last.oldLine + Number(inOld(last)) &&
      line.newLine === last.newLine + Number(inNew(last));
    if (follows) hunks.at(-1)!.push(line);
    else hunks.push([line]);
  }
  return hunks
    .flatMap((hunk) => {
      const { oldLine, newLine } = hunk[0]!;
      const header = `@@ -${oldLine},${hunk.filter(inOld).length} +${newLine},${hunk.filter(inNew).length} @@`;
      return [header, ...hunk.map(({ text }) => text)];
    })
    .join('\n');
}

/** The given lines of the new file (`additions`) and of the old one (`deletions`), with a little context. */
export function narrowPatch(patch: string, additions: number[] = [], deletions: number[] = []): string {
  const lines = parsePatch(patch);
  const [added, deleted] = [new Set(additions), new Set(deletions)];
  const isWanted = (line: PatchLine): boolean =>
    (inNew(line) && added.has(line.newLine)) || (inOld(line) && deleted.has(line.oldLine));
  return formatPatch(
    lines.filter((_, at) => lines.slice(Math.max(0, at - CONTEXT_LINES), at + CONTEXT_LINES + 1).some(isWanted)),
  );
}
