// Which pieces have a claim to room, and how many lines each may take.
import type { Piece } from './codebase.js';
import type { Findings } from './findings.js';
import { best } from './relevance.js';
import { GUIDE_ROLES } from './retrieve.js';
import { FACET, FOLD, RANKING, SHOWN, SPREAD } from './weights.js';

const MIN_COPY_LINES = 4;

const isGuide = ({ role }: Piece): boolean => GUIDE_ROLES.includes(role);

export class Allowance {
  /** The pieces that more than their words join to the answer: the question points at them, or the best code does. */
  readonly #tied: Set<Piece>;
  readonly #isSpread: boolean;

  constructor(private readonly findings: Findings) {
    const { chosen, footing, pins, path, ties } = findings;
    const core = footing === 'pinned' ? best(chosen, RANKING.core) : [];
    const neighbours = core.flatMap(([piece]) => [...ties.usedBy(piece), ...ties.usersOf(piece)]);
    this.#tied = new Set([...pins, ...path, ...neighbours].map(({ piece }) => piece));
    const rivals = [...chosen.values()].filter((relevance) => relevance >= SHOWN[footing].floor);
    this.#isSpread = (footing === 'words' || footing === 'weak') && rivals.length >= SPREAD.rivals;
  }

  /** 0 for a piece that does not earn its source, given those that are shown already. */
  linesOf(piece: Piece, shown: Piece[]): number {
    const { named, chosen, pins, trace } = this.findings;
    if (named.includes(piece)) return FOLD.namedLines;
    if (!this.#hasPlace(piece, shown) || shown.some((each) => this.#isCopy(piece, each))) return 0;
    const isMessage = !trace && pins.some((pin) => pin.piece === piece);
    const kept = (this.#isSpread ? SPREAD.nextKeeps : FOLD.nextKeeps) ** shown.length;
    const lines = FOLD.mostLines * chosen.get(piece)! ** FOLD.falloff * kept;
    return Math.max(isMessage ? Math.min(lines, FOLD.messageLines) : lines, this.#fewestLines(piece, shown.length));
  }

  #fewestLines(piece: Piece, rank: number): number {
    const length = piece.endLine - piece.startLine + 1;
    // A step of the path is more than a candidate, and a line or two of a guide are of no use.
    const isStep = this.findings.path.some((link) => link.piece === piece);
    if (isStep && length <= FOLD.wholeStep) return FOLD.wholeStep;
    if (isStep || isGuide(piece) || !this.#isSpread) return FOLD.fewestLines;
    if (rank < SPREAD.wholePieces && length <= FOLD.fewestLines) return FOLD.fewestLines;
    return rank < SPREAD.nearPieces ? SPREAD.nearLines : 1;
  }

  /** Beside a sure place, a faint likeness of words leads nowhere. */
  isLead(piece: Piece): boolean {
    const { footing, chosen } = this.findings;
    return footing !== 'pinned' || this.#tied.has(piece) || chosen.get(piece)! >= SHOWN.pinned.floor;
  }

  #hasPlace(piece: Piece, shown: Piece[]): boolean {
    const { chosen, footing } = this.findings;
    const { floor, pieces } = SHOWN[footing];
    if (shown.length >= pieces || chosen.get(piece)! < floor * (this.#isSpread ? SPREAD.floor : 1)) return false;
    if (isGuide(piece) && shown.filter(isGuide).length >= FACET.guides) return false;
    const isLoose = (each: Piece): boolean => footing === 'pinned' && !this.#tied.has(each);
    return !isLoose(piece) || shown.filter(isLoose).length < FACET.looseBesidePins;
  }

  /** The same code in another file, as in each build of a package. Its first line may export it in another way. */
  #isCopy(piece: Piece, other: Piece): boolean {
    const bodyOf = ({ file, startLine, endLine }: Piece): string =>
      this.findings.ties.codebase.linesOf(file).slice(startLine, endLine).join('\n');
    const isLong = piece.endLine - piece.startLine >= MIN_COPY_LINES;
    return isLong && piece.name === other.name && bodyOf(piece) === bodyOf(other);
  }
}
