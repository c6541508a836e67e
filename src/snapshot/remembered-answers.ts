import { LRUCache } from 'lru-cache';
import type { CallContext } from '../platform/call-context.js';
import { defineService } from '../platform/services.js';
import type { ProjectIndex } from './project-index.js';

const MAX_ANSWERS = 100;

export interface Question<Answer> {
  /** Caught up with the disk by this call. */
  index: ProjectIndex;
  /** Plain data that stands for all else that the answer depends on. */
  key: unknown;
  /** The files whose text an answer quotes. */
  quotes(answer: Answer): { path: string }[];
}

interface Kept {
  answer: object;
  warnings: string[];
  index: WeakRef<ProjectIndex>;
}

const answers = defineService({ create: () => new LRUCache<string, Kept>({ max: MAX_ANSWERS }) });

/** Agents that share a project ask the same things. An answer stands, unchanged, until any file changes. */
export async function rememberedAnswer<Answer extends object, Context extends CallContext>(
  { index, key, quotes }: Question<Answer>,
  context: Context,
  work: (context: Context) => Promise<Answer> | Answer,
): Promise<Answer> {
  const kept = context.services.get(answers);
  const state = (): string => `${index.listing.version} ${index.generation} ${index.suspects.size}`;
  const before = state();
  const id = `${before} ${JSON.stringify(key)}`;
  const known = kept.get(id);
  const isOnDisk = (path: string): boolean => {
    const file = index.file(path);
    return file !== undefined && index.source(file) !== undefined;
  };
  if (
    known?.index.deref() === index &&
    [...new Set(quotes(known.answer as Answer).map(({ path }) => path))].every(isOnDisk)
  ) {
    known.warnings.forEach((warning) => context.warn(warning));
    return known.answer as Answer;
  }

  const warnings: string[] = [];
  const warn = (warning: string): void => {
    warnings.push(warning);
    context.warn(warning);
  };
  const answer = await work({ ...context, warn });
  if (state() === before) kept.set(id, { answer, warnings, index: new WeakRef(index) });
  return answer;
}
