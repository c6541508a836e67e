// What kind of answer a question wants, from its text alone.
import { analyseQuery, type Query } from '../../search/query.js';
import { isFiller } from '../../search/weights.js';

const MAX_PARTS = 3;
const MAX_BRIEF_CHARS = 300;
const QUOTED = /"[^"]*"|`[^`]*`/g;
const NEXT_PART = /(?:[,;]? and|[,;]? but|[;?]) (?:then |also )?(?=(?:how|where|when|why|what|which|who)\b)/gi;

const SUBJECT =
  '(?:the )?(?<subject>`[^`]+`|"[^"]+"|\'[^\']+\'|(?:[A-Z]+ )?\\S+?)(?: (?:function|method|class|type|variable|key|route|setting|option|flag|event))?';
const asked = (pattern: string): RegExp => new RegExp(`^(?:${pattern.replace('X', SUBJECT)})[?.]?$`);
/** These want to know where something is written. */
const WHERE = [
  "[Ww]here(?: is| are|'s) X(?: (?:defined|declared|used|called|read|set|handled|referenced)(?: (?:and|or) \\w+)?)?",
  '(?:[Ww]ho|[Ww]hat) (?:calls|uses|reads|handles) X',
  '(?:[Ff]ind )?(?:[Uu]ses|[Uu]sages|[Cc]allers|[Dd]efinition) of X',
  'X',
].map(asked);
/** These want to read it. */
const WHAT = ['[Ww]hat does X do', '[Hh]ow does X work', '(?:[Ee]xplain|[Ss]how(?: me)?|[Ww]hat is) X'].map(asked);
const WRAPPED = /^([`"'])(.+)\1$/;

const LEADS_TO =
  'leads? to|reach(?:es)?|gets? to|ends? up (?:in|as|at)|triggers?|turns? into|becomes?|causes?|results? in|flows? (?:in)?to|calls?';
const FLOWS = [
  /\b(?:how|flow|path|trace|way|chain)\b.*?\bfrom (?<from>.+?) (?:all the way |through )?(?:in)?to (?<to>.+)/i,
  new RegExp(`^how (?:do|does|did|can) (?!(?:i|we|you)\\b)(?<from>.+?) (?:\\w+ly )?(?:${LEADS_TO}) (?<to>.+)`, 'i'),
  /^(?<from>.+?) (?:->|→|=>) (?<to>.+)/,
  /^(?<from>[\w$]+[._:][\w.:$]+) (?<to>[\w$]+[._:][\w.:$]+)$/,
];

export interface Question {
  query: Query;
  /** Empty unless it asks several things. */
  parts: string[];
  /** The one name, key, route or quoted text that it is about. */
  subject?: {
    text: string;
    /** Whether it asks what the thing does, rather than where it is. */
    wantsSource: boolean;
    /** Whether it is surely meant letter for letter. A plain word within a sentence may be a topic. */
    isLiteral: boolean;
  };
  /** For "how does A lead to B". */
  ends?: [from: string, to: string];
}

export const queryOf = (text: string): Query => analyseQuery(text, { isTask: true });

export function readQuestion(text: string): Question {
  const query = queryOf(text);
  if (text.includes('\n') || text.length > MAX_BRIEF_CHARS || query.frames.length > 0) return { query, parts: [] };
  const { from, to } = FLOWS.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
  return {
    query,
    parts: partsOf(text),
    subject: subjectOf(text),
    ends: from && to ? [from, to.replace(/[?.]$/, '')] : undefined,
  };
}

function subjectOf(question: string): Question['subject'] {
  const patterns = [...WHAT, ...WHERE];
  const pattern = patterns.find((each) => each.test(question));
  if (!pattern) return undefined;
  const written = pattern.exec(question)!.groups!.subject!;
  const text = written.replace(WRAPPED, '$2').replace(/\(\)$/, '');
  // "SQL injection" is a topic, and "GET /notes" a route.
  if (/^[A-Z]+ [^/]*$/.test(written)) return undefined;
  return { text, wantsSource: WHAT.includes(pattern), isLiteral: !/^\p{Lu}?\p{Ll}+$|^\p{Lu}+$/u.test(written) };
}

function partsOf(text: string): string[] {
  const unquoted = text.replace(QUOTED, (quote) => '_'.repeat(quote.length));
  const starts = [0, ...[...unquoted.matchAll(NEXT_PART)].map(({ index }) => index)];
  const parts = starts
    .map((start, at) => text.slice(start, starts[at + 1]))
    .filter((part) => queryOf(part).words.some(({ worth }) => !isFiller(worth)));
  return parts.length > 1 ? parts.slice(0, MAX_PARTS) : [];
}
