import type { FileSummary } from '../../features/impact/changed-symbols.js';
import type { OccurrenceKind } from '../../features/impact/occurrences.js';
import { nameOf } from '../../files/paths.js';
import { counted, joined, someOf } from '../../platform/wording.js';
import type { Report, ReportedChange, ReportedOccurrences, ReportedSymbol } from './report.js';
import { CHANGES, hunkLines, placesText, runsOf, shownOf, symbolLines } from './symbol-text.js';

const MAX_URGENT = 5;
const KIND_NOUNS: Record<OccurrenceKind, [one: string, several?: string]> = {
  definition: ['definition'],
  call: ['call'],
  possible: ['possible call'],
  use: ['use'],
  import: ['import'],
  reference: ['reference'],
  unresolved: ['unresolved', 'unresolved'],
  namesake: ['of a namesake', 'of namesakes'],
  code: ['in other code', 'in other code'],
  string: ['string'],
  comment: ['comment'],
  text: ['in docs or data', 'in docs or data'],
  unread: ['not looked at', 'not looked at'],
};
/** Their places say enough. */
const KINDS_WITHOUT_TEXT: OccurrenceKind[] = ['import', 'comment', 'text'];

/** What a reviewer must not miss, ahead of the rest. */
function urgentLines({ symbols, change }: Report): string[] {
  const those = (count: (symbol: ReportedSymbol) => number | undefined, noun: string): string =>
    someOf(
      symbols.flatMap((symbol) => (count(symbol) ? `${counted(count(symbol)!, noun)} of ${symbol.name}` : [])),
      MAX_URGENT,
    );
  const { totalBrokenImports = 0, companions = [] } = change ?? {};
  const broken = joined(
    ', ',
    those(({ totals }) => totals.dangling, 'dangling use'),
    totalBrokenImports && `${counted(totalBrokenImports, 'import')} of a file that is gone`,
  );
  const untouched = those(({ totals, role }) => (role === 'function' ? totals.untouched : 0), 'call');
  const usual = companions.map(
    ({ path, of, together, commits }) => `${path} (in ${together} of the last ${commits} commits to ${nameOf(of)})`,
  );
  return [
    broken && `Must change: ${broken}.`,
    untouched && `Not updated for a new signature: ${untouched}.`,
    usual.length > 0 ? `Usually changed too, but not here: ${usual.join(', ')}.` : '',
  ].filter(Boolean);
}

function changeHeading(
  { label, subject, why, totalFiles, additions, deletions, byKind, isPast }: ReportedChange,
  symbols: number,
): string[] {
  if (totalFiles === 0) return [`${label}: no files differ.`];
  const kinds = Object.entries(CHANGES).map(([kind, words]) => {
    const count = byKind[kind as keyof typeof CHANGES];
    return count && `${count} ${words}`;
  });
  return [
    `${label}: ${counted(totalFiles, 'file')}, +${additions} -${deletions}; ${symbols ? `${counted(symbols, 'symbol')} (${joined(', ', ...kinds)})` : 'no symbols'}.`,
    ...[subject, why].flatMap((text) => (text ? `> ${text}` : [])),
    ...(isPast && symbols ? ["Outside the hunks, lines, callers and tests are those of today's code."] : []),
  ];
}

function otherFileLines({ path, status, previousPath, note, lines, commits, hunk }: FileSummary): string[] {
  const notes = joined(
    ', ',
    status !== 'modified' && status + (previousPath ? ` from ${previousPath}` : ''),
    note === 'filtered' ? 'stored through a git filter, so not compared' : note,
    commits && joined('..', ...Object.values(commits).map((id) => /[^0]/.test(id ?? '') && id!.slice(0, 8))),
    !hunk && !commits && note && lines && `+${lines.additions} -${lines.deletions}`,
  );
  return [joined(': ', path, notes), ...hunkLines(hunk)];
}

