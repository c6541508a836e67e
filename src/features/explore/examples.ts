// From where an example matches to the code in it that a reader would copy.
import { nameOf, parentPath } from '../../files/paths.js';
import { type Codebase, isFunction, type Piece } from './codebase.js';
import { isCode } from './focus.js';
import { ranked, type Relevance } from './relevance.js';
import { FACET } from './weights.js';

/** A folder with more code than this is a collection of examples, and its README is about none of them. */
const MAX_EXAMPLE_FILES = 3;

/** An example's words are in its opening comment or its README, and its point is in its main function. */
export function withExampleCode(guides: Relevance, codebase: Codebase): Relevance {
  const raised = new Map(guides);
  for (const [piece, weight] of guides) {
    for (const file of filesDescribedBy(piece, codebase)) {
      const functions = codebase.piecesIn(file, () => true).filter(isFunction);
      const [longest] = functions.sort((a, b) => b.endLine - b.startLine - (a.endLine - a.startLine));
      const main = longest ?? codebase.wholeFile(file);
      raised.set(main, Math.max(raised.get(main) ?? 0, weight * FACET.exampleCode));
    }
  }
  return ranked(raised);
}

function filesDescribedBy({ file, role, symbol }: Piece, { index }: Codebase): Piece['file'][] {
  if (role !== 'example') return [];
  if (!/^readme/i.test(nameOf(file.path))) return isCode(file) && !symbol ? [file] : [];
  const beside = index.listing.children(parentPath(file.path)).flatMap(({ path }) => index.file(path) ?? []);
  return beside.filter(isCode).length > MAX_EXAMPLE_FILES ? [] : beside.filter(isCode);
}
