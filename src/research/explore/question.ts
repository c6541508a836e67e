// What kind of answer a question wants, from its text alone.
import { analyseQuery, type Query } from '../../search/query.js';
import { stem } from '../../syntax/terms/words.js';
import { CONVERSATIONAL, PARAPHRASES } from './everyday-words.js';
import { type Frame, readTrace } from './stack-trace.js';
import { RETRIEVAL } from './weights.js';

const MAX_PARTS = 3;
/** Searching reads no further than this anyway. */
const MAX_TEXT_CHARS = 2000;
const QUOTED = /"[^"]*"|`[^`]*`/g;
const NEXT_PART = /(?:[,;]? and|[,;]? but|[;?]) (?:then |also )?(?=(?:how|where|when|why|what|which|who)\b)/gi;
const HOW_TO = /\bhow (?:(?:do|can|should|would) (?:i|we|you|one)|to)\b|\b(?:example|sample)s? (?:of|for)\b/i;
/** Here even a plain word is a name. */
const ABOUT_NAME =
  /^(what does |where is |who calls |explain |show (?:me )?)(?:the )?([\w$.]+)( do| defined| function| method| class|)\W*$/i;

export interface Question {
  /** Without the frames of a stack trace. */
  text: string;
  frames: Frame[];
  /** Empty unless it asks several things. */
  parts: string[];
  /** Whether it asks how to use the project, rather than how it works. */
  isHowTo: boolean;
}

export function readQuestion(input: string): Question {
  const { frames, rest } = readTrace(input);
  const text = rest.slice(0, MAX_TEXT_CHARS).replace(ABOUT_NAME, '$1`$2`');
  return { text, frames, parts: partsOf(text), isHowTo: HOW_TO.test(text) };
}

/** The caller narrows by language and by role of file, so the query prefers none. */
export function queryOf(text: string): Query {
  const query = analyseQuery(text);
  const words = query.words.map((word) => ({
    ...word,
    isFiller: word.isFiller || CONVERSATIONAL.has(word.stem),
    paraphrases: PARAPHRASES.get(word.stem)?.map((term): [string, number] => [term, RETRIEVAL.paraphrase]),
  }));
  const names = query.names.filter(
    ({ name, certainty }) => certainty === 1 || !CONVERSATIONAL.has(stem(name.toLowerCase())),
  );
  const roles = query.roles.filter((role) => role === 'test' || role === 'data');
  return { ...query, words, names, roles, languages: [] };
}

function partsOf(text: string): string[] {
  const unquoted = text.replace(QUOTED, (quote) => '_'.repeat(quote.length));
  const starts = [0, ...[...unquoted.matchAll(NEXT_PART)].map(({ index }) => index)];
  const parts = starts
    .map((start, at) => text.slice(start, starts[at + 1]))
    .filter((part) => queryOf(part).words.some(({ isFiller }) => !isFiller));
  return parts.length > 1 ? parts.slice(0, MAX_PARTS) : [];
}