function fileLines(change: ReportedChange): string[] {
  const { files, totalListedFiles, brokenImports, totalBrokenImports, uncompared, withheld } = change;
  return [
    brokenImports.length > 0 &&
      `Imports of a file that is gone (${shownOf(brokenImports.length, totalBrokenImports)}):`,
    ...brokenImports.map(({ path, line, imported }) => `  ${path}:${line} imports ${imported}`),
    files.length > 0 && `\nOther changes (${shownOf(files.length, totalListedFiles)}):`,
    ...files.flatMap(otherFileLines),
    uncompared > 0 && `Not compared: ${counted(uncompared, 'file')} past the limit. Narrow with path.`,
    withheld > 0 && `Left out: ${counted(withheld, 'file')} that may hold credentials.`,
  ].filter((line) => line !== false);
}

function reachLines({ routes, tasks, tests, testCommands, totals, dependents, change, list }: Report): string[] {
  const { symbols, files, isComplete } = dependents;
  const basis = change && totals.traced < totals.symbols ? `, going by ${totals.traced} of the symbols` : '';
  return [
    routes.length > 0 && `Routes (${shownOf(routes.length, totals.routes)}):`,
    ...routes.map(
      ({ method, pattern, path, line, handler, isCertain }) =>
        `  ${method} ${pattern} (${path}:${line})${handler && ` ${handler}`}${isCertain ? '' : ', possible'}`,
    ),
    tasks.length > 0 && `Tasks (${shownOf(tasks.length, totals.tasks)}):`,
    ...tasks.map(({ name, path, line, isCertain }) => `  ${name} (${path}:${line})${isCertain ? '' : ', possible'}`),
    symbols > 0 &&
      `Further out: ${isComplete ? '' : 'at least '}${counted(symbols, 'dependent')} in ${counted(files, 'file')}.`,
    tests.length > 0
      ? `Tests, likeliest first${basis} (${shownOf(tests.length, totals.tests)}):`
      : !list && 'Tests: none found.',
    ...tests.map(({ path, why }) => `  ${path}: ${why}`),
    ...testCommands.map((command) => `Run: ${command}`),
  ].filter((line) => line !== false);
}

function accountLine({ name, total, counts }: ReportedOccurrences): string {
  const parts = (Object.entries(counts) as [OccurrenceKind, number][]).map(([kind, count]) =>
    counted(count, ...KIND_NOUNS[kind]),
  );
  return `"${name}" is on ${counted(total, 'line')}: ${parts.join(', ')}.`;
}

function mentionLines({ counts, lines }: ReportedOccurrences): string[] {
  const details = runsOf(lines, ({ kind }) => kind).flatMap(([, run]) => {
    const { kind } = run[0]!;
    const title = ` ${run.length < counts[kind]! ? `${run.length} of ` : ''}${counted(counts[kind]!, ...KIND_NOUNS[kind])}:`;
    if (!KINDS_WITHOUT_TEXT.includes(kind))
      return [title, ...run.map(({ path, line, text }) => `  ${path}:${line}| ${text}`)];
    return [`${title} ${placesText(run)}`];
  });
  return details.length > 0 ? ['Other mentions:', ...details] : [];
}

function listText(report: Report, { name, total }: NonNullable<Report['list']>): string {
  const { change, occurrences } = report;
  const lines = change ? fileLines(change) : occurrences ? mentionLines(occurrences) : reachLines(report);
  return lines.join('\n').trim() || `No more ${name}: the list has ${total}.`;
}

export function impactText(report: Report): string {
  if (report.list) return listText(report, report.list);
  const { change, symbols, totals, occurrences } = report;
  return [
    ...(change ? changeHeading(change, totals.symbols) : []),
    ...urgentLines(report),
    ...symbols.flatMap((symbol, at) => symbolLines(report, symbol, at)),
    ...(change ? fileLines(change) : []),
    ...(occurrences ? mentionLines(occurrences) : []),
    ...(change?.totalFiles === 0 ? [] : [...(change ? [''] : []), ...reachLines(report)]),
    ...(occurrences ? [accountLine(occurrences)] : []),
  ].join('\n');
}
