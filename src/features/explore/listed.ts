// A list of names and places: the source of each, whole.
import type { FileRef } from '../../model/tree.js';
import { uniqueBy } from '../../platform/collections.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import { isCallable } from '../../syntax/facts.js';
import { findByName } from '../../syntax/lookup.js';
import { PATH_UNIT } from '../../syntax/terms/marks.js';
import { unitOfSymbol } from '../../syntax/terms/units.js';
import { type Inquiry, keyOfPiece } from './inquiry.js';
import { definitionsOf, entriesOfUses, isData } from './lookup.js';
import { type Mentions, mentionsOf } from './mentions.js';
import { occurrencesOf } from './occurrences.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';

/** In characters. */
const ROOM = { source: 10_000, leads: 2000, mentions: 800, related: 300 };
/** Of the definitions or the files that one item fits, so many are shown. The rest are named. */
const MAX_SHOWN = 3;
const MAX_USES = 12;
const MAX_TYPE_LINES = 150;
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
  const endLine =
    inquiry
      .linesOf(file)
      .slice(0, last)
      .findLastIndex((text) => text.trim()) + 1;
  if (startLine < 1 || startLine > endLine) return [];
  if (/^\d+$/.test(range))
    return [{ piece: inquiry.wholeOf(inquiry.pieceAt(file, startLine)), claim: 1, marked: [startLine] }];
  return [{ piece: { ...pieceOf(inquiry.snapshot, file, PATH_UNIT), startLine, endLine }, claim: 1, isAskedFor: true }];
}

/** A long type is given as its fields, and its methods by name. */
function entriesOf(piece: Piece, at: number, { snapshot }: Inquiry): Entry[] {
  const { file, symbol, symbolIndex, startLine, endLine } = piece;
  const claim = Number(at < MAX_SHOWN);
  const methods = (snapshot.facts(file)?.symbols ?? []).flatMap(({ parent, kind }, index) =>
    parent === symbolIndex && isCallable(kind)
      ? [{ piece: pieceOf(snapshot, file, unitOfSymbol(index)), claim: 0 }]
      : [],
  );
  const isLongType = !isCallable(symbol!.kind) && methods.length > 0 && endLine - startLine >= MAX_TYPE_LINES;
  return isLongType && claim ? [{ piece, claim }, ...methods] : [{ piece, claim, isAskedFor: true }];
}

function placesOf(item: string, inquiry: Inquiry): Entry[] {
  const { path, ranges = '1-', name } = PLACE.exec(item)?.groups ?? {};
  return (path ? filesAt(path, inquiry) : []).flatMap((file, at) => {
    const { symbols = [] } = inquiry.snapshot.facts(file) ?? {};
    const entries = name
      ? findByName(symbols, name).best.flatMap((index) =>
          entriesOf(pieceOf(inquiry.snapshot, file, unitOfSymbol(index)), 0, inquiry),
        )
      : ranges.split(',').flatMap((range) => (range ? linesIn(file, range, inquiry) : []));
    return entries.map((entry) => (at < MAX_SHOWN ? entry : { ...entry, claim: 0 }));
  });
}

/** A setting means little without its uses. A name that nothing defines may be a key, in any kind of file. */
function named(item: string, inquiry: Inquiry): { entries: Entry[]; mentions: Mentions[] } {
  const definitions = definitionsOf(item, inquiry);
  const name = definitions[0]?.symbol?.name;
  const mentions = name && definitions.every(isData) ? mentionsOf(name, 'any', inquiry) : [];
  const uses = name ? [] : entriesOfUses(occurrencesOf(item, inquiry, 'any').lines, inquiry);
  const quoted = uses.filter(({ isCounted }) => !isCounted).slice(0, MAX_USES);
  return { entries: [...definitions.flatMap((piece, at) => entriesOf(piece, at, inquiry)), ...quoted], mentions };
}

/** Undefined if the code has none of the items. */
export function listedPlan(inquiry: Inquiry): Plan | undefined {
  const items = inquiry.question.listed!.map((item) => {
    const entries = placesOf(item, inquiry);
    return { item, ...(entries.length > 0 ? { entries, mentions: [] } : named(item, inquiry)) };
  });
  const entries = items.flatMap((each) => each.entries);
  if (entries.length === 0) return undefined;
  return {
    evidence: 'found',
    entries: uniqueBy(entries, ({ piece, use, marked }) =>
      [keyOfPiece(piece), piece.endLine, use?.line, marked].join(),
    ),
    mentions: items.flatMap(({ mentions }) => mentions),
    undefinedNames: items.filter((each) => each.entries.length === 0).map(({ item }) => item),
    room: ROOM,
  };
}
