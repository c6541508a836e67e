// Calls whose answers are thrown away. They load each engine, fill what it keeps of a tree, and have V8 compile it.
import type { Snapshot } from '../model/snapshot.js';
import { isCallable } from '../syntax/facts.js';
import { splitWords } from '../syntax/terms/words.js';

/** Steps through a list so that any number of picks are spread evenly. */
const GOLDEN_STEP = 0.618033;
const TRIED_FILES = 20;
/** Of these rounds, one also asks the questions that cost the most. */
const ROUNDS_A_COSTLY_ONE = 8;

type Call = [tool: string, query: object];

function subjectOf(index: Snapshot, round: number): { path: string; name: string } | undefined {
  const files = index.files();
  for (let step = round * TRIED_FILES + 1; step <= (round + 1) * TRIED_FILES; step++) {
    const file = files[Math.floor(((step * GOLDEN_STEP) % 1) * files.length)];
    // A name of one word has too many namesakes.
    const found = file && index.facts(file)?.symbols.find(({ kind, name }) => isCallable(kind) && splitWords(name)[1]);
    if (found) return { path: file.path, name: found.name };
  }
  return undefined;
}

/** Each round is about another function. */
export function callsOfRound(index: Snapshot, round: number): Call[] {
  const { path, name } = subjectOf(index, round) ?? {};
  if (!name) return [];
  const costly: Call[] = [
    ['impact', { symbol_name: name }],
    ['explore', { question: name }],
  ];
  return [
    ['smart_outline', { file_path: path }],
    ['smart_unfold', { file_path: path, symbol_name: name }],
    ['explore', { question: `Where is ${splitWords(name).join(' ')} handled?` }],
    ['smart_callers', { symbol_name: name }],
    ['smart_callees', { symbol_name: name }],
    ['smart_search', { query: name }],
    ['read_file', { path, end_line: 40 }],
    ...(round % ROUNDS_A_COSTLY_ONE === 0 ? costly : []),
  ];
}
