import { matchAt, matchesOf } from '../../platform/patterns.js';
import { wordsOf } from './value-shapes.js';
import { longRunFinder, type Secret } from './secret.js';

const KIND = 'PRIVATE-KEY';
const ARMOUR = /-----(BEGIN|END) ([A-Z0-9 ]{1,40})-----/g;
/** What lies between two lines of a key, in a file of its own, a comment or a string literal. */
const JOINT = /(?:\\[rn]|[\s"'`,.#*\\]|\+(?=[\s"'])|\/\/\s){0,80}/;
const HEADERS = /(?:(?:\\[rn]|\s){1,80}(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}){0,4}/y;
const NEXT_RUN = new RegExp(`(${JOINT.source})([A-Za-z0-9+/=]*)`, 'y');
const MIN_RUN = 16;

const KEY_WITH_MEMBERS = /[kK]ty\b|<RSAKeyValue>/;
const PRIVATE_MEMBER = /\b(?:[dpqk]|dp|dq|qi|InverseQ)(?:\\?["']?\s{0,8}(?::|=>?)\s{0,80}\\?["']|>)([\w+/=-]{20,})/gi;
const KEY_REACH = 4096;

/** The widths at which PEM, OpenSSH and MIME encoders wrap. */
const LINE_WIDTHS = [64, 70, 76];
const LINE_OPENING = /(?<=(?:^|\n)[^A-Za-z\n]{0,80})/y;
const LINE_CLOSING = /(?:\\[rn]|[^\w\n]){0,12}(?:\n|$)/y;
/** How base64 starts for a PNG, JPEG, GIF or PDF file, and for a certificate. */
const PUBLIC_DATA = /iVBORw0KGg|\/9j\/|R0lGOD|JVBERi0|MII..[DTjz]CC/y;
const longRunsIn = longRunFinder(/[A-Za-z0-9+/=]/, Math.min(...LINE_WIDTHS));

/** The lines of a key from `offset` on. A short run counts only as a last line, so that code nearby is left alone. */
function keyLinesFrom(text: string, offset: number): Secret[] {
  const lines: Secret[] = [];
  for (let at = offset; ;) {
    const [, joint = '', run = ''] = matchAt(NEXT_RUN, text, at) ?? [];
    const start = at + joint.length;
    at = start + run.length;
    const endsLine = /\n|\\n/.test(joint) && matchAt(LINE_CLOSING, text, at) !== undefined;
    // Digits alone are the next line's number.
    const isLast = /\D/.test(run) && (endsLine || /^(?:\\[rn]|\s)+-----END/.test(text.slice(at, at + 20)));
    if (run.length < MIN_RUN && !isLast) return lines;
    lines.push({ start, end: at, kind: KIND });
  }
}

function looksLikeKeyLine(text: string, start: number, end: number): boolean {
  const run = text.slice(start, end);
  // A diff's plus sign reads as one more character of base64.
  const isWrapped = LINE_WIDTHS.includes(run.length) || (run[0] === '+' && LINE_WIDTHS.includes(run.length - 1));
  if (!isWrapped || !matchAt(LINE_OPENING, text, start) || !matchAt(LINE_CLOSING, text, end)) return false;
  // Unlike a path or a long name, random base64 is rich in capitals and keeps changing case. Hex lacks the late letters.
  const capitals = run.replace(/[^A-Z]/g, '').length;
  return capitals > run.length / 6 && wordsOf(run).length > run.length / 4 && /[g-zG-Z]/.test(run);
}

function isPublicArmour(line: RegExpExecArray | undefined, edge: 'BEGIN' | 'END'): boolean {
  return line?.[1] === edge && !line[0].includes('PRIVATE');
}

/** Key lines whose BEGIN line is out of view. Those under the armour of something public are left alone. */
function findBareLines(text: string, armour: RegExpExecArray[]): Secret[] {
  const found: Secret[] = [];
  let [passed, publicEnd] = [0, 0];
  for (const [start, end] of longRunsIn(text)) {
    if (start < Math.max(publicEnd, found.at(-1)?.end ?? 0)) continue;
    if (matchAt(PUBLIC_DATA, text, start)) {
      publicEnd = keyLinesFrom(text, end).at(-1)?.end ?? end;
      continue;
    }
    while ((armour[passed]?.index ?? Infinity) < start) passed++;
    const isPublic = isPublicArmour(armour[passed - 1], 'BEGIN') || isPublicArmour(armour[passed], 'END');
    if (isPublic || !looksLikeKeyLine(text, start, end)) continue;
    found.push({ start, end, kind: KIND });
    for (const line of keyLinesFrom(text, end)) found.push(line);
  }
  return found;
}

/** The private members of a JSON Web Key (RFC 7518, section 6), and of the same key in .NET's XML. */
function findKeyMembers(text: string): Secret[] {
  if (!KEY_WITH_MEMBERS.test(text)) return [];
  return matchesOf(PRIVATE_MEMBER, text).flatMap(({ 0: whole, 1: value = '', index }) => {
    const end = index + whole.length;
    const isInKey = KEY_WITH_MEMBERS.test(text.slice(Math.max(0, index - KEY_REACH), end + KEY_REACH));
    return isInKey ? { start: end - value.length, end, kind: KIND } : [];
  });
}

export function findPrivateKeys(text: string): Secret[] {
  const armour = matchesOf(ARMOUR, text);
  const armoured = armour.flatMap(({ 0: line, 1: edge, 2: label, index }) => {
    if (edge !== 'BEGIN' || !label?.includes('PRIVATE KEY')) return [];
    const end = index + line.length;
    return keyLinesFrom(text, end + (matchAt(HEADERS, text, end)?.[0].length ?? 0));
  });
  return armoured.concat(findBareLines(text, armour), findKeyMembers(text));
}
