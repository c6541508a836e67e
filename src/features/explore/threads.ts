// What a reader of some source would search for next: the rare names in it that bear on the question.
import { roleOfPath } from '../../files/roles.js';
import type { FileRef } from '../../model/tree.js';
import type { Piece } from '../../search/hits.js';
import { formsOfJoined } from '../../search/word-forms.js';
import { isCallable } from '../../syntax/facts.js';
import { splitWords } from '../../syntax/terms/words.js';
import { commentsIn } from './fold.js';
import type { Inquiry } from './inquiry.js';
import { definitionsOf, entriesOfUses, isBare, isData } from './lookup.js';
import { occurrencesOf } from './occurrences.js';
import type { Entry } from './entry.js';

const MAX_THREADS = 16;
/** A name that more source files have is vocabulary, and leads nowhere in particular. */
const MAX_FILES = 8;
const MAX_USES = 4;
const MAX_FILLING = 15;
/** The names in a definition this short are followed too. */
const SHORT_LINES = 12;
/** What a name counts for beside its words of the question, which all together count for 1. */
const WORTH = { own: 0.15, helper: 0.08, constant: 0.08, condition: 0.1, least: 0.06 };
/**
 * The share of its worth that is kept by: the question's words elsewhere on a name's line; a name within a definition
 * that was followed; a name's first use; and each further use.
 */
