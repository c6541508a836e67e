// Finds the frames of a stack trace in the project, though its paths come from another machine or version.
import type { FileRef } from '../../model/tree.js';
import { symbolAtLine } from '../../syntax/facts.js';
import { isUnder } from '../../files/paths.js';
import { bareName, type Codebase } from './codebase.js';
import type { Pin } from './pins.js';
import type { Frame } from './stack-trace.js';

/** The innermost ones. */
const MAX_FRAMES = 60;
const INSTALLED =
  /(^|\/)(node_modules|site-packages|dist-packages|gems|pkg\/mod|\.cargo|rustc|go\/src|lib\/python[\d.]+)\/|^node:/;

interface FramePin extends Pin {
  /** Whether the file has the function that the frame names. */
  isNamed: boolean;
  /** Whether that function is no longer at the frame's line. */
  isStale: boolean;
}

/** The frames that lie in the project, outermost first. */
export function framePins(frames: Frame[], codebase: Codebase, under: string): FramePin[] {
  const distinct = new Map(frames.map((frame) => [`${frame.path}:${frame.line}`, frame]));
  const inScope = frames.length > 0 ? codebase.index.files().filter(({ path }) => isUnder(path, under)) : [];
  const rankOf = ({ isNamed, isStale, piece }: FramePin): number =>
    4 * Number(isNamed) + 2 * Number(!isStale) + Number(piece.role === 'source');
  return [...distinct.values()].slice(-MAX_FRAMES).flatMap((frame) => {
    const { files, shared } = filesEndingLike(frame.path, inScope);
    const pins = files
      .flatMap((file) => pinOf(frame, file, codebase) ?? [])
      .filter((pin) => isCredible(pin, frame, shared));
    return pins.sort((a, b) => rankOf(b) - rankOf(a)).slice(0, 1);
  });
}

/** A file's name alone may be anybody's, and so may `lib/index.js` in an installed package. */
function isCredible({ piece, isNamed, isStale }: FramePin, { path, name = '' }: Frame, shared: number): boolean {
  const isOfItsType = piece.name.includes('.') && name.replace(/[()*]/g, '').endsWith(piece.name);
  if (INSTALLED.test(path)) return shared > 2 || (isNamed && (shared > 1 || !isStale || isOfItsType));
  return isNamed || shared > 1 || !path.includes('/') || !piece.file.path.includes('/');
}

function pinOf({ line, name = '' }: Frame, file: FileRef, codebase: Codebase): FramePin | undefined {
  const symbols = codebase.symbolsOf(file);
  const wanted = name.match(/[\w$]+[?!]?/g)?.at(-1);
  const atLine = { piece: codebase.pieceAt(file, line), line, isStale: false };
  for (let at = symbolAtLine(symbols, line); at >= 0; at = symbols[at]!.parent) {
    if (bareName(symbols[at]!) === wanted) return { ...atLine, isNamed: true };
  }
  const moved = codebase.piecesIn(file, (symbol) => bareName(symbol) === wanted);
  const [nearest] = moved.sort((a, b) => Math.abs(a.startLine - line) - Math.abs(b.startLine - line));
  if (nearest) return { piece: nearest, isStale: true, isNamed: true };
  return line >= 1 && line <= (codebase.index.facts(file)?.lineCount ?? 0) ? { ...atLine, isNamed: false } : undefined;
}

/** The files whose paths end most like the frame's, with how many names they share. */
function filesEndingLike(path: string, files: readonly FileRef[]): { files: FileRef[]; shared: number } {
  const names = path.split('/').reverse();
  let best = { files: [] as FileRef[], shared: 1 };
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
