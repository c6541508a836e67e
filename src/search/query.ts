// What a query asks for, from its text alone.
import type { FileRole } from '../files/roles.js';
import { remembered, uniqueBy } from '../platform/collections.js';
import { phraseKeys } from '../syntax/terms/phrases.js';
import { isContentWord, isUnspaced, splitWords, stem } from '../syntax/terms/words.js';
import { partsOf, type QueryParts } from './query-parts.js';
import { type Frame, readTrace } from './stack-trace.js';
import { LANGUAGE_WORDS, ROLE_WORDS } from './vocabulary.js';
import { isFiller, worthOf } from './weights.js';

/** Each costs a look-up or a few, so a pasted page is read only this far. */
const MAX_CHARS = 12_000;
const MAX_WORDS = 120;
const MAX_PAIRS = 80;
const MAX_PHRASES = 300;
const MAX_NAMES = 60;
const MAX_PATHS = 30;

const TOKEN = /[\p{L}\p{M}\d_$]+(?:(?:\.|::|#|->|\\)[\p{L}_$][\p{L}\p{M}\d_$]*)*/gu;
const QUALIFIER_MARK = /\.|::|#|->|\\/;
const CODE_SPELLING = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_$]/u;
const PATH = /(?<![\w-])[\w-]+(?:(?:[./\\]|::)[\w-]+)+/g;
const QUESTION = /^(?:how|where|what|which|when|why|who|does|do|is|are|can)\b|\?\s*$/i;
/** Not the capital that opens a sentence. */
const PROPER_WORD = /(?<=[^.?!:\s] +)\p{Lu}[\p{L}\d]*|[\p{L}\d]+\p{Lu}[\p{L}\d]*/gu;
/** Not "the log in the folder". */
const PHRASAL_VERB = /(?<!\b(?:the|an?) )\b([a-z]+)[ -](in|out|up|off|on|down|back|over)\b/g;

export interface QueryWord {
  text: string;
  stem: string;
  /** How much it tells of the answer, against 1 for most words. "Implemented" tells little. */
  worth: number;
  /** How often each part has it. */
  counts: Record<keyof QueryParts, number>;
  /** Whether the title spells it as the name of something: `Kafka`, `gRPC`. */
  isProper: boolean;
  /** With the particle that follows it, as code would write the two: `login` for "logs in". */
  joined?: string;
}

/** Something that the code may define under just this name. */
export interface QueryName {
  name: string;
  /** `Cart` in `Cart.total`. */
  qualifier?: string;
  /** `retryDelay` is surely a name, `Logger` probably, `logger` perhaps. */
  spelling: 'code' | 'capitalised' | 'plain';
  isInTitle: boolean;
  count: number;
}

export interface Query {
  text: string;
  title: string;
  /** Whether the whole query is one name, such as `Cart.total`. */
  isName: boolean;
  /** Whether it is worded as a question. */
  isQuestion: boolean;
  /** Whether it tells of a fault or a change, and so wants the code to edit and not the code to read. */
  isReport: boolean;
  /** Whether it is a line given to a search, which wants the files that are about it. */
  isTopic: boolean;
  /** Each stem once, without stop words. Those of the title come first. */
  words: QueryWord[];
  names: QueryName[];
  /** Neighbouring words, which code may have run together. */
  pairs: { words: [string, string]; isInTitle: boolean }[];
  /** The keys of each three words in a row, which find messages. */
  phrases: number[];
  /** What may be paths or modules, each as its parts. */
  paths: string[][];
  /** Of a stack trace, the outermost first. */
  frames: Frame[];
  /** Kinds of file that stand back unless asked for, and are asked for. */
  roles: FileRole[];
  /** The ids of the languages that it names. */
  languages: string[];
  /** With several repositories: those that it names. */
  repositories?: string[];
}

/** One line that is no question is a topic to a search, and a report to `explore`, which says so with `isTask`. */
export function analyseQuery(query: string, { isTask = false } = {}): Query {
  const { frames, rest } = readTrace(query.trim());
  const text = rest.slice(0, MAX_CHARS);
  const parts = partsOf(text);
  const { title, prose, code } = parts;
  const hasBody = frames.length > 0 || (prose + code).trim() !== '';
  const isName = !hasBody && title.match(TOKEN)?.length === 1 && !isUnspaced(title);
  const isQuestion = QUESTION.test(title);
  const isWorded = !isName && !hasBody;
  const pairs = [title, prose].flatMap((part) => pairsOf(part).map((words) => ({ words, isInTitle: part === title })));
  return {
    text,
    title,
    isName,
    isQuestion,
    isReport: hasBody || (isTask && !isQuestion && !isName),
    isTopic: !isTask && !hasBody,
    words: wordsOf(parts),
    names: namesOf(parts, isName),
    pairs: uniqueBy(pairs, ({ words }) => String(words)).slice(0, MAX_PAIRS),
    phrases: [...new Set([title, code, prose].flatMap((part) => phraseKeys(part)))].slice(0, MAX_PHRASES),
    paths: [...new Set(text.match(PATH))].slice(0, MAX_PATHS).map((path) => path.toLowerCase().split(/[./\\]|::/)),
    frames,
    roles: isWorded ? ROLE_WORDS.filter(([, pattern]) => pattern.test(title)).map(([role]) => role) : [],
    languages: isWorded ? LANGUAGE_WORDS.flatMap(([ids, pattern]) => (pattern.test(title) ? ids : [])) : [],
  };
}

function wordsOf(parts: QueryParts): QueryWord[] {
  const proper = new Set(splitWords(parts.title.match(PROPER_WORD)?.join(' ') ?? ''));
  const words = new Map<string, QueryWord>();
  for (const part of ['title', 'label', 'prose', 'code'] as const) {
    for (const text of splitWords(parts[part]).filter(isContentWord)) {
      const term = stem(text);
      const counts = { title: 0, label: 0, prose: 0, code: 0 };
      const create = (): QueryWord => ({ text, stem: term, worth: worthOf(term), counts, isProper: proper.has(text) });
      remembered(words, term, create).counts[part]++;
    }
  }
  for (const [, verb, particle] of parts.title.toLowerCase().matchAll(PHRASAL_VERB)) {
    const word = words.get(stem(verb!));
    if (word) word.joined = stem(word.stem + particle);
  }
  const claim = ({ counts, worth }: QueryWord): number =>
    counts.title > 0 ? Number.MAX_SAFE_INTEGER : worth * (counts.prose + counts.code);
  return [...words.values()].sort((a, b) => claim(b) - claim(a)).slice(0, MAX_WORDS);
}

const SPELLINGS: QueryName['spelling'][] = ['code', 'capitalised', 'plain'];

function namesOf({ title, prose, code }: QueryParts, isName: boolean): QueryName[] {
  const names = new Map<string, QueryName>();
  for (const text of [title, prose, code]) {
    const isInTitle = text === title;
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const isMarked = isName || text[index - 1] === '`' || text[index + token.length] === '(';
      const steps = token.split(QUALIFIER_MARK);
      steps.forEach((name, at) => {
        const spelling = spellingOf(name, at === steps.length - 1 && (isMarked || at > 0));
        if (!spelling || (spelling === 'plain' && !isInTitle && !names.has(name))) return;
        const known = remembered(names, name, (): QueryName => ({ name, spelling, isInTitle, count: 0 }));
        known.count++;
        known.qualifier ??= steps[at - 1];
        if (spelling === 'code') known.spelling = spelling;
      });
    }
  }
  const rankOf = ({ spelling, isInTitle }: QueryName): number => SPELLINGS.indexOf(spelling) + (isInTitle ? 0 : 3);
  return [...names.values()].sort((a, b) => rankOf(a) - rankOf(b) || b.count - a.count).slice(0, MAX_NAMES);
}

function spellingOf(name: string, isMarkedAsCode: boolean): QueryName['spelling'] | undefined {
  if (isMarkedAsCode || CODE_SPELLING.test(name)) return 'code';
  const word = name.toLowerCase();
  if (!isContentWord(word) || /^\d/.test(word) || isFiller(worthOf(stem(word)))) return undefined;
  return /^\p{Lu}/u.test(name) ? 'capitalised' : 'plain';
}

function pairsOf(text: string): [string, string][] {
  const words = splitWords(text);
  const pairs = words.slice(1).map((word, at): [string, string] => [words[at]!, word]);
  return pairs.filter((pair) => pair.some(isContentWord) && !pair.some(isUnspaced));
}
