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

/** The reason without the details of one file. */
const causeOf = ({ reason }: Gap): string => reason.replace(/(?: at line |: | \().*/s, '');

export function countByReason(gaps: Gap[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const cause of gaps.map(causeOf)) counts[cause] = (counts[cause] ?? 0) + 1;
  return counts;
}

/** So that a thousand images do not bury one source file. */
function rarestFirst(gaps: Gap[]): Gap[] {
  const causes = Object.entries(countByReason(gaps)).sort(([, a], [, b]) => a - b);
  return causes.flatMap(([cause]) => gaps.filter((gap) => causeOf(gap) === cause));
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
