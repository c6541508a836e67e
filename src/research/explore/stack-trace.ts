// Reads stack traces, and finds the files that their frames mean.
import type { IndexedFile } from '../../index/indexed-file.js';

export interface Frame {
  /** As printed, with forward slashes. */
  path: string;
  line: number;
  /** The function, where the trace names it on the same line. */
  name?: string;
}

export interface Trace {
  /** The outermost call first. */
  frames: Frame[];
  /** The text around the frames: the message, and any question. */
  rest: string;
}

const PYTHON = /^\s*File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/;
const JVM = /^\s*at (?:\S*\/)?(?<owner>[\w.$]+)\.(?<name>[\w$<>]+)\((?<path>[\w$]+\.\w+):(?<line>\d+)\)/;
const FORMATS = [
  PYTHON,
  JVM,
  // C#
  /^\s*at (?<name>[^\s(]+)\(.*\) in (?<path>.+):line (?<line>\d+)/,
  // Node, with and without a function; the second also fits Rust.
  /^\s*at (?:async |new )?(?<name>[^\s(]+)[^(]*\((?<path>.+?):(?<line>\d+)(?::\d+)?\)/,
  /^\s*at (?:async )?(?<path>[^(]+?\.\w+):(?<line>\d+)(?::\d+)?\s*$/,
  // Go
  /^\s*(?<path>\S+\.go):(?<line>\d+)(?: \+0x\w+.*)?\s*$/,
  // Ruby
  /^\s*(?:from )?(?<path>\S+):(?<line>\d+):in [`'](?<name>[^']+)':?/,
];
/** A place in any other text, as compilers, panics and people write it. */
const PLACE = /(?<![\w./\\@:-])(?<path>(?:[A-Za-z]:)?[\w./\\@-]+\.[A-Za-z]\w*):(?<line>\d+)(?::\d+)?/g;
/** Lines that belong to a trace and say nothing of the fault. */
const SCAFFOLD =
  /^\s*(?:Traceback \(most|goroutine \d+ |stack backtrace:|note: run with|\d+: \S+$|at \S.*(?:\)|:\d+)\s*$|\.\.\. \d+ more|--- End of|created by |[\w./*()[\]-]+\((?:[{.]|0x|\)).*$)/;
const MAX_LINE_CHARS = 1000;

function frameOf({ path = '', line, name, owner }: Partial<Record<string, string>>): Frame {
  // The JVM prints a file's name alone, but its folders are the package's.
  const folders = owner?.split('.').slice(0, -1) ?? [];
  return { path: [...folders, path.replaceAll('\\', '/')].join('/'), line: Number(line), name };
}

export function readTrace(text: string): Trace {
  const frames: Frame[] = [];
  const rest: string[] = [];
  let isPython = false;
  let echoIndent = Infinity;
  for (const line of text.split(/\r?\n/).map((each) => each.slice(0, MAX_LINE_CHARS))) {
    const indent = line.search(/\S/);
    // Python echoes the source of each frame below it.
    if (indent > echoIndent) continue;
    const format = FORMATS.find((each) => each.test(line));
    echoIndent = format === PYTHON ? indent : Infinity;
    isPython ||= format === PYTHON;
    if (format) frames.push(frameOf(format.exec(line)!.groups!));
    else frames.push(...[...line.matchAll(PLACE)].map(({ groups }) => frameOf(groups!)));
    rest.push(format ? line.replace(format, '') : line.replace(PLACE, ' '));
  }
  if (frames.length === 0) return { frames, rest: text };
  const said = rest.filter((line) => line.trim() && (rest.length === 1 || !SCAFFOLD.test(line)));
  return { frames: isPython ? frames : frames.reverse(), rest: said.join('\n').trim() };
}

/** The files whose paths end most like the frame's, with how many names they share. */
export function filesEndingLike(path: string, files: readonly IndexedFile[]): { files: IndexedFile[]; shared: number } {
  const names = path.split('/').reverse();
  let best = { files: [] as IndexedFile[], shared: 1 };
  for (const file of files) {
    if (!file.path.endsWith(names[0]!)) continue;
    const own = file.path.split('/').reverse();
    const differing = own.findIndex((name, at) => name !== names[at]);
    const shared = differing < 0 ? own.length : differing;
    if (shared > best.shared) best = { files: [], shared };
    if (shared === best.shared) best.files.push(file);
  }
  return best;
}
