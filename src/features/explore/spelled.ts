// The identifiers that a question spells out.
import type { Piece } from '../../search/hits.js';
import type { QueryName } from '../../search/query.js';
import { isCallable } from '../../syntax/facts.js';
import type { Entry } from './entry.js';
import { type Inquiry, keyOfPiece } from './inquiry.js';
import { definitionsOf, entriesOfUses, isBare, isData } from './lookup.js';
import { type Mentions, mentionsOf } from './mentions.js';
import { occurrencesOf } from './occurrences.js';

const MAX_SPELLED = { report: 4, other: 10 };
const USES_OF_SPELLED = 4;

interface Spelled {
  entries: Entry[];
  mentions: Mentions[];
  undefinedNames: string[];
}

/** `erb` in `retries.html.erb` is no call of `erb`. */
const isExtension = ({ name, qualifier }: QueryName, { snapshot }: Inquiry): boolean =>
  !!qualifier &&
  /^[a-z\d]{1,6}$/.test(name) &&
  snapshot.files().some(({ path }) => path.endsWith(`.${name}`) && path.includes(qualifier));

/** An identifier that the question spells out is shown: its definition, or else the lines that have it. */
export function spelledOut(ranked: { piece: Piece }[], isReport: boolean, inquiry: Inquiry): Spelled {
  const { names, title } = inquiry.found.query;
  const places = ranked.map(({ piece }) => keyOfPiece(piece));
  const placeOf = (piece: Piece): number => places.indexOf(keyOfPiece(piece)) >>> 0;
  const found: Spelled = { entries: [], mentions: [], undefinedNames: [] };
  const spelled = names.filter((each) => each.spelling === 'code' && each.isInTitle && !isExtension(each, inquiry));
  for (const { name, qualifier } of spelled.slice(0, MAX_SPELLED[isReport ? 'report' : 'other'])) {
    const qualified = qualifier ? definitionsOf(`${qualifier}.${name}`, inquiry) : [];
    const [piece] = (qualified.length > 0 ? qualified : definitionsOf(name, inquiry)).sort(
      (a, b) => placeOf(a) - placeOf(b),
    );
    const mentions = isReport ? [] : mentionsOf(name, !piece || isData(piece) ? 'any' : 'exact', inquiry);
    found.mentions.push(...mentions);
    if (piece) {
      const isQuoted =
        isData(piece) &&
        piece.startLine === piece.endLine &&
        (mentions[0]?.isAll || (!isReport && isBare(piece, inquiry)));
      const isAskedFor = !isReport && (isCallable(piece.symbol!.kind) || isData(piece));
      if (!isQuoted) found.entries.push({ piece, claim: isReport ? 0 : 0.5, isAskedFor });
    } else if (mentions.length === 0) {
      const uses = entriesOfUses(occurrencesOf(name, inquiry, 'any').lines, inquiry);
      found.entries.push(
        ...uses.sort((a, b) => placeOf(a.piece) - placeOf(b.piece)).slice(0, isReport ? 1 : USES_OF_SPELLED),
      );
      // `Node.js` and `e.g` are no names of the code.
      if (uses.length === 0 && (!qualifier || title.includes(`${name}(`) || /[A-Z_]/.test(name.slice(1))))
        found.undefinedNames.push(name);
    }
  }
  return found;
}
