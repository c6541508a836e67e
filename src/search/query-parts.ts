// The parts of a long question. Its first line says what it is about, and pasted code speaks otherwise than prose.
import { splitLines } from '../files/text.js';

const MAX_TITLE_CHARS = 300;
/** What an issue's template says, the hosts of its links, and commits' hashes. */
const NOISE = /<!--[^]*?-->|\bhttps?:\/\/[\w.-]+|(?<=[\s/(])(?=[a-f]*\d)[\da-f]{7,40}\b/g;
const FENCE = /^\s*(?:```|~~~)/;
const LOOKS_LIKE_CODE = /^(?: {4}|\t|\s*(?:>>>|\$ |In ?\[\d|(?:from \S+ )?import ))|^\s*[\w.[\]]+ ?= ?\S|[{};]\s*$/;
/** `router` in "router: trim slashes" and in "fix(router): trim slashes". */
const LABEL = /^(?:\w+\(([^)]+)\)!?|(\S+)):\s/;

export interface QueryParts {
  /** The first line, which is all of a short question. */
  title: string;
  /** The area that the title opens with. */
  label: string;
  /** After the title. */
  prose: string;
  code: string;
}

export function partsOf(text: string): QueryParts {
  const [first = '', ...rest] = splitLines(text.replace(NOISE, ' ').trim());
  const cut = first.length > MAX_TITLE_CHARS ? first.lastIndexOf(' ', MAX_TITLE_CHARS) : -1;
  const title = first.slice(0, cut > 0 ? cut : MAX_TITLE_CHARS);
  const prose = [first.slice(title.length)];
  const code: string[] = [];
  let isFenced = FENCE.test(first);
  for (const line of rest) {
    if (FENCE.test(line)) isFenced = !isFenced;
    else (isFenced || LOOKS_LIKE_CODE.test(line) ? code : prose).push(line);
  }
  const [, scope, area] = LABEL.exec(title) ?? [];
  return { title, label: scope ?? area ?? '', prose: prose.join('\n'), code: code.join('\n') };
}
