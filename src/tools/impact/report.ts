// The data of an answer. Lists may be cut short; the totals are whole.
import type { Doubt } from '../../graph/edge.js';
import type { FileSummary } from '../../features/impact/changed-symbols.js';
import type { Companion } from '../../features/impact/companions.js';
import type { Hunk } from '../../features/versions/hunks.js';
import type { BrokenImport } from '../../features/impact/dangling.js';
import type { Impact, Route, Subject, Task } from '../../features/impact/impact.js';
import type { OccurrenceKind } from '../../features/impact/occurrences.js';
import type { Miss } from '../graph/call-query.js';
import type { CallSite, EdgeSite, Place } from '../graph/call-sites.js';

export interface ReportedSymbol
  extends Place, Pick<Subject, 'change' | 'signature' | 'previousSignature' | 'previousPath' | 'otherName' | 'exists'> {
  /** Its lines as the change has them. */
  hunk?: Hunk;
  /** Whether its change asks nothing of its callers. Only a few are listed then, none from a test or the change. */
  isRoutine?: boolean;
  /** What the graph knows it as. Absent if it is gone, or its language has no call graph. */
  role?: 'function' | 'type' | 'value';
  /** Whether the graph can tell what uses it. If not, `spelledIn` has some of the files that spell its name. */
  isLinked: boolean;
  spelledIn?: { files: string[]; total: number };
  /** If it is gone: the first of the strings, comments and lines of docs or data that still have its name. */
  leftovers?: { places: { path: string; line: number }[]; total: number };
  /** The nearest member that it overrides, or that takes its place. */
  base?: Place;
  /** The first of the other members that must keep its name and parameters, its overrides aside. */
  family?: { members: Place[]; total: number; calls: number };
  /** In a diff: the calls of its name that show no tie to it, and where the first outside tests are. */
  unlikely?: { places: { path: string; line: number }[]; total: number };
  /** `untouched` is set for a new signature that may break a call: how many of the calls the change left as they were. */
  totals: { overrides: number; calls: number; possible: number; dangling: number; untouched?: number };
  isCut: boolean;
}

/** `of` is a position in `symbols`. */
export type ReportedOverride = Place & { of: number; depth: number };
export type ReportedCaller = EdgeSite & {
  of: number;
  why?: Doubt;
  via?: string;
  isDangling?: boolean;
  /** The change rewrote it. */
  isTouched?: boolean;
  /** It reaches only another member of the family. */
  isOfFamily?: boolean;
  isInTest: boolean;
};

export interface ReportedChange {
  label: string;
  /** What its author said of it. */
  subject?: string;
  why?: string;
  /** Whether the code on disk may differ from how the change left it. */
  isPast: boolean;
  totalFiles: number;
  additions: number;
  deletions: number;
  withheld: number;
  /** Files that were not compared, being past the limit. */
  uncompared: number;
  byKind: Partial<Record<NonNullable<Subject['change']>, number>>;
  /** Those of which `symbols` does not say all. */
  files: FileSummary[];
  totalListedFiles: number;
  brokenImports: BrokenImport[];
  totalBrokenImports: number;
  /** Files that usually change with these, and did not. */
  companions: Companion[];
  /** Whether some of the changed lines that were read are not shown. */
  isCut: boolean;
}

export interface ReportedOccurrences {
  name: string;
  /** The sum of `counts`. */
  total: number;
  counts: Partial<Record<OccurrenceKind, number>>;
  /** Lines that no other list holds. */
  lines: (Omit<CallSite, 'symbol'> & { kind: OccurrenceKind })[];
  totalLines: number;
  isCut: boolean;
}

export const LIST_NAMES = ['routes', 'tasks', 'tests', 'imports', 'files', 'mentions'] as const;
export type ListName = (typeof LIST_NAMES)[number];

export interface Report extends Pick<Impact, 'tests' | 'dependents'> {
  routes: Route[];
  tasks: Task[];
  /** They run `tests`, from the root. */
  testCommands: string[];
  symbols: ReportedSymbol[];
  overrides: ReportedOverride[];
  callers: ReportedCaller[];
  /** `traced` is how many symbols the routes, tests and dependents were worked out from. */
  totals: { symbols: number; traced: number; routes: number; tasks: number; tests: number };
  change?: ReportedChange;
  occurrences?: ReportedOccurrences;
  miss?: Miss;
  /** Set if this holds one list alone, up to the entry before `end`. */
  list?: { name: ListName; total: number; end: number };
}

export const EMPTY_REPORT: Report = {
  symbols: [],
  overrides: [],
  callers: [],
  routes: [],
  tasks: [],
  tests: [],
  testCommands: [],
  dependents: { symbols: 0, files: 0, isComplete: true },
  totals: { symbols: 0, traced: 0, routes: 0, tasks: 0, tests: 0 },
};
