import { groupBy, tally } from '../platform/collections.js';
import { isUnder } from '../files/paths.js';
import type { Problem } from '../store/indexed-file.js';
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

/** The reason without the details of one file. */
const causeOf = ({ reason }: Gap): string => reason.replace(/(?: at line |: | \().*/s, '');

export const groupByReason = (gaps: Gap[]): Map<string, Gap[]> => groupBy(gaps, causeOf);

export function countByReason(gaps: Gap[]): Record<string, number> {
  return Object.fromEntries(tally(gaps.map(causeOf)));
}

/** So that a thousand images do not bury one source file. */
function rarestFirst(gaps: Gap[]): Gap[] {
  return [...groupByReason(gaps).values()].sort((a, b) => a.length - b.length).flat();
}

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
  return { ...coverage, skipped: rarestFirst(coverage.skipped), partial: rarestFirst(coverage.partial) };
}
