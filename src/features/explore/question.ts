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
const HOW_TO =
  /\bhow (?:do (?:i|you)|(?:can|should|would) (?:i|we|you|one))\b|^(?:show me )?how to\b|\bexamples? (?:of|for)\b/i;
const FLOW =
  /\bhow (?:do|does|did) (?:\S+ ){1,8}(?:reach|flow (?:through|from|to|into)|travel|gets? (?:to|through|run|sent|\w+ed))\b/i;
/** In such a question these say what kind it is, and not what it is about. */
const FLOW_VERBS = new Set(['reach', 'flow', 'travel'].map(stem));
/** "Why do my tests hang?" is no question about the project's own. */
const ABOUT_TESTS = /\b(?:tested|(?:which|what|any|the|a) (?:\w+ )?tests? (?:for|of|covers?|checks?|exercises?))\b/i;
/** Here even a plain word is a name. */
const ABOUT_NAME = /^(?:what does (\w+) do|where is (\w+) defined|who calls (\w+))\W*$/i;

export interface Question {
  /** Without the frames of a stack trace. */
  text: string;
  frames: Frame[];
  /** Empty unless it asks several things. */
  parts: string[];
  /** Whether it asks how to use the project, rather than how it works. */
  isHowTo: boolean;
  /** Whether it asks about the way that something takes through the code. */
  isFlow: boolean;
}

export function readQuestion(input: string): Question {
  const { frames, rest } = readTrace(input);
  const text = rest.slice(0, MAX_TEXT_CHARS).replace(ABOUT_NAME, '$1$2$3');
  return { text, frames, parts: partsOf(text), isHowTo: HOW_TO.test(text), isFlow: FLOW.test(text) };
}

/** The caller narrows by language and by role of file, so the query prefers none. */
export function queryOf(text: string): Query {
  const query = analyseQuery(text);
  const isFlow = FLOW.test(text);
  const isAside = (term: string): boolean => CONVERSATIONAL.has(term) || (isFlow && FLOW_VERBS.has(term));
  const words = query.words.map((word) => ({
    ...word,
    isFiller: word.isFiller || isAside(word.stem),
    paraphrases: PARAPHRASES.get(word.stem)?.map((term): [string, number] => [term, RETRIEVAL.paraphrase]),
  }));
  const names = query.names.filter(({ name, certainty }) => certainty === 1 || !isAside(stem(name.toLowerCase())));
  return { ...query, words, names, roles: ABOUT_TESTS.test(text) ? ['test'] : [], languages: [] };
}

function partsOf(text: string): string[] {
  const unquoted = text.replace(QUOTED, (quote) => '_'.repeat(quote.length));
  const starts = [0, ...[...unquoted.matchAll(NEXT_PART)].map(({ index }) => index)];
  const parts = starts
    .map((start, at) => text.slice(start, starts[at + 1]))
    .filter((part) => queryOf(part).words.some(({ isFiller }) => !isFiller));
  return parts.length > 1 ? parts.slice(0, MAX_PARTS) : [];
}
