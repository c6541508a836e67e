// What kind of answer a question wants, from its text alone.
import { analyseQuery, type Query } from '../../search/query.js';
import { isFiller } from '../../search/weights.js';

const MAX_PARTS = 3;
const MAX_BRIEF_CHARS = 400;
const MAX_LISTED = 30;
const QUOTED = /"[^"]*"|`[^`]*`/g;
const NEXT_PART = /(?:[,;]? and|[,;]? but|[;?]) (?:then |also )?(?=(?:how|where|when|why|what|which|who)\b)/gi;
const NEXT_CLAUSE = new RegExp(`${NEXT_PART.source}|[?.;] (?=\\S)`, 'i');
/** A part that says "it" leans on the one before, and finds nothing by itself. */
const LEANS = /\b(?:it|its|they|them|their|th(?:at|is|ose)(?=[?.,]|$))\b/i;
const SENTENCE = /:\s|\b(?:an?|the|is|are|was|not|no|when|if|to|that|should|with)\b/i;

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
  /** Whether it goes on to ask more than that. */
  asksMore?: boolean;
  /** Whether it is a few words and names that make no sentence. */
  isKeywords?: boolean;
  /** If it is nothing but names and places, such as `Cart.total, shop/tax.py:10-40`. */
  listed?: string[];
}

export const queryOf = (text: string): Query => analyseQuery(text, { isTask: true });

/** A comma between digits is inside a place: `cart.py:1-5,20-30`. */
const BETWEEN_ITEMS = /\s*(?:,(?!\d)|\s)\s*/;
const ITEM = /^[^\s"'`?]+\??$/;
const CODE_ITEM = /\p{Ll}\p{Lu}|[\p{L}\d][_./:#]+[\p{L}\d]|^_/u;
const FILE_ITEM = /^[^:]+\.\w+:(?:\d[\d,-]*|:?[\p{L}_$].*)$/u;

/** Plain words are a topic, unless commas set each apart among names that are surely code. */
function listedIn(text: string): string[] | undefined {
  const items = text.split(BETWEEN_ITEMS).filter(Boolean);
  if (items.length > MAX_LISTED || !items.every((item) => ITEM.test(item))) return undefined;
  if (items.length === 1) return FILE_ITEM.test(text) ? items : undefined;
  const names = items.filter((item) => CODE_ITEM.test(item)).length;
  const isSetApart = !/[^,\s]\s+[^,\s]/.test(text);
  return names === items.length || (isSetApart && names > 0)
    ? items.map((item) => item.replace(/\(\)$/, ''))
    : undefined;
}

export function readQuestion(text: string): Question {
  const listed = text.includes('\n') ? undefined : listedIn(text);
  const query = queryOf(text);
  if (text.includes('\n') || text.length > MAX_BRIEF_CHARS || query.frames.length > 0)
    return { query, parts: [], listed };
  const [first = '', more] = text.split(NEXT_CLAUSE);
  const { from, to } = FLOWS.map((pattern) => pattern.exec(first)?.groups).find(Boolean) ?? {};
  return {
    query,
    parts: partsOf(text),
    subject: listed ? undefined : subjectOf(text),
    ends: from && to ? [from, to.replace(/[?.]$/, '')] : undefined,
    asksMore: !!more,
    isKeywords: !query.isQuestion && !query.isName && !SENTENCE.test(text),
    listed,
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
    .filter((part, at) => at === 0 || !LEANS.test(part))
    .filter((part) => queryOf(part).words.some(({ worth }) => !isFiller(worth)));
  return parts.length > 1 ? parts.slice(0, MAX_PARTS) : [];
}
