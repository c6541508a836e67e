// A question that is all one message: where it is written, and the code behind it.
import { roleOfPath } from '../../files/roles.js';
import { uniqueBy } from '../../platform/collections.js';
import { type Piece, pieceOf } from '../../search/hits.js';
import { isCallable, qualifiedName } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { splitWords } from '../../syntax/terms/words.js';
import { commentsIn } from './fold.js';
import { type Inquiry, keyOfPiece } from './inquiry.js';
import { lookupPlan } from './lookup.js';
import { type Occurrence, type Occurrences, occurrencesOf } from './occurrences.js';
import type { Entry } from './entry.js';
import type { Plan } from './plan.js';
import { quotedLine } from './templates.js';

const MAX_MESSAGES = 3;
/** How many of the best files, and of each one's units, are read for a template. */
const READ = { files: 8, units: 4 };
/** A text is a message if templates account for this many of its words, and for this share. */
const QUOTED = { words: 3, share: 0.55 };
/** The call whose failure a message wraps is at most this many lines above it. */
const WRAP_REACH = 3;
const ERROR_TYPE = /Error|Exception/;
/** What stands before a translated text on its line, or on a `msgid` line above. */
const TEXT_KEY =
  /^\s*(?:msgid "(?<id>.+)"|<\w+ (?:name|id)="(?<name>[^"]+)"|"(?<quoted>(?:[^"\\]|\\.)+)"\s*[:=]|(?<bare>[\w.-]+)\s*[:=])/;
const NO_USES: Occurrences = { lines: [], unreadFiles: 0 };

interface Message {
  piece: Piece;
  line: number;
  words: number;
}

function messageIn(piece: Piece, text: string, inquiry: Inquiry): Message {
  const { position, words } = quotedLine(inquiry.linesOf(piece.file).slice(piece.startLine - 1, piece.endLine), text);
  const line = piece.startLine + position;
  return { piece: words > 0 ? inquiry.pieceAt(piece.file, line) : piece, line, words };
}

function isTestCode({ file, symbol }: Piece, inquiry: Inquiry): boolean {
  return !!symbol && isInTestBlock(symbol, inquiry.snapshot.facts(file)!.symbols);
}

function templatesOf(text: string, inquiry: Inquiry): Message[] {
  const pieces = inquiry.found.files
    .filter(({ role }) => role !== 'docs' && role !== 'test')
    .slice(0, READ.files)
    .flatMap(({ file, bestUnits }) => {
      const units = new Set([...bestUnits(READ.units), ...bestUnits(Infinity, ({ message }) => message > 0.5)]);
      return [...units].filter(({ isMatched }) => isMatched).map(({ unit }) => pieceOf(inquiry.snapshot, file, unit));
    });
  const quoted = pieces
    .map((piece) => messageIn(piece, text, inquiry))
    .filter(({ piece }) => !isTestCode(piece, inquiry));
  const most = Math.max(QUOTED.words, ...quoted.map(({ words }) => words));
  return uniqueBy(
    quoted.filter(({ words }) => words === most),
    ({ piece, line }) => `${piece.file.path}:${line}`,
  );
}

/** Where the whole text stands in a string or in markup. A topic's words may stand in a row too, but in a comment. */
function spellingsOf(text: string, inquiry: Inquiry): Message[] {
  const isMessage = ({ file, role, line, column, text: source }: Occurrence): boolean =>
    role !== 'docs' &&
    role !== 'test' &&
    /(?:^|["'`>:=])\s*$/.test(source.slice(0, column)) &&
    !commentsIn(inquiry.linesOf(file))[line - 1];
  return occurrencesOf(text, inquiry)
    .lines.filter(isMessage)
    .map(({ file, line }) => ({ piece: inquiry.pieceAt(file, line), line, words: splitWords(text).length }))
    .filter(({ piece }) => !isTestCode(piece, inquiry));
}

/** In "cannot save: disk is full", the second half comes from the call just above the first. */
async function wrappedBy({ piece, line }: Message, text: string, inquiry: Inquiry): Promise<Message[]> {
  const graph = await inquiry.graph();
  const calls = await graph.edgesOf(
    graph.symbols.at(piece.file.path, piece.symbolIndex),
    'out',
    ['call'],
    inquiry.pace,
  );
  return calls
    .filter(({ site }) => site.line < line && line - site.line <= WRAP_REACH)
    .flatMap(({ to }) => inquiry.pieceOfSymbol(to) ?? [])
    .map((called) => messageIn(called, text, inquiry))
    .filter(({ words }) => words > 0);
}

/** The names by which code reaches a message: its translation's key, its constant, or the type of its error. */
function keysOf({ piece: { file, symbol, symbolIndex }, line }: Message, inquiry: Inquiry): string[] {
  const lines = inquiry.linesOf(file);
  const { symbols = [] } = inquiry.snapshot.facts(file) ?? {};
  if (symbol?.kind === 'key' || ['data', 'translation'].includes(roleOfPath(file.path)) || file.language === 'text') {
    const keyed = lines[line - 1]!.startsWith('msgstr')
      ? lines.slice(0, line).findLast((each) => each.startsWith('msgid '))
      : lines[line - 1];
    const own = Object.values(TEXT_KEY.exec(keyed ?? '')?.groups ?? {}).find(Boolean);
    if (!own) return [];
    // A nested key is used by its path, which may leave out the locale.
    const outer = symbol ? qualifiedName(symbols, symbolIndex).split('.') : [];
    const path = outer.at(-1) === own ? outer : [...outer, own];
    return /\s/.test(own) ? [own] : [...new Set([path.join('.'), path.slice(1).join('.'), own])].filter(Boolean);
  }
  if (!symbol) return [];
  const owner = symbol.owner ?? symbols[symbol.parent]?.name;
  const declaration = lines[(symbols[symbol.parent] ?? symbol).nameLine - 1] ?? '';
  if (owner && isCallable(symbol.kind)) return ERROR_TYPE.test(owner + declaration) ? [owner] : [];
  return isCallable(symbol.kind) ? [] : [symbol.name];
}

/** Undefined unless the question is a message that the code holds. */
export async function lookUpMessage(inquiry: Inquiry): Promise<Plan | undefined> {
  const { query, subject } = inquiry.question;
  const text = subject?.text ?? query.text.trim();
  const { length } = splitWords(text);
  if (!text.includes(' ') || text !== (subject?.text ?? query.title.trim())) return undefined;
  const spelled = length >= QUOTED.words || subject || /^\p{Lu}/u.test(text) ? spellingsOf(text, inquiry) : [];
  const own = (spelled.length > 0 ? spelled : templatesOf(text, inquiry)).slice(0, MAX_MESSAGES);
  const [first] = own;
  if (!first) return undefined;
  const wrapped = first.words < length && text.includes(': ') ? await wrappedBy(first, text, inquiry) : [];
  if (first.words + (wrapped[0]?.words ?? 0) < length * QUOTED.share) return undefined;

  const messages = uniqueBy([...own, ...wrapped], ({ piece }) => keyOfPiece(piece));
  const isUse = (key: string, { role, file, line }: Occurrence): boolean => {
    const { symbol } = inquiry.pieceAt(file, line);
    return role === 'source' && !(symbol?.name === key && symbol.nameLine === line);
  };
  const uses = keysOf(first, inquiry)
    .map((key) => ({ ...NO_USES, lines: occurrencesOf(key, inquiry).lines.filter((each) => isUse(key, each)) }))
    .find(({ lines }) => lines.some(({ file, line }) => file !== first.piece.file || line !== first.line));
  const shown = messages.map(({ piece, line }): Entry => ({ piece, claim: 1, marked: [line] }));
  return lookupPlan(text, shown, uses ?? NO_USES, inquiry);
}
