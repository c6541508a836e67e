// Cases that are made from a tree itself: a name or a message to find, and a question about something that it lacks.
import { readFileSync } from 'node:fs';
import { roleOfPath } from '../../src/files/roles.js';
import { splitLines } from '../../src/files/text.js';
import type { Snapshot } from '../../src/model/snapshot.js';
import { isCallable, isType } from '../../src/syntax/facts.js';
import { keyOf } from '../../src/syntax/terms/words.js';
import type { Case, Gold } from './cases.js';

const SAMPLED_FILES = 40;
const MOST = { names: 3, messages: 4, absent: 6 };
/** A passing mention does not give a repository the thing. */
const MAX_MENTIONS = 2;
const MESSAGE = /(?:[Ee]rr|Exception|panic|bail)[^"]*"([A-Za-z][^"\\]{25,100})"/;
const PLACEHOLDER = /%[a-z]|[$#]?\{[^{}]*\}/g;

/** In an order that depends only on the seed. */
export const shuffled = <Item>(items: readonly Item[], seed: string, nameOf: (item: Item) => string): Item[] =>
  items.toSorted((a, b) => keyOf(seed + nameOf(a)) - keyOf(seed + nameOf(b)));

const rowsOf = (file: string): string[][] =>
  splitLines(readFileSync(new URL(file, import.meta.url), 'utf8'))
    .filter((line) => line.includes('\t'))
    .map((line) => line.split('\t'));

export function lookupsIn(index: Snapshot, seed: string): Case[] {
  const source = index.files().filter(({ path, symbols }) => symbols > 0 && roleOfPath(path) === 'source');
  const [names, messages]: [Case[], Case[]] = [[], []];
  for (const file of shuffled(source, seed, ({ path }) => path).slice(0, SAMPLED_FILES)) {
    const caseOf = (question: string, line: number): Case => ({
      id: `${seed} ${question}`,
      kind: 'lookup',
      question,
      gold: [{ path: file.path, lines: [line] }],
    });
    const symbol = shuffled(index.facts(file)?.symbols ?? [], seed, ({ name }) => name).find(
      ({ name, kind, form }) => (isCallable(kind) || isType(kind)) && !form && index.filesDefining(name).length === 1,
    );
    if (symbol) names.push(caseOf(names.length % 3 ? symbol.name : `Where is \`${symbol.name}\`?`, symbol.nameLine));
    const lines = splitLines(index.text(file) ?? '');
    const at = lines.findIndex((line) => (MESSAGE.exec(line)?.[1]!.split(' ').length ?? 0) > 4);
    if (at >= 0)
      messages.push(
        caseOf(
          MESSAGE.exec(lines[at]!)![1]!.replace(PLACEHOLDER, names[0]?.question.match(/\w+(?=\W*$)/)?.[0] ?? '42'),
          at + 1,
        ),
      );
  }
  return [...names.slice(0, MOST.names), ...messages.slice(0, MOST.messages)];
}

export function absentFrom(index: Snapshot, seed: string): Case[] {
  const rows = rowsOf('absent-questions.txt') as [string, string][];
  const texts = index.files().flatMap((file) => (file.language ? `${file.path} ${index.text(file)}` : []));
  const isLacked = ([word]: [string, string]): boolean => {
    const pattern = new RegExp(word, 'i');
    return texts.filter((text) => pattern.test(text)).length <= MAX_MENTIONS;
  };
  return shuffled(rows, seed, ([word]) => word)
    .slice(0, MOST.absent)
    .filter(isLacked)
    .map(([word, question]) => ({ id: `${seed} ${word}`, kind: 'absent', question, gold: [] }));
}

/** An answer that this version of the tree lacks drops its question. */
export function newcomerQuestions(index: Snapshot, set: string): Case[] {
  const goldOf = (answer: string): Gold | undefined => {
    const [end, name] = answer.split('#');
    const file =
      index.files().find(({ path }) => path === end) ?? index.files().find(({ path }) => path.endsWith(`/${end}`));
    const symbols = (file && index.facts(file)?.symbols.filter((symbol) => symbol.name === name)) ?? [];
    return file && { path: file.path, lines: symbols.map(({ nameLine }) => nameLine) };
  };
  return rowsOf('newcomer-questions.txt').flatMap(([prefix = '', question = '', answers = '']) => {
    const gold = set.startsWith(prefix) ? answers.split(' ').map(goldOf) : [undefined];
    return gold.every((each) => each !== undefined) ? { id: question, kind: 'newcomer' as const, question, gold } : [];
  });
}
