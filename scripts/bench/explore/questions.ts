import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface GoldSpan {
  path: string;
  startLine: number;
  endLine: number;
}

export interface Question {
  id: string;
  question: string;
  gold: GoldSpan[];
}

/** The questions of `tuning` or `held-out`, by repository. */
export function readQuestions(split: string): { name: string; revision: string; questions: Question[] }[] {
  const lines = readFileSync(new URL(`../explore-questions/${split}.jsonl`, import.meta.url), 'utf8');
  return lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Counts, which add up over questions. */
export type Score = Record<
  'questions' | 'chars' | 'files' | 'filesNamed' | 'spans' | 'spansShown' | 'lines' | 'linesShown',
  number
>;

/** A line such as `}` could be any file's. */
const MIN_TELLING_CHARS = 8;
const NUMBERED_LINE = /^(\d+)(?:[|>] |\t)(.*)$/gm;
const keyOf = (line: number | string, text: string): string => `${line} ${text.trim().slice(0, 80)}`;

/** Goes by the reply's text alone, so that every tool is held to one rule: a line is shown if its number and text are. */
export function scoreReply(reply: string, { gold }: Question, folder: string): Score {
  const shown = new Set([...reply.matchAll(NUMBERED_LINE)].map(([, line, text]) => keyOf(line!, text!)));
  const paths = [...new Set(gold.map(({ path }) => path))];
  const spans = gold.map(({ path, startLine, endLine }) =>
    readFileSync(join(folder, path), 'utf8')
      .split('\n')
      .slice(startLine - 1, endLine)
      .flatMap((text, at) =>
        text.trim().length < MIN_TELLING_CHARS ? [] : reply.includes(path) && shown.has(keyOf(startLine + at, text)),
      ),
  );
  return {
    questions: 1,
    chars: reply.length,
    files: paths.length,
    filesNamed: paths.filter((path) => reply.includes(path)).length,
    spans: spans.length,
    spansShown: spans.filter((lines) => lines.includes(true)).length,
    lines: spans.flat().length,
    linesShown: spans.flat().filter(Boolean).length,
  };
}

export function total(scores: Score[], field: keyof Score): number {
  return scores.reduce((sum, score) => sum + score[field], 0);
}
