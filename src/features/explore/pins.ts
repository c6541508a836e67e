// The places that a question points at outright by a name.
import type { FileRef } from '../../model/tree.js';
import type { Query, QueryName } from '../../search/query.js';
import { findByName } from '../../syntax/lookup.js';
import { stemsOf } from '../../syntax/terms/words.js';
import { bareName, type Codebase, isFunction, type Piece } from './codebase.js';
import type { Found } from './retrieve.js';

const MAX_NAMESAKES = 3;
const ABOUT_NAMES = 'call reach return function method class';

export interface Pin {
  piece: Piece;
  /** The line that is meant, if one is. */
  line?: number;
}

/** For each name that the question surely means as one, in order, its best definitions. */
export function namePins({ search }: Found, codebase: Codebase): Map<QueryName, Piece[]> {
  const { text, names, words } = search.query;
  const isSole = words.filter(({ isFiller }) => !isFiller).length === 1;
  // In "how does slugify work?" a plain word is a name, unless it is a common one such as "middleware".
  const isSure = ({ name, certainty }: QueryName): boolean => {
    if (certainty === 1 || !isSole) return certainty === 1;
    const defining = codebase.index.filesDefining(name);
    return defining.length === 1 && codebase.piecesIn(defining[0]!, (symbol) => symbol.name === name).some(isFunction);
  };
  const files = search.files
    .filter(({ units }) => units.some(({ definition }) => definition > 0))
    .map(({ file }) => file);
  const sure = names.filter(isSure).sort((a, b) => text.indexOf(a.name) - text.indexOf(b.name));
  return new Map(sure.map((name) => [name, definitionsOf(name, files, codebase).slice(0, MAX_NAMESAKES)]));
}

function definitionsOf({ name, qualifier }: QueryName, files: FileRef[], codebase: Codebase): Piece[] {
  const named = (wanted: string): Piece[] =>
    files.flatMap((file) =>
      findByName(codebase.symbolsOf(file), wanted).best.map((at) => codebase.pieceOfSymbol(file, at)),
    );
  const qualified = qualifier ? named(`${qualifier}.${name}`) : [];
  const all = qualified.length > 0 ? qualified : named(name).filter(({ file }) => file.path.includes(qualifier ?? ''));
  const exact = all.filter(({ symbol }) => bareName(symbol!) === name);
  return [...new Set(exact.length > 0 ? exact : all)];
}

/** Whether the question says nothing but these names. */
export function isAllNames({ words }: Query, names: QueryName[]): boolean {
  const stems = new Set(names.flatMap(({ name, qualifier = '' }) => stemsOf(`${qualifier} ${name} ${ABOUT_NAMES}`)));
  return names.length > 0 && words.every(({ stem, isFiller }) => isFiller || stems.has(stem));
}
