// What is worth reading in a commit's message.
import { stemsOf } from '../../syntax/terms/words.js';

const TRAILER = /^\s*(?:[A-Za-z]+(?:-[A-Za-z]+)+: .*|\(cherry picked from .*|-{3,}|\* \* \*)$/gm;
const REFERENCE = /(?<![\w&/])(?:[\w.-]+\/[\w.-]+)?[#!]\d{1,7}\b|\/(?:issues|pull|merge_requests)\/\d+|\bGH-\d+\b/g;
/** A line that only points elsewhere, as "Closes #12" does. */
const POINTER = /^(?:\w+:? ){0,2}(?:(?:[\w./-]*#\d+[,.]*|https?:\S+)(?: +|$))+$/;
const REASON =
  /\b(?:because|since|so that|otherwise|instead|due to|in order to|previously|avoid\w*|prevent\w*|caus\w+|ensur\w+)\b/i;
const MAX_REFERENCES = 3;
const BULLET = /^\s*[*-] /;
/** A short bullet is the subject of a squashed commit, such as "fix lint errors". */
const MIN_WORDS = { sentence: 4, bullet: 7 };
/** A sentence that adds fewer to the subject only repeats it. */
const MIN_NEW_WORDS = 3;
const MAX_READ_CHARS = 20_000;

export function withoutTrailers(body: string): string {
  return body.slice(0, MAX_READ_CHARS).replace(TRAILER, '');
}

/** The pull requests and issues that a message names, as `#12`. */
export function referencesIn(message: string): string[] {
  const found = message.slice(0, MAX_READ_CHARS).match(REFERENCE) ?? [];
  return [...new Set(found.map((each) => each.replace(/^(?:\/\w+\/|GH-)/, '#')))].slice(0, MAX_REFERENCES);
}

function sentencesOf(body: string): string[] {
  return withoutTrailers(body)
    .replace(/<!--[^]*?-->|```[^]*?```|^#+ .*/gm, '')
    .split(/\n\s*\n|\n(?=\s*[*-] )/)
    .flatMap((paragraph) => {
      const text = paragraph.replace(BULLET, '').replace(/\s+/g, ' ').trim();
      const least = BULLET.test(paragraph) && !REASON.test(text) ? MIN_WORDS.bullet : MIN_WORDS.sentence;
      return text
        .split(/(?<=[\w)`"]{2}[.!?]) (?=[A-Z`])/)
        .filter((sentence) => sentence.split(' ').length >= least && !POINTER.test(sentence));
    });
}

/** The sentences of a body that give a reason or speak of `topic`, else its first, within about `maxChars`. */
export function tellingPart(subject: string, body: string, topic: string, maxChars: number): string {
  const said = new Set(stemsOf(subject));
  const wanted = stemsOf(topic);
  const sentences = [...new Set(sentencesOf(body))].flatMap((text, at) => {
    const stems = stemsOf(text);
    if (stems.filter((stem) => !said.has(stem)).length < MIN_NEW_WORDS) return [];
    const share = wanted.filter((stem) => stems.includes(stem)).length / (wanted.length || 1);
    return [{ text, at, score: 2 * share + Number(REASON.test(text)) + 1 / (at + 1) }];
  });
  const chosen: typeof sentences = [];
  let room = maxChars;
  for (const sentence of sentences.sort((a, b) => b.score - a.score)) {
    if (chosen.length > 0 && sentence.text.length > room) break;
    chosen.push(sentence);
    room -= sentence.text.length + 1;
  }
  const text = chosen
    .sort((a, b) => a.at - b.at)
    .map((each, at) => each.text + (at < chosen.length - 1 && /[\w)`]$/.test(each.text) ? '.' : ''))
    .join(' ');
  return text.length > maxChars ? `${text.slice(0, maxChars).replace(/ \S*$/, '')}…` : text;
}
