// Turns findings into a report, with lists as long as lets its text fit the budget.
import type { Edge } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';

import { countWhile, tally } from '../../platform/collections.js';
import type { ChangedCode } from '../../features/impact/changed-symbols.js';
import { type Effects, type Impact, isLinked } from '../../features/impact/impact.js';
import { OCCURRENCE_KINDS, type OccurrenceKind, type Occurrences } from '../../features/impact/occurrences.js';
import { roleOfPath } from '../../files/roles.js';
import { Kind } from '../../syntax/uses/facts.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';
import { placeOf, siteReader } from '../graph/call-sites.js';
import { impactText } from './impact-text.js';
import type { Report, ReportedCaller, ReportedChange, ReportedOccurrences, ReportedSymbol } from './report.js';

const MAX_LIST = 1000;
/** Symbols go to a later page sooner than have shorter lists than this. */
const MIN_LIST = 3;
/** The budget allows one test, route or file for so many characters. */
const CHARS_PER_EXTRA = 700;
/** Guesses, and the callers of a symbol whose signature stands, get this share of a list's length. */
const MINOR_SHARE = 0.25;
const MAX_SPELLING_FILES = 8;
const MAX_UNLIKELY_PLACES = 4;
const PROSE_KINDS: OccurrenceKind[] = ['comment', 'text'];
const LISTED_KINDS: OccurrenceKind[] = ['import', 'reference', 'unresolved', 'code', 'string', ...PROSE_KINDS];

export interface Findings {
  graph: Graph;
  root: Root;
  impact: Impact;
  totalSymbols: number;
  change?: ChangedCode & Pick<ReportedChange, 'label' | 'isPast' | 'withheld' | 'brokenImports'>;
  occurrences?: Occurrences & { name: string };
}

/** How many symbols, how many entries in each one's lists, and how many tests, routes or files. */
type Limits = Record<'symbols' | 'list' | 'extras', number>;
type Reader = ReturnType<typeof siteReader>;

export function fitReport(findings: Findings, maxChars: number): Report {
  const read = siteReader(findings.graph);
  const extras = Math.ceil(maxChars / CHARS_PER_EXTRA);
  const reportOf = (symbols: number, list: number): Report => report(findings, read, { symbols, list, extras });
  const fits = (symbols: number, list: number): boolean => impactText(reportOf(symbols, list)).length <= maxChars;
  const { effects } = findings.impact;
  // Most reports fit whole, which spares the search for a length.
  const isSmall = effects.length <= MIN_LIST && effects.every(({ callers }) => callers.length <= extras * MIN_LIST);
  const whole = isSmall ? reportOf(effects.length, MAX_LIST) : undefined;
  if (whole && impactText(whole).length <= maxChars) return whole;
  const symbols = Math.max(
    1,
    countWhile(effects.length, (at) => fits(at + 1, MIN_LIST)),
  );
  return reportOf(
    symbols,
    countWhile(MAX_LIST, (at) => fits(symbols, at + 1)),
  );
}

function report(findings: Findings, read: Reader, limits: Limits): Report {
  const { root, impact, totalSymbols, change, occurrences } = findings;
  const shown = impact.effects.slice(0, limits.symbols).map((effects, of) => {
    const { subject, overrides, kin, kinCallers, callers, dangling } = effects;
    const minor = Math.ceil(limits.list * MINOR_SHARE);
    const list =
      subject.change === 'body' || subject.change === 'added'
        ? Math.min(minor, Math.ceil(limits.extras / 2))
        : limits.list;
    const describe = ({ kind, key, from, site, why, via }: Edge): ReportedCaller => ({
      ...read(site, from.qualifiedName),
      kind,
      key,
      of,
      why,
      via: via?.qualifiedName,
      isInTest: roleOfPath(site.path) === 'test',
    });
    const sites = [
      ...dangling.slice(0, list).map((caller) => ({ ...describe(caller), isDangling: true })),
      ...callers
        .filter(({ why }) => !why)
        .slice(0, list)
        .map(describe),
      ...callers
        .filter(({ why }) => why)
        .slice(0, Math.min(list, minor))
        .map(describe),
      ...kinCallers.slice(0, minor).map((caller) => ({ ...describe(caller), isOfFamily: true })),
    ];
    const tree = overrides
      .slice(0, list)
      .map(({ definition, depth }) => ({ ...placeOf(definition, root, findings.graph), of, depth }));
    const members = kin.slice(0, list).map((member) => placeOf(member, root, findings.graph));
    const family = kin.length > 0 ? { members, total: kin.length, calls: kinCallers.length } : undefined;
    const isCut =
      sites.length + tree.length + members.length <
      dangling.length + callers.length + overrides.length + kin.length + kinCallers.length;
    return { symbol: { ...symbolOf(effects, findings), family, isCut }, sites, tree };
  });
  const { routes, tests, faintTests, dependents, effects } = impact;
  return {
    symbols: shown.map(({ symbol }) => symbol),
    overrides: shown.flatMap(({ tree }) => tree),
    callers: shown.flatMap(({ sites }) => sites),
    routes: routes.slice(0, limits.extras).map(({ method, pattern, path, line, handler, isCertain }) => ({
      method,
      pattern,
      path,
      line,
      handler,
      isCertain,
    })),
    tests: tests.slice(0, limits.extras),
    dependents,
    totals: { symbols: totalSymbols, traced: effects.length, routes: routes.length, tests: tests.length + faintTests },
    change: change && changeOf(change, impact, limits.extras),
    occurrences: occurrences && occurrencesOf(occurrences, read, limits),
  };
}

