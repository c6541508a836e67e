// Where a message that the question quotes is written, and the code behind it.
import { splitWords } from '../../syntax/terms/words.js';
import { type Codebase, isContainer, isFunction, type Piece } from './codebase.js';
import { commentsIn } from './fold.js';
import type { Pin } from './pins.js';
import type { Found } from './retrieve.js';
import type { Ties } from './ties.js';
import { EVIDENCE } from './weights.js';

const MAX_MESSAGES = 3;
/** Another string is the message too if it holds nearly as much of it as the best. */
const RIVAL_MESSAGE = 0.9;
/** A message that more places use is a helper's, and none of them is likelier than another. */
const FEW_USERS = 4;
/** How many of the best hits are read for a template. */
const READ_HITS = 40;
const MAX_LINE_CHARS = 400;
/** The call whose failure a message wraps is at most this many lines above it. */
const WRAP_REACH = 3;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const PLACEHOLDER = /%(?:\(\w+\)|\[\d\])?[-+#.\d]*[a-z@]|[$#]?\{[^{}]*\}|\$\w+|\\\(\w+\)|\\[nt]/;
const EDGE_MARKS = /^[^\p{L}\d]+|[^\p{L}\d]+$/gu;
const ERROR_TYPE = /Error|Exception/;

/** How many words of a template are fixed, if the text has them all in order; else 0. */
function quotedWords(template: string, text: string): number {
  const parts = template.split(PLACEHOLDER).map((part) => part.replace(EDGE_MARKS, '').replaceAll('\\', ''));
  // Single words, and names, turn up by chance.
  if (!parts.some((part) => part.includes(' '))) return 0;
  let from = 0;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return 0;
    from = at + part.length;
  }
  return splitWords(parts.join(' ')).length;
}

/** The line of a piece whose template the text quotes at most length. A line may lie inside a longer string. */
function quotedLine(piece: Piece, text: string, codebase: Codebase): Required<Pin> & { words: number } {
  const lines = codebase.linesOf(piece.file).slice(piece.startLine - 1, piece.endLine);
  const counts = lines.map((line) =>
    line.length > MAX_LINE_CHARS
      ? 0
      : Math.max(...[line, ...(line.match(STRING) ?? [])].map((template) => quotedWords(template, text))),
  );
  const comments = counts.some((count) => count > 0) ? commentsIn(lines) : [];
  const inCode = counts.map((count, at) => (comments[at] ? 0 : count));
  const words = inCode.reduce((most, count) => Math.max(most, count), 0);
  return { piece, line: piece.startLine + inCode.indexOf(words), words };
}

/** The index knows a message by four words in a row after a quote, which a short or a multi-line one may not have. */
function templatePins({ search, hits }: Found, codebase: Codebase): Pin[] {
  const { text } = search.query;
  const fewest = Math.max(EVIDENCE.templateWords, splitWords(text).length * EVIDENCE.templateShare);
  const quoted = hits
    .slice(0, READ_HITS)
    .filter(({ kind, role }) => !isContainer(kind) && role !== 'docs')
    .map((hit) => quotedLine(codebase.pieceOfHit(hit), text, codebase));
  const most = Math.max(fewest, ...quoted.map(({ words }) => words));
  return quoted.filter(({ words }) => words >= most).map(({ piece, line }) => ({ piece, line }));
}

/** The strings that hold the question word for word. */
export function messagePins(found: Found, codebase: Codebase): Pin[] {
  const { search, hits } = found;
  const most = Math.max(EVIDENCE.message, ...hits.map(({ message }) => message * RIVAL_MESSAGE));
  const indexed = hits.filter(({ message }) => message >= most).slice(0, MAX_MESSAGES);
  if (indexed.length === 0) return templatePins(found, codebase).slice(0, MAX_MESSAGES);
  return indexed.map((hit) => ({ piece: codebase.pieceOfHit(hit), line: search.matchedLines(hit)[0]?.line }));
}

/** In "cannot save: disk is full", the second half comes from the call just above the first. */
export function wrappedPins({ piece, line = 0 }: Pin, text: string, ties: Ties): Pin[] {
  return ties
    .usedBy(piece)
    .filter((tie) => isFunction(tie.piece) && tie.line < line && line - tie.line <= WRAP_REACH)
    .map((tie) => quotedLine(tie.piece, text, ties.codebase))
    .flatMap(({ words, ...pin }) => (words > 0 ? pin : []));
}

/** Whether the text is these messages and little else. */
export function isAllMessage(pins: Pin[], text: string, codebase: Codebase): boolean {
  const quoted = pins.reduce((sum, { piece }) => sum + quotedLine(piece, text, codebase).words, 0);
  return quoted > splitWords(text).length * EVIDENCE.wholeMessage;
}

/** What uses a message's constant or helper and, if an error type words it, what raises that type. */
export function behindMessage({ piece }: Pin, ties: Ties): Piece[] {
  const fewUsersOf = (used: Piece): Piece[] => {
    const users = ties.usersOf(used);
    return users.length <= FEW_USERS ? users.map((tie) => tie.piece) : [];
  };
  const users = fewUsersOf(piece);
  const types = [piece, ...users].flatMap((each) => errorTypeOf(each, ties.codebase) ?? []);
  return [...users, ...types.flatMap(fewUsersOf)];
}

function errorTypeOf({ file, symbol }: Piece, codebase: Codebase): Piece | undefined {
  const parent = symbol && codebase.symbolsOf(file)[symbol.parent];
  const [type] = codebase.piecesIn(
    file,
    (each) => isContainer(each.kind) && (each === parent || each.name === symbol?.owner),
  );
  return type && ERROR_TYPE.test(codebase.linesOf(file)[type.symbol!.nameLine - 1] ?? '') ? type : undefined;
}
