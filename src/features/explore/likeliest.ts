// A report or a "where is": the likeliest few functions whole, and the next places a line each.
import { remembered, sumOf, uniqueBy } from '../../platform/collections.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import type { Ranking } from '../../search/ranker.js';
import { LIKELY } from '../../search/verdict.js';
import { PATH_UNIT } from '../../syntax/terms/marks.js';
import { unitOfSymbol } from '../../syntax/terms/units.js';
import type { Answer, Step } from './answer.js';
import { type Inquiry, keyOfPiece } from './inquiry.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';
import { spelledOut } from './spelled.js';

const READ = { files: 28, units: 10 };
/**
 * A fault mostly lies in one place. The answer to a question lies in several, so its room is spread more evenly.
 * A place of less chance than `least` is not shown, or not named.
 */
const SPREAD = {
  report: {
    shown: 6,
    places: 16,
    leadRoom: 700,
    relatedRoom: 600,
    room: 0.85,
    power: 1,
    least: { shown: 0.016, named: 0.002 },
  },
  topic: {
    shown: 6,
    places: 16,
    leadRoom: 500,
    relatedRoom: 1100,
    room: 0.8,
    power: 0.8,
    least: { shown: 0.025, named: 0.002 },
  },
  question: {
    shown: 8,
    places: 36,
    leadRoom: 1300,
    relatedRoom: 1300,
    room: 1.05,
    power: 0.5,
    least: { shown: 0.012, named: 0.0008 },
  },
};
/** In characters. An unsure answer has more places to show, and a weak one is not worth reading. */
const SOURCE_ROOM = { found: 4500, likely: 4750, weak: 1400, none: 0 };
/** In characters: for the other lines of the names that are spelled out. */
const MENTIONS_ROOM = 1300;
const MANY_KEYWORDS = 3;
/** The least chance that is left for what a question does not spell out. */
const LEAST_REST = 0.15;
const MAX_TRACE_STEPS = 6;

export interface Likely {
  piece: Piece;
  chance: number;
}

/**
 * Best first. Each ranking counts equally. A file's best unit also stands for the rest of the file.
 * Files of less chance than `least` are passed over.
 */
export function likeliest(rankings: Ranking[], inquiry: Inquiry, least = 0): Likely[] {
  const all = new Map<string, Likely & { claim: number }>();
  for (const { files } of rankings) {
    files.slice(0, READ.files).forEach(({ file, chance, bestUnits }, place) => {
      if (place > 0 && chance < least) return;
      const best = bestUnits(READ.units);
      (best.length > 0 ? best : [{ unit: PATH_UNIT, share: 1 }]).forEach(({ unit, share }, at) => {
        const piece = inquiry.wholeOf(pieceOf(inquiry.snapshot, file, unit));
        const own = remembered(all, keyOfPiece(piece), () => ({ piece, chance: 0, claim: 0 }));
        own.chance += (chance * share) / rankings.length;
        own.claim += at > 0 ? chance * share : place === 0 ? 1 + chance : chance * Math.sqrt(share);
      });
    });
  }
  return [...all.values()].sort((a, b) => b.claim - a.claim);
}

function traceOf(inquiry: Inquiry): { told: Pick<Answer, 'trace' | 'flow'>; marks: Map<string, number[]> } {
  const { frames, query, findings } = inquiry.found;
  const marks = new Map<string, number[]>();
  const flow = frames.map(({ slot, symbolIndex, line }): Step => {
    const file = findings.corpus.files[slot]!;
    const piece = line ? inquiry.pieceAt(file, line) : pieceOf(inquiry.snapshot, file, unitOfSymbol(symbolIndex));
    if (line) remembered(marks, keyOfPiece(piece), () => []).push(line);
    const call = line ? { line, text: inquiry.linesOf(file)[line - 1]?.trim() ?? '' } : undefined;
    return { name: piece.name, path: file.path, line: piece.symbol?.nameLine ?? line!, call };
  });
  const stale = frames.filter(({ line }) => !line).length;
  const trace = query.frames.length > 0 ? { frames: query.frames.length, inProject: frames.length, stale } : undefined;
  // Whoever wrote a report around a trace has read it.
  const isAllTrace = !query.text.trim().includes('\n');
  return { told: { trace, flow: isAllTrace && flow.length > 1 ? flow.slice(-MAX_TRACE_STEPS) : [] }, marks };
}

