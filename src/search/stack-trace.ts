// Reads the stack traces of Python, Node, Go, the JVM, Rust, C# and Ruby.
import { splitLines } from '../files/text.js';

export interface Frame {
  /** As printed, with forward slashes. */
  path: string;
  line: number;
  /** The function, where the trace names it. */
  name?: string;
}

interface Trace {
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
/** Go and Rust name a frame's function on the line above its place. */
const NAME_ABOVE = /^\s*\d+: (?<rust>\S.*)$|^(?<go>[\w./-]+\.(?:\(\*?\w+(?:\[\.\.\.\])?\)\.)?[\w.]+)\(.*\)$/;
/** Lines that belong to a trace and say nothing of the fault. */
const SCAFFOLD =
  /^\s*(?:Traceback \(most|goroutine \d+ |stack backtrace:|note: run with|at \S.*\)\s*$|\.\.\. \d+ more|--- End of|created by )/;
const MAX_LINE_CHARS = 500;

function frameOf({ path = '', line, name, owner }: Partial<Record<string, string>>): Frame {
  // The JVM prints a file's name alone, but its folders are the package's.
  const folders = owner?.split('.').slice(0, -1) ?? [];
  return { path: [...folders, path.replaceAll('\\', '/')].join('/'), line: Number(line), name };
}

export function readTrace(text: string): Trace {
  const lines = splitLines(text).map((line) => line.slice(0, MAX_LINE_CHARS));
  const frames: Frame[] = [];
  const rest: string[] = [];
  let echoIndent = Infinity;
  for (const [at, line] of lines.entries()) {
    const indent = line.search(/\S/);
    // Python echoes the source of each frame below it.
    if (indent > echoIndent) continue;
    const format = FORMATS.find((each) => each.test(line));
    echoIndent = format === PYTHON ? indent : Infinity;
    if (format) {
      const { rust, go } = NAME_ABOVE.exec(lines[at - 1] ?? '')?.groups ?? {};
      const { groups } = format.exec(line)!;
      frames.push(frameOf({ name: rust ?? go, ...groups }));
      rest.push(line.replace(format, ''));
    } else if (!NAME_ABOVE.test(line) && !SCAFFOLD.test(line)) {
      frames.push(...[...line.matchAll(PLACE)].map(({ groups }) => frameOf(groups!)));
      rest.push(line.replace(PLACE, ' '));
    }
  }
  if (frames.length === 0) return { frames, rest: text };
  const isOutermostFirst = lines.some((line) => PYTHON.test(line));
  const said = rest.filter((line) => line.trim()).join('\n');
  return { frames: isOutermostFirst ? frames : frames.reverse(), rest: said.trim() };
}
