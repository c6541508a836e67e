import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { readContent } from '../../../src/store/file-content.js';
import { reasonToSkipPath } from '../../../src/store/skip-rules.js';
import { decode } from '../../../src/store/workers/analyse.js';
import { remembered } from '../../../src/platform/collections.js';
import { bundledFile } from '../../../src/platform/package-info.js';
import { GrammarCompiler } from '../../../src/syntax/compile-grammar.js';
import { dialectOf } from '../../../src/languages/extractor.js';
import { Grammar } from '../../../src/syntax/grammar.js';
import { timeMs } from '../suite.js';
import type { ParsingJob } from './bare-parsing.js';

const { folder, paths, next } = workerData as ParsingJob;
const compiler = new GrammarCompiler(bundledFile('grammars'));
const grammars = new Map<string, Promise<Grammar>>();

async function parsingMs(path: string): Promise<number> {
  if (reasonToSkipPath(path, '')) return 0;
  const { text, problem } = decode({ path }, readContent(join(folder, path)));
  if (text === undefined || problem) return 0;
  const language = dialectOf(path, text);
  if (!language || 'scan' in language) return 0;
  const { name } = language.grammar;
  const grammar = await remembered(grammars, name, async () => Grammar.load(await compiler.compile(language.grammar)));
  // As the index gives it to the grammar. Raw text has more errors to recover from, which would raise the floor.
  const prepared = (await language.outline()).prepare?.(text) ?? text;
  return timeMs(() => grammar.parse(prepared)?.delete());
}

let ms = 0;
for (let path; (path = paths[Atomics.add(next, 0, 1)]);) ms += await parsingMs(path);
parentPort!.postMessage(ms);
