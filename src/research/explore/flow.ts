// The call path that leads to a piece, from resolved calls alone.
import type { Definition, Site } from '../../graph/model/source-file.js';
import type { Codebase, Piece } from './codebase.js';
import type { Relevance } from './retrieve.js';

const MAX_CALLERS_UP = 3;
/** The callers of a name that more files mention take too long to resolve, and say little. */
const MAX_MENTIONS = 60;

export interface Link {
  piece: Piece;
  /** The line at which it calls the next one. */
  callLine?: number;
}

function callersOf(definition: Definition, { graph, index }: Codebase): Site[] {
  return index.filesMentioning(definition.name).length > MAX_MENTIONS ? [] : graph.edges.callers(definition).calls;
}

export function pathTo(target: Piece, relevance: Relevance, codebase: Codebase): Link[] {
  const path: Link[] = [{ piece: target }];
  while (path.length <= MAX_CALLERS_UP) {
    const definition = codebase.definitionOf(path[0]!.piece);
    const [caller] = (definition ? callersOf(definition, codebase) : [])
      .map(({ path, line }) => ({ piece: codebase.pieceAt(codebase.index.file(path)!, line), callLine: line }))
      .filter(({ piece }) => piece.role === target.role && path.every((link) => link.piece !== piece))
      .sort((a, b) => (relevance.get(b.piece) ?? 0) - (relevance.get(a.piece) ?? 0));
    if (!caller) break;
    path.unshift(caller);
  }
  return path.length > 1 ? path : [];
}