const KEEPS = { beside: 0.4, further: 0.7, use: 0.55, nextUse: 0.6 };
const NAME = /(?<![\w$])[A-Za-z_$][\w$]+/g;
const CONSTANT = /^[A-Z][A-Z\d]*_[A-Z\d_]+$/;
const CONDITION = /^[\s}]*(?:(?:else |el|els)?if|unless|while|guard|&&|\|\|)\W/;
/** A line with one mostly gives the name its value. */
const LITERAL = /[=:,(]\s*(?:["'\d]|true\b|false\b)/i;

/** Some lines of a piece that a reply shows. */
export interface Shown {
  piece: Piece;
  lines: number[];
  claim: number;
}

interface Thread {
  name: string;
  /** Where it was seen. */
  file: FileRef;
  /** Whether it names the shown piece itself, so that its other lines are the callers. */
  isOwn: boolean;
  /** Whether it follows a dot or is in capitals, and so is no local variable. */
  isShared: boolean;
}

/** Something to show, or something to look up when its turn comes. */
type Next = { worth: number } & ({ entry: Entry } | { thread: Thread } | { usesOf: Thread });

function threadsIn({ piece, lines, claim }: Shown, inquiry: Inquiry): Next[] {
  const { file, symbol, startLine, endLine } = piece;
  const source = inquiry.linesOf(file).slice(startLine - 1, endLine);
  const comments = commentsIn(source);
  const { symbols = [] } = inquiry.snapshot.facts(file) ?? {};
  const helpers = new Set(
    symbols.flatMap((each) => (each.endLine - each.startLine < SHORT_LINES && isCallable(each.kind) ? each.name : [])),
  );
  return lines.flatMap((line) => {
    const text = comments[line - startLine] ? '' : (source[line - startLine] ?? '');
    const names = [...text.matchAll(NAME)].filter(([name]) => splitWords(name).length > 1);
    const beside = names.length > 0 ? KEEPS.beside * inquiry.shareIn(text) : 0;
    return names.map(({ 0: name, index }) => {
      const isOwn = name === symbol?.name && isCallable(symbol.kind);
      const isShared = text[index - 1] === '.' || CONSTANT.test(name);
      const worth =
        inquiry.shareIn(name) +
        Number(isShared) * beside +
        Number(isOwn) * WORTH.own +
        Number(!isOwn && helpers.has(name)) * WORTH.helper +
        Number(CONSTANT.test(name)) * WORTH.constant +
        Number(CONDITION.test(text)) * WORTH.condition;
      return { worth: worth * claim, thread: { name, file, isOwn, isShared } };
    });
  });
}

function isRare(name: string, { found }: Inquiry): boolean {
  const { corpus } = found.findings;
  const slots = formsOfJoined(corpus.terms, splitWords(name))[0]?.postings.slots ?? [];
  return slots.filter((slot) => corpus.files[slot] && corpus.roleAt(slot) === 'source').length <= MAX_FILES;
}

/** Text cannot tell namesakes apart, so a name that has some is followed only within its file. */
function follow(thread: Thread, worth: number, inquiry: Inquiry): Next[] {
  const { name, file, isOwn, isShared } = thread;
  const all = definitionsOf(name, inquiry).filter(
    (each) => each.symbol!.form !== 'signature' && (each.file === file || roleOfPath(each.file.path) === 'source'),
  );
  const near = all.filter((piece) => piece.file === file);
  const [piece, namesake] = near.length > 0 ? near : all;
  const hasUses = isOwn ? all.length < 2 : piece ? isData(piece) : isShared;
  const uses: Next[] = hasUses && isRare(name, inquiry) ? [{ worth: worth * KEEPS.use, usesOf: thread }] : [];
  // A method of some other object may well be a library's, whatever the project has of that name.
  const isGuess = isShared && piece?.file !== file && !CONSTANT.test(name) && inquiry.shareIn(name) === 0;
  if (!piece || namesake || isOwn || (isGuess && !isData(piece))) return uses;
  const { startLine, endLine } = piece;
  if (endLine - startLine >= SHORT_LINES) return [{ worth, entry: { piece, claim: 1 } }, ...uses];
  const lines = Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at);
  const entry = lines.length > 1 ? { piece, claim: 1 } : { piece, claim: 0, use: { line: startLine, column: 0 } };
  const further = threadsIn({ piece, lines, claim: 1 }, inquiry).map((next) => ({
    ...next,
    worth: Math.min(worth, next.worth) * KEEPS.further,
  }));
  return [...(isBare(piece, inquiry) ? [] : [{ worth, entry }]), ...uses, ...further];
}

function usesOf({ name, isOwn }: Thread, worth: number, isShown: (entry: Entry) => boolean, inquiry: Inquiry): Next[] {
  const { lines } = occurrencesOf(name, inquiry, isOwn ? 'exact' : 'any', ['source']);
  const textOf = ({ piece, use }: Entry): string => inquiry.linesOf(piece.file)[use!.line - 1]!.trim();
  const givesValue = (entry: Entry): number => Number(!isOwn && LITERAL.test(textOf(entry)));
  const uses = entriesOfUses(lines, inquiry).filter((entry) => !entry.isTest && !entry.isIdle && !isShown(entry));
  // A table that is filled line by line is given whole or not at all.
  const filling = uses.filter((entry) => CONSTANT.test(name) && textOf(entry).startsWith(name));
  const isWanted = !CONSTANT.test(name) || inquiry.shareIn(name) > 0;
  const rest = uses
    .filter((entry) => isWanted && !filling.includes(entry))
    .sort((a, b) => givesValue(b) - givesValue(a));
  return [
    ...(filling.length > MAX_FILLING ? [] : filling).map((entry, at) => ({
      entry: { ...entry, continues: at > 0 },
      worth,
    })),
    ...rest.slice(0, MAX_USES).map((entry, at) => ({ entry, worth: worth * KEEPS.nextUse ** at })),
  ];
}

/** Best first, and looked up as they are taken: short definitions, long ones by name, and single lines. */
export function* relatedTo(shown: Shown[], isShown: (entry: Entry) => boolean, inquiry: Inquiry): Iterable<Entry> {
  const most = Math.max(...shown.map(({ claim }) => claim));
  const queue = shown.flatMap((each) => threadsIn({ ...each, claim: each.claim / most }, inquiry));
  const followed = new Set<string>();
  for (let next; (next = queue.sort((a, b) => b.worth - a.worth).shift()) && next.worth >= WORTH.least;) {
    if ('entry' in next) {
      if (!isShown(next.entry)) yield next.entry;
    } else if ('usesOf' in next) queue.push(...usesOf(next.usesOf, next.worth, isShown, inquiry));
    else {
      const key = `${next.thread.name} ${next.thread.isOwn}`;
      if (followed.size < MAX_THREADS && !followed.has(key)) queue.push(...follow(next.thread, next.worth, inquiry));
      followed.add(key);
    }
  }
}
