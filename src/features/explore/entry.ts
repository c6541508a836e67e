// One place that an answer may show, name or quote.
import type { Piece } from '../../search/hits.js';

export interface Entry {
  piece: Piece;
  /** Its share of the room for source. At 0 it is only named. */
  claim: number;
  /** Lines that the question points at. */
  marked?: number[];
  /** The line that uses what was asked about, which its lead quotes. */
  use?: { line: number; column: number };
  /** Whether the question names it, so that it is given whole before others get their share. */
  isAskedFor?: boolean;
  /** Whether that line is an import or a comment. */
  isIdle?: boolean;
  isTest?: boolean;
  /** Whether it is only counted among the uses that are left out. */
  isCounted?: boolean;
  /** Whether it is given even past the room, since the line before would mislead without it. */
  continues?: boolean;
  note?: string;
}
