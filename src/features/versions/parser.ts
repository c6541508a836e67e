import type { Snapshot } from '../../model/snapshot.js';
import type { CallContext } from '../../platform/call-context.js';
import { defineService } from '../../platform/services.js';
import { workerThread } from '../../platform/worker-thread.js';
import { languageOf, languages } from '../../languages/all.js';
import type { Listing } from '../../files/listing/listing.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { Comparison } from './compare-versions.js';
import type { Hunk } from './hunks.js';
import type { Prose } from './prose.js';

const IDLE_THREAD_MS = 60_000;

const parser = defineService({
  create: () => workerThread('versions.worker.js', IDLE_THREAD_MS),
  close: (thread) => thread.destroy(),
});

/** Whether a file, which need not exist, is in a programming language that a grammar reads. */
export function isParsedLanguage(index: Snapshot, path: string): boolean {
  const id = index.file(path)?.language ?? languageOf(path, index.listing.languages) ?? 'text';
  return id !== 'text' && !languages.some((language) => language.id === id && 'scan' in language);
}

/** Undefined if the file crashes the parser; callers report it as not read. */
async function run<Result>(name: string, task: object, { services, signal }: CallContext): Promise<Result | undefined> {
  // A signal of its own, since Node warns of more than ten listeners on one and a diff has many files.
  const options = { name, signal: AbortSignal.any([signal]) };
  const result = await (services.get(parser).run(task, options) as Promise<Result>).catch(() => undefined);
  signal.throwIfAborted();
  return result;
}

export function compareVersions(
  index: Snapshot,
  versions: { path: string; before: string; after: string },
  context: CallContext,
): Promise<Comparison | undefined> {
  return run('compare', { ...versions, languages: index.listing.languages }, context);
}

export function compareLines(
  versions: { path: string; before: string; after: string },
  context: CallContext,
): Promise<Hunk | undefined> {
  return run('compareLines', versions, context);
}

/** The outline of a file as some commit had it. */
export async function symbolsOfVersion(
  listing: Listing,
  path: string,
  text: string,
  context: CallContext,
): Promise<SymbolFacts[]> {
  return (await run<SymbolFacts[]>('symbols', { path, text, languages: listing.languages }, context)) ?? [];
}

export function proseOf(
  index: Snapshot,
  path: string,
  text: string,
  context: CallContext,
): Promise<Prose[] | undefined> {
  return run('prose', { path, text, languages: index.listing.languages }, context);
}