function evidenceOf({ files, confidence, presence, evidence }: Ranking): Answer['evidence'] {
  if (files.length === 0) return 'none';
  // A low chance alone is a guess, and "not here" ends a search. So it also takes a word that the code lacks.
  if (presence < LIKELY.absent) return evidence.absentWords.length > 0 ? 'none' : 'weak';
  return confidence >= LIKELY.sure ? 'found' : confidence >= LIKELY.weak ? 'likely' : 'weak';
}

/** `facets` are the rankings for a question's parts or languages, if it has several. */
export function likeliestPlan(inquiry: Inquiry, facets: Ranking[]): Plan {
  const { found } = inquiry;
  const kind = inquiry.question.isKeywords ? 'topic' : found.query.isReport ? 'report' : 'question';
  const spread = SPREAD[kind];
  const ranked = likeliest(facets.length > 0 ? facets : [found], inquiry, facets.length > 1 ? 0 : spread.least.named);
  const { entries: spelled, mentions, undefinedNames } = spelledOut(ranked, kind === 'report', inquiry);
  const isNameAbsent = found.query.isName && undefinedNames.length > 0;
  // Keywords are guesses at the code's words, and one that misses does not speak against the rest.
  const isGuessed = kind === 'topic' && found.query.words.length - found.evidence.absentWords.length >= MANY_KEYWORDS;
  const told = evidenceOf(found);
  const hasSomething = isGuessed || spelled.length + mentions.length > 0;
  const evidence = isNameAbsent && told !== 'none' ? 'weak' : told === 'none' && hasSomething ? 'weak' : told;
  const notes = { evidence, absentWords: found.evidence.absentWords, undefinedNames };
  if (evidence === 'none') return { ...notes, entries: [], room: { source: 0, leads: 0 } };

  const { told: trace, marks } = traceOf(inquiry);
  // Names that are spelled out take nearly all of the chance, and yet the other words were asked about too.
  const isSpelled = (piece: Piece): boolean => spelled.some((each) => keyOfPiece(each.piece) === keyOfPiece(piece));
  const taken = kind === 'report' ? 0 : sumOf(ranked, ({ piece, chance }) => (isSpelled(piece) ? chance : 0));
  // The more it names, the less it needs guesses.
  const askedFor = spelled.filter(({ isAskedFor }) => isAskedFor).length;
  const rest = Math.max(LEAST_REST, 1 - taken);
  const isShown = (chance: number, at: number): boolean =>
    at === 0 || (evidence !== 'weak' && at < spread.shown - askedFor / 2 && chance / rest >= spread.least.shown);
  const entries = ranked
    .filter(({ chance }, at) => at === 0 || chance >= spread.least.named)
    .slice(0, spread.places)
    .map(({ piece, chance }, at): Entry => ({
      piece,
      claim: isShown(chance, at) ? chance ** spread.power : 0,
      marked: marks.get(keyOfPiece(piece)),
    }));
  const shown = entries.filter(({ claim }) => claim > 0);
  // A question starts from what it names. A report names much, and mostly not what is at fault.
  const first = kind === 'report' ? shown : [...spelled.filter(({ claim }) => claim > 0), ...shown];
  const late = kind === 'report' ? spread.places / 2 : 0;
  const ordered = [...first, ...entries.slice(0, late), ...spelled, ...entries];
  return {
    ...notes,
    ...trace,
    confidence: Number(found.confidence.toFixed(2)),
    entries: uniqueBy(ordered, ({ piece, use }) => `${keyOfPiece(piece)} ${use?.line}`),
    mentions,
    room: {
      source: SOURCE_ROOM[evidence] * spread.room,
      mentions: MENTIONS_ROOM,
      leads: spread.leadRoom / (1 + askedFor / 4),
      related: evidence === 'weak' ? 0 : spread.relatedRoom,
    },
  };
}
