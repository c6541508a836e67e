import { isUnder } from '../workspace/listing/entry.js';
import type { Problem } from './indexed-file.js';
import type { ProjectIndex } from './project-index.js';

export interface Gap {
  path: string;
  reason: string;
}

/** How much of a folder an index holds, and what it lacks. */
export interface Coverage extends Record<Problem['kind'], Gap[]> {
  /** Those not skipped. */
  files: number;
  symbols: number;
}

export function countByReason(gaps: Gap[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const { reason } of gaps) counts[reason] = (counts[reason] ?? 0) + 1;
  return counts;
}

/** Gaps come rarest reason first, so that a thousand images do not bury one source file. */
export function coverageOf(index: ProjectIndex, under: string): Coverage {
  const coverage: Coverage = { files: 0, symbols: 0, skipped: [], partial: [] };
  for (const { path, symbols, problem } of index.files()) {
    if (!isUnder(path, under)) continue;
    if (problem) coverage[problem.kind].push({ path, reason: problem.reason });
    if (problem?.kind !== 'skipped') coverage.files++;
    coverage.symbols += symbols;
  }
  for (const { path, reason } of index.listing.omissions(under)) {
    if (reason === 'unreadable') coverage.skipped.push({ path, reason });
  }
  for (const gaps of [coverage.skipped, coverage.partial]) {
    const counts = countByReason(gaps);
    gaps.sort((a, b) => counts[a.reason]! - counts[b.reason]! || a.reason.localeCompare(b.reason));
  }
  return coverage;
}
