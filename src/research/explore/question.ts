// What kind of answer a question wants, from its text alone.
import { analyseQuery } from '../../search/query.js';
import { type Frame, readTrace } from './stack-trace.js';

const MAX_PARTS = 3;
const QUOTED = /"[^"]*"|`[^`]*`/g;
const NEXT_PART = /(?:[,;]? and|[,;]? but|[;?]) (?:then |also )?(?=(?:how|where|when|why|what|which|who)\b)/gi;
const HOW_TO = /\bhow (?:(?:do|can|should|would) (?:i|we|you|one)|to)\b|\b(?:example|sample)s? (?:of|for)\b/i;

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
  const { frames, rest: text } = readTrace(input);
  return { text, frames, parts: partsOf(text), isHowTo: HOW_TO.test(text) };
}

function partsOf(text: string): string[] {
  const unquoted = text.replace(QUOTED, (quote) => '_'.repeat(quote.length));
  const starts = [0, ...[...unquoted.matchAll(NEXT_PART)].map(({ index }) => index)];
  const parts = starts
    .map((start, at) => text.slice(start, starts[at + 1]))
    .filter((part) => analyseQuery(part).words.some(({ isFiller }) => !isFiller));
  return parts.length > 1 ? parts.slice(0, MAX_PARTS) : [];
}
