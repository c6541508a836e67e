// Finds the frames of a stack trace in the project, though its paths come from another machine or version.
import { uniqueBy } from '../platform/collections.js';
import { qualifiedName, symbolAtLine, type SymbolFacts } from '../syntax/facts.js';
import type { Corpus } from './corpus.js';
import type { Frame } from './stack-trace.js';

/** The innermost ones. */
const MAX_FRAMES = 60;
const INSTALLED =
  /(^|\/)(node_modules|site-packages|dist-packages|gems|pkg\/mod|\.cargo|rustc|go\/src|lib\/python[\d.]+)\/|^node:/;

export interface PlacedFrame {
  slot: number;
  /** The position in the file's symbols, or -1. */
  symbolIndex: number;
  /** Missing if the function that the frame names is no longer at its line. */
  line?: number;
  /** Whether the file has that function. */
  isNamed: boolean;
}

/** The name that code calls a symbol by: `send` for `res.send`. */
export const bareName = ({ name }: Pick<SymbolFacts, 'name'>): string => name.slice(name.lastIndexOf('.') + 1);

/** The frames that lie in the project, outermost first. */
export function placeFrames(frames: Frame[], corpus: Corpus): PlacedFrame[] {
  const rankOf = ({ isNamed, line, slot }: PlacedFrame): number =>
    4 * Number(isNamed) + 2 * Number(!!line) + Number(corpus.roleAt(slot) === 'source');
  return uniqueBy(frames, ({ path, line }) => `${path}:${line}`)
    .slice(-MAX_FRAMES)
    .flatMap((frame) => {
      const { slots, shared } = corpus.endingLike(
        frame.path
          .toLowerCase()
          .replace(/\.\w+$/, '')
          .split('/'),
      );
      const placed = slots
        .filter((slot) => corpus.files[slot]!.path.endsWith(frame.path.slice(frame.path.lastIndexOf('.'))))
        .flatMap((slot) => place(frame, slot, corpus) ?? [])
        .filter((each) => isCredible(each, frame, shared, corpus));
      return placed.sort((a, b) => rankOf(b) - rankOf(a)).slice(0, 1);
    });
}

/** A file's name alone may be anybody's, and so may `lib/index.js` in an installed package. */
function isCredible(placed: PlacedFrame, { path, name = '' }: Frame, shared: number, corpus: Corpus): boolean {
  const { slot, symbolIndex, isNamed, line } = placed;
  const own = qualifiedName(corpus.symbolsAt(slot), symbolIndex);
  const isOfItsType = own.includes('.') && name.replace(/[()*]/g, '').endsWith(own);
  if (INSTALLED.test(path)) return shared > 2 || (isNamed && (shared > 1 || !!line || isOfItsType));
  return isNamed || shared > 1 || !path.includes('/') || !corpus.files[slot]!.path.includes('/');
}

function place({ line, name = '' }: Frame, slot: number, corpus: Corpus): PlacedFrame | undefined {
  const symbols = corpus.symbolsAt(slot);
  const wanted = name.match(/[\w$]+[?!]?/g)?.at(-1);
  const symbolIndex = symbolAtLine(symbols, line);
  for (let at = symbolIndex; at >= 0; at = symbols[at]!.parent) {
    if (bareName(symbols[at]!) === wanted) return { slot, symbolIndex, line, isNamed: true };
  }
  const distanceOf = (index: number): number => Math.abs(symbols[index]!.startLine - line);
  const moved = [...symbols.keys()].filter((index) => bareName(symbols[index]!) === wanted);
  const [nearest] = moved.sort((a, b) => distanceOf(a) - distanceOf(b));
  if (nearest !== undefined) return { slot, symbolIndex: nearest, isNamed: true };
  const { lineCount = 0 } = corpus.index.facts(corpus.files[slot]!) ?? {};
  return line >= 1 && line <= lineCount ? { slot, symbolIndex, line, isNamed: false } : undefined;
}
