/** Search by shape: the index picks the files, and ast-grep matches their masked text in other threads. */
import { escapeRegex } from '../../files/bounded-regex.js';
import { isUnder } from '../../files/paths.js';
import type { Snapshot } from '../../model/snapshot.js';
import type { FileRef } from '../../model/tree.js';
import type { CallContext } from '../../platform/call-context.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { Interruption, messageOf, ToolError } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import { defineService } from '../../platform/services.js';
import { workerThread } from '../../platform/worker-thread.js';
import { indexSettings } from '../../store/settings.js';
import { isCallable, isType, qualifiedName, type SymbolFacts, symbolAtLine } from '../../syntax/facts.js';
import { parsedLanguages } from './languages.js';
import { type Compiled, type FoundMatch, mayHold, type Shape, type SourceFile } from './tasks.js';

const BATCH_CHARS = 150_000;
const IDLE_THREAD_MS = 60_000;
const ADVICE =
  'Write one whole expression, statement or declaration as it stands in code, with $NAME (in capitals) for one node ' +
  'and $$$ for any number, as in fetch($URL, $$$) or if ($A) { $$$ }.';

export interface Match extends FoundMatch {
  path: string;
  /** The innermost symbol around its first line, qualified. */
  symbol?: string;
}

export interface PatternQuery {
  pattern: string;
  /** The ids, of which the first must parse the pattern. Omitted, any that do. */
  languages?: string[];
  /** A folder or file from the root. */
  under: string;
  /** Once this aborts, what has been found is returned. */
  deadline: AbortSignal;
  /** Likewise once there are this many. */
  enoughMatches: number;
}

export interface Found {
  /** In path order. */
  matches: Match[];
  /** By language, for those that were searched. */
  shapes: Map<string, Shape>;
  /** The languages of other files here, in which the pattern is no code. */
  unparsed: string[];
  files: number;
  /** The files that may hold a match, and were not searched. */
  unreached: number;
}

const threads = defineService({
  create: (services) => workerThread('pattern.worker.js', IDLE_THREAD_MS, indexSettings(services).workers),
  close: (pool) => pool.destroy(),
});

/** A thread can die through no fault of the pattern, so the call is run again. */
function interruptIfThreadDied(error: unknown): never {
  throw messageOf(error).startsWith('worker exited')
    ? new Interruption('The thread that matches patterns ended.')
    : error;
}

async function shapesOf(
  { pattern, languages }: PatternQuery,
  present: string[],
  { services, signal }: CallContext,
): Promise<Map<string, Shape>> {
  const shapes = new Map<string, Shape>();
  const faults: string[] = [];
  for (const language of new Set([...(languages?.slice(0, 1) ?? []), ...present])) {
    const compiled = (await services
      .get(threads)
      .run({ pattern, language }, { name: 'compile', signal })
      .catch(interruptIfThreadDied)) as Compiled;
    if ('fault' in compiled) faults.push(`as ${language}: ${compiled.fault}`);
    else shapes.set(language, compiled);
  }
  if (shapes.size > 0 || faults.length === 0) return shapes;
  throw new ToolError('invalid', `The pattern does not parse ${faults[0]}. ${ADVICE}`);
}

/** The functions that have their lines to themselves, and stand in nothing but types and namespaces. */
function functionLines(symbols: SymbolFacts[]): SourceFile['functions'] {
  const isHolder = (at: number): boolean => {
    const symbol = symbols[at];
    return (
      !symbol || ((isType(symbol.kind) || /^(impl|module|namespace)$/.test(symbol.kind)) && isHolder(symbol.parent))
    );
  };
  const outer = symbols.filter(({ parent }) => isHolder(parent));
  return outer.flatMap(({ kind, leadLine, endLine, parent }, at): SourceFile['functions'] => {
    const [before, after, holder] = [outer[at - 1], outer[at + 1], symbols[parent]];
    const from = before === holder ? (holder?.nameLine ?? 0) : before!.endLine;
    return isCallable(kind) && leadLine > from && endLine < (after?.leadLine ?? Infinity) ? [[leadLine, endLine]] : [];
  });
}

function candidatesAmong(files: FileRef[], { names, keywords }: Shape, index: Snapshot): FileRef[] {
  const tests = [...names, ...keywords].flatMap((text) => index.home.mayMatch(escapeRegex(text)) ?? []);
  return files.filter((file) => tests.every((mayMatch) => mayMatch(file)));
}

export async function findPattern(index: Snapshot, query: PatternQuery, context: CallContext): Promise<Found> {
  const { pattern, under, deadline } = query;
  const wanted = new Set(query.languages ?? parsedLanguages.map(({ id }) => id));
  const files = index.home
    .files()
    .filter(
      ({ path, language = '', problem }) => wanted.has(language) && problem?.kind !== 'skipped' && isUnder(path, under),
    );
  const byLanguage = [...groupBy(files, ({ language }) => language!)].sort((a, b) => b[1].length - a[1].length);
  const present = byLanguage.map(([language]) => language);
  const shapes = await shapesOf(query, present, context);
  const searched = byLanguage.filter(([language]) => shapes.has(language));
  const candidates = searched.flatMap(([language, own]) => candidatesAmong(own, shapes.get(language)!, index));

  const pool = context.services.get(threads);
  const pace = new Pace(context.signal);
  const signal = AbortSignal.any([context.signal, deadline]);
  const matchesOf = new Map<FileRef, Match[]>();
  let next = 0;
  let matchCount = 0;

  async function nextBatch(): Promise<Map<FileRef, SourceFile>> {
    const batch = new Map<FileRef, SourceFile>();
    for (let chars = 0; chars < BATCH_CHARS && next < candidates.length;) {
      const file = candidates[next++]!;
      const [language, text] = [file.language!, await pace.step(() => index.text(file))];
      if (text === undefined) context.warn(`${file.path} changed during the search, and was left out.`);
      if (text === undefined || !mayHold(text, shapes.get(language)!)) {
        matchesOf.set(file, []);
        continue;
      }
      const functions = file.problem ? [] : functionLines(index.facts(file)?.symbols ?? []);
      batch.set(file, { path: file.path, language, text, functions });
      chars += text.length;
    }
    return batch;
  }

  async function work(): Promise<void> {
    while (next < candidates.length && matchCount < query.enoughMatches && !signal.aborted) {
      const batch = await nextBatch();
      if (batch.size === 0) continue;
      const task = { pattern, files: [...batch.values()] };
      const found = (await pool.run(task, { name: 'match', signal }).catch(interruptIfThreadDied)) as FoundMatch[][];
      matchCount += sumOf(found, ({ length }) => length);
      await pace.map([...batch.keys()].entries(), ([at, file]) => {
        const symbols = index.facts(file)?.symbols ?? [];
        const symbolAt = (line: number): string | undefined =>
          qualifiedName(symbols, symbolAtLine(symbols, line)) || undefined;
        matchesOf.set(
          file,
          found[at]!.map((match) => ({ path: file.path, symbol: symbolAt(match.line), ...match })),
        );
      });
    }
  }

  // One more than there are threads, so that the next batch is read while they all match.
  await Promise.all(Array.from({ length: pool.maxThreads + 1 }, work)).catch((error: unknown) => {
    if (!deadline.aborted) throw error;
  });
  context.signal.throwIfAborted();
  return {
    matches: files.flatMap((file) => matchesOf.get(file) ?? []),
    shapes,
    unparsed: present.filter((language) => !shapes.has(language)),
    files: searched.reduce((sum, [, own]) => sum + own.length, 0),
    unreached: candidates.length - matchesOf.size,
  };
}
