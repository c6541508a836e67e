// Whether a text could have come from a template in the code, whatever filled its placeholders.
import { escapeRegex } from '../../files/bounded-regex.js';
import { splitWords } from '../../syntax/terms/words.js';
import { commentsIn } from './fold.js';

const MAX_LINE_CHARS = 400;
const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`/g;
const PLACEHOLDER = /%(?:\(\w+\)|\[\d\])?[-+#.\d]*[a-z@]|[$#]?\{[^{}]*\}|\$\w+|\\\(\w+\)|\\[nt]/;
const EDGE_MARKS = /^[^\p{L}\d]+|[^\p{L}\d]+$/gu;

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

/** The position of the line whose template the text quotes at most length. A line may lie inside a longer string. */
export function quotedLine(lines: readonly string[], text: string): { position: number; words: number } {
  // A quoted part has a space, and so one of the text's spaces with the characters around it. Most lines have none.
  const joints = [...text.matchAll(/(?<=(.)) (?=(.))/gs)].map(([, before, after]) => `${before} ${after}`);
  const mayQuote = new RegExp([...new Set(joints)].map(escapeRegex).concat('\\\\').join('|'));
  const counts = lines.map((line) =>
    line.length > MAX_LINE_CHARS || !mayQuote.test(line)
      ? 0
      : Math.max(...[line, ...(line.match(STRING) ?? [])].map((template) => quotedWords(template, text))),
  );
  const comments = counts.some((count) => count > 0) ? commentsIn(lines) : [];
  const inCode = counts.map((count, at) => (comments[at] ? 0 : count));
  const words = inCode.reduce((most, count) => Math.max(most, count), 0);
  return { position: inCode.indexOf(words), words };
}
