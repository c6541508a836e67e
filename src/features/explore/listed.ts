// A list of names and places: the source of each, whole.
import type { FileRef } from '../../model/tree.js';
import { uniqueBy } from '../../platform/collections.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import { findByName } from '../../syntax/lookup.js';
import { PATH_UNIT } from '../../syntax/terms/marks.js';
import { unitOfSymbol } from '../../syntax/terms/units.js';
import { type Inquiry, keyOfPiece } from './inquiry.js';
import { definitionsOf, entriesOfUses, isData } from './lookup.js';
import { occurrencesOf } from './occurrences.js';
import type { Entry, Plan } from './plan.js';

/** In characters. */
const ROOM = { source: 16_000, leads: 2000, related: 900 };
/** Of the definitions or the files that one item fits, so many are shown. The rest are named. */
const MAX_SHOWN = 3;
const MAX_USES = 12;
const PLACE = /^(?<path>[^:]*[./][^:]*)(?::(?<ranges>\d[\d,-]*)|::?(?<name>\D.*))?$/;

/** The file at this path, or else those whose paths end so. */
function filesAt(path: string, { found }: Inquiry): FileRef[] {
  const files = found.findings.corpus.files.filter((file) => !!file);
  const written = path.replace(/^\.\//, '');
  const exact = files.filter((file) => file.path === written);
  return exact.length > 0 ? exact : files.filter((file) => file.path.endsWith(`/${written}`));
}

/** One line stands for the symbol that holds it. */
function linesIn(file: FileRef, range: string, inquiry: Inquiry): Entry[] {
  const [startLine = 1, last] = range.split('-').filter(Boolean).map(Number);
  const endLine = Math.min(last ?? Infinity, inquiry.linesOf(file).length);
  if (startLine < 1 || startLine > endLine) return [];
  if (/^\d+$/.test(range))
    return [{ piece: inquiry.wholeOf(inquiry.pieceAt(file, startLine)), claim: 1, marked: [startLine] }];
  return [{ piece: { ...pieceOf(inquiry.snapshot, file, PATH_UNIT), startLine, endLine }, claim: 1, isAskedFor: true }];
}

const entryOf = (piece: Piece, at: number): Entry => ({ piece, claim: Number(at < MAX_SHOWN), isAskedFor: true });

function placesOf(item: string, inquiry: Inquiry): Entry[] {
  const { path, ranges = '1-', name } = PLACE.exec(item)?.groups ?? {};
  return (path ? filesAt(path, inquiry) : []).flatMap((file, at) => {
    const { symbols = [] } = inquiry.snapshot.facts(file) ?? {};
    const entries = name
      ? findByName(symbols, name).best.map((index) => entryOf(pieceOf(inquiry.snapshot, file, unitOfSymbol(index)), 0))
      : ranges.split(',').flatMap((range) => (range ? linesIn(file, range, inquiry) : []));
    return entries.map((entry) => ({ ...entry, claim: Number(at < MAX_SHOWN) }));
  });
}

/** A setting or a constant means little without the lines that use it. */
function named(item: string, inquiry: Inquiry): Entry[] {
  const definitions = definitionsOf(item, inquiry);
  const lines = definitions.every(isData)
    ? occurrencesOf(definitions[0]?.symbol?.name ?? item, inquiry, 'any')
    : undefined;
  const uses = entriesOfUses(lines?.lines ?? [], inquiry).filter(({ isCounted }) => !isCounted);
  return [...definitions.map(entryOf), ...uses.slice(0, MAX_USES)];
}

/** Undefined if the code has none of the items. */
export function listedPlan(inquiry: Inquiry): Plan | undefined {
  const items = inquiry.question.listed!.map((item) => {
    const places = placesOf(item, inquiry);
    return { item, entries: places.length > 0 ? places : named(item, inquiry) };
  });
  const entries = items.flatMap((each) => each.entries);
  if (entries.length === 0) return undefined;
  return {
    evidence: 'found',
    entries: uniqueBy(entries, ({ piece, use, marked }) =>
      [keyOfPiece(piece), piece.endLine, use?.line, marked].join(),
    ),
    undefinedNames: items.filter((each) => each.entries.length === 0).map(({ item }) => item),
    room: ROOM,
  };
}
