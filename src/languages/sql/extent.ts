// Where a statement ends, in the dialects of PostgreSQL, MySQL, SQLite, SQL Server and Oracle.
import { matchAt } from '../../platform/patterns.js';
import { blank } from '../../syntax/lines.js';
import { nextOf } from '../shared/templates/brackets.js';

const inert = (string: string): RegExp =>
  new RegExp(
    String.raw`"[^"\n]*"|\x60[^\x60\n]*\x60|(--.*|^#\s.*|/\*(?!!)[^]*?(?:\*/|(?![^]))|(?<=\bE)'(?:[^'\\]|\\[^])*'|${string}|(?<=from stdin;)[^]*?(?:^\\\.|(?![^])))`,
    'gim',
  );
const [STANDARD, WITH_ESCAPES] = [inert(`'[^']*'`), inert(String.raw`'(?:[^'\\]|\\[^])*'`)];

/** SQL Server's `GO`, Oracle's `/`, and the usual stand-ins for MySQL's `;`. */
const BATCH_END = String.raw`^[ \t]*(?:go(?:[ \t]+\d+)?|/|delimiter\b.*)[ \t]*\r?$|(?<=\bend\s{0,9})(?:\$\$|//|;;)`;
const NEXT_ROUTINE = String.raw`^create\s+(?:or\s+\w+\s+)?(?:definer\S*\s+)?(?:proc|procedure|function|trigger|package)\b`;
const PLAIN_END = new RegExp(String.raw`;|${BATCH_END}|(?=^(?:create|alter|insert)\s+(?!column\b))`, 'gim');
const BATCH = new RegExp(`${BATCH_END}|(${NEXT_ROUTINE})`, 'gim');
const BODY = /;|(\$\w*\$)|\b(begin|is|as|declare)\b(?!\s*\$)/gi;
const BLOCK =
  /\bbegin\b(?!\s*(?:;|tran|work|distributed))|\bcase\b|\bend\b(?:\s+(if|loop|while|repeat)\b|\s+case\b)?/gi;

/** The text with its comments, strings and bulk data blanked. Backticks mark MySQL, whose strings have escapes. */
export function codeOf(text: string): string {
  const pattern = /\b(?:table|into)\s+`/i.test(text) ? WITH_ESCAPES : STANDARD;
  return text.replace(pattern, (whole, isInert?: string) => (isInert ? blank(whole) : whole));
}

function trimmed(code: string, end: number): number {
  while (end > 0 && /\s/.test(code[end - 1]!)) end--;
  return end;
}

export function statementEnd(code: string, from: number): number {
  const stop = matchAt(PLAIN_END, code, from);
  return trimmed(code, stop ? stop.index + Number(stop[0] === ';') : code.length);
}

/** After the `END` that closes the first `BEGIN`. */
function blockEnd(code: string, from: number): number | undefined {
  let depth = 0;
  let hasBegun = false;
  for (let match = matchAt(BLOCK, code, from); match; match = BLOCK.exec(code) ?? undefined) {
    if (match[1]) continue;
    hasBegun ||= /^b/i.test(match[0]);
    depth += /^e/i.test(match[0]) ? -1 : 1;
    if (hasBegun && depth <= 0)
      return match.index + matchAt(/end(?:[ \t]+\w+)?(?:[ \t]*;)?/iy, code, match.index)![0].length;
  }
  return undefined;
}

/** A member of a package ends with its block, and any other routine with its batch if it has one. */
export function routineEnd(code: string, from: number, isInPackage = false): number {
  const body = matchAt(BODY, code, from);
  if (!body || body[0] === ';') return statementEnd(code, from);
  const batch = matchAt(BATCH, code, from);
  const limit = batch?.index ?? code.length;
  const rest = code.slice(0, limit);
  const quote = matchAt(/;|\$\w*\$|\bbegin\b/gi, rest, body.index);
  if (quote?.[0].startsWith('$'))
    return statementEnd(code, nextOf(code, quote[0], quote.index + quote[0].length) + quote[0].length);
  if (batch && !batch[1] && !isInPackage) return trimmed(code, limit);
  return blockEnd(rest, from) ?? statementEnd(code, from);
}
