// What is worth a line, though not its source.
import type { Allowance } from './allowance.js';
import type { Lead } from './answer.js';
import { isFunction, type Piece, placeOf } from './codebase.js';
import type { Excerpts } from './excerpts.js';
import type { Findings } from './findings.js';
import { RANKING, SHOWN } from './weights.js';

/** What the line numbers and marks of a lead take in the text. */
const OVERHEAD = 18;
/** Of the leads, this share goes first to files that the reply has not named. */
const NEW_FILES_SHARE = 0.7;

export function leadsOf(findings: Findings, allowance: Allowance, excerpts: Excerpts, room: number): Lead[] {
  const { chosen, footing, path } = findings;
  const most = SHOWN[footing].leads;
  const open = [...chosen.keys()].filter(
    (piece) => allowance.isLead(piece) && !excerpts.holds(piece) && path.every((link) => link.piece !== piece),
  );
  const files = new Set(excerpts.spans.map((span) => span.path));
  const inNewFiles = open.filter(({ file }) => !files.has(file.path) && files.add(file.path));
  const picked = [...new Set([...inNewFiles.slice(0, most * NEW_FILES_SHARE), ...open])].slice(0, most);
  const notes = notesOf(findings);
  return picked
    .map((piece) => ({ ...placeOf(piece), note: notes.get(piece) }))
    .filter(({ path, name, note = '' }) => (room -= path.length + name.length + note.length + OVERHEAD) >= 0);
}

function notesOf({ chosen, ties }: Findings): Map<Piece, string> {
  const notes = new Map<Piece, string>();
  for (const piece of [...chosen.keys()].slice(0, RANKING.core).reverse()) {
    for (const tie of ties.usedBy(piece)) if (tie.isCall) notes.set(tie.piece, `called by ${piece.name}`);
    for (const tie of ties.usersOf(piece)) if (tie.isCall) notes.set(tie.piece, `calls ${(tie.via ?? piece).name}`);
    const verb = ties.codebase.isAbstract(piece) ? 'implements' : isFunction(piece) ? 'overrides' : 'extends';
    for (const each of ties.implementationsOf(piece)) notes.set(each, `${verb} ${piece.name}`);
  }
  return notes;
}