function symbolOf(
  { subject, base, overrides, callers, unlikely, dangling, spelledIn }: Effects,
  { graph, root }: Findings,
): Omit<ReportedSymbol, 'isCut'> {
  const {
    qualifiedName: name,
    path,
    line,
    change,
    signature,
    previousSignature,
    previousPath,
    exists,
    definition,
  } = subject;
  const possible = callers.filter(({ why }) => why).length;
  return {
    ...{ identifier: formatIdentifier(root, path, name), name, path, line },
    ...{ change, signature, previousSignature, previousPath, exists },
    role:
      definition &&
      (definition.kind === Kind.Function ? 'function' : definition.kind === Kind.Value ? 'value' : 'type'),
    isLinked: isLinked(graph, subject),
    spelledIn: spelledIn && { files: spelledIn.slice(0, MAX_SPELLING_FILES), total: spelledIn.length },
    base: base && placeOf(base, root, graph),
    // A symbol's own report accounts for them among its mentions.
    unlikely: change && unlikelyOf(unlikely),
    totals: { overrides: overrides.length, calls: callers.length - possible, possible, dangling: dangling.length },
  };
}

function unlikelyOf(callers: Edge[]): ReportedSymbol['unlikely'] {
  const places = callers
    .filter(({ site }) => roleOfPath(site.path) !== 'test')
    .slice(0, MAX_UNLIKELY_PLACES)
    .map(({ site: { path, line } }) => ({ path, line }));
  return callers.length > 0 ? { places, total: callers.length } : undefined;
}

function countsOf<Key extends string>(keys: Key[]): Partial<Record<Key, number>> {
  return Object.fromEntries(tally(keys)) as Partial<Record<Key, number>>;
}

function changeOf(change: NonNullable<Findings['change']>, { tests }: Impact, most: number): ReportedChange {
  const { label, isPast, withheld, files, symbols, brokenImports } = change;
  const ranked = new Set(tests.map(({ path }) => path));
  const listed = files.filter(({ path, note, status }) =>
    note === 'test' ? !ranked.has(path) : note !== 'over the limit' && (note ?? status !== 'modified'),
  );
  const isCode = ({ note }: (typeof files)[number]): number => Number(note !== 'test' && note !== 'not code');
  return {
    label,
    isPast,
    totalFiles: files.length,
    additions: files.reduce((sum, { lines }) => sum + (lines?.additions ?? 0), 0),
    deletions: files.reduce((sum, { lines }) => sum + (lines?.deletions ?? 0), 0),
    withheld,
    uncompared: files.filter(({ note }) => note === 'over the limit').length,
    byKind: countsOf(symbols.map((symbol) => symbol.change)),
    files: listed
      .toSorted((a, b) => isCode(b) - isCode(a))
      .slice(0, most)
      .map(({ path, previousPath, status, note }) => ({ path, previousPath, status, note })),
    totalListedFiles: listed.length,
    brokenImports: brokenImports.slice(0, most),
    totalBrokenImports: brokenImports.length,
  };
}

function occurrencesOf(
  { name, lines, unread }: NonNullable<Findings['occurrences']>,
  read: Reader,
  { list: most, extras }: Limits,
): ReportedOccurrences {
  const found = countsOf(lines.map(({ kind }) => kind));
  found.unread = (found.unread ?? 0) + unread;
  const lists = LISTED_KINDS.map((kind) => lines.filter((line) => line.kind === kind));
  // Prose cannot break, so a few places of it are enough.
  const roomFor = ([first]: typeof lines): number =>
    Math.min(Math.ceil(most * MINOR_SHARE), first && PROSE_KINDS.includes(first.kind) ? extras : Infinity);
  return {
    name,
    total: lines.length + unread,
    counts: Object.fromEntries(OCCURRENCE_KINDS.flatMap((kind) => (found[kind] ? [[kind, found[kind]]] : []))),
    lines: lists
      .flatMap((list) => list.slice(0, roomFor(list)))
      .map((line) => ({ ...line, text: read(line, '').text })),
    isCut: lists.some((list) => list.length > roomFor(list)),
  };
}
