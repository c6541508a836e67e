// One list of a report, alone and from any entry on, for whoever wants more of it than a whole report has room for.
import { Sizes } from '../../registry/sizes.js';
import { siteReader } from '../graph/call-sites.js';
import type { ImpactInput } from './impact.js';
import { EMPTY_REPORT, type ListName, type Report } from './report.js';
import { fileSummaries, type Findings, mentionsIn, reportSizes } from './report-sizes.js';

const MOST_ENTRIES = 400;
const HUNK_LINES = 20;

/** How many entries a list has, and the report's fields that hold some of them. */
type List = [total: number, take: (from: number, to: number) => Partial<Report>];

function listsOf({ graph, impact, change, occurrences }: Findings, least: Report): Record<ListName, List> {
  const tests = [...impact.tests, ...impact.faintTests].map(({ path, why }) => ({ path, why }));
  const [imports, files] = [change?.brokenImports ?? [], change ? fileSummaries(change.files, HUNK_LINES) : []];
  const [mentions, read] = [mentionsIn(occurrences?.lines ?? []).flat(), siteReader(graph)];
  const changeWith = (part: Partial<Report['change']>): Partial<Report> => ({
    change: least.change && { ...least.change, files: [], brokenImports: [], companions: [], isCut: false, ...part },
  });
  const mentionsWith = (some: typeof mentions): Partial<Report> => ({
    occurrences: least.occurrences && {
      ...least.occurrences,
      lines: some.map((line) => ({ ...line, text: read(line, '').text })),
    },
  });
  return {
    routes: [impact.routes.length, (from, to) => ({ routes: impact.routes.slice(from, to) })],
    tasks: [impact.tasks.length, (from, to) => ({ tasks: impact.tasks.slice(from, to) })],
    tests: [tests.length, (from, to) => ({ tests: tests.slice(from, to) })],
    imports: [imports.length, (from, to) => changeWith({ brokenImports: imports.slice(from, to) })],
    files: [files.length, (from, to) => changeWith({ files: files.slice(from, to) })],
    mentions: [mentions.length, (from, to) => mentionsWith(mentions.slice(from, to))],
  };
}

/** The whole report, unless the input names a list. */
export function sizesFor(findings: Findings, input: ImpactInput, maxChars: number): Sizes<Report> {
  const whole = reportSizes(findings, maxChars);
  const { list: name, list_offset: from = 0 } = input;
  if (!name) return whole;
  const least = whole.at(1);
  const [total, take] = listsOf(findings, least)[name];
  return new Sizes(Math.max(1, Math.min(MOST_ENTRIES, total - from)), (count) => ({
    ...EMPTY_REPORT,
    totals: least.totals,
    list: { name, total, end: Math.min(total, from + count) },
    ...take(from, from + count),
  }));
}
