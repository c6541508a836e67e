// Turns findings into a report, in every size from one symbol's heading to all that the reply could hold.
import type { Leftovers } from '../../features/impact/leftovers.js';
import type { ChangedCode, FileSummary } from '../../features/impact/changed-symbols.js';
import type { Companion } from '../../features/impact/companions.js';
import { isRoute } from '../../features/impact/dependents.js';
import { type Effects, type Impact, isLinked } from '../../features/impact/impact.js';
import { OCCURRENCE_KINDS, type OccurrenceKind, type Occurrences } from '../../features/impact/occurrences.js';
import { touchedSites } from '../../features/impact/touched-sites.js';
import { type Hunk, isChangedLine } from '../../features/versions/hunks.js';
import { tellingPart } from '../../features/versions/messages.js';
import type { Root } from '../../files/location.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { lineWindow } from '../../files/numbered-source.js';
import { maskSecrets } from '../../files/secrets.js';
import type { Edge } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { testCommands } from '../../features/impact/test-commands.js';
import { remembered, sumOf, tally } from '../../platform/collections.js';
import { Sizes } from '../../registry/sizes.js';
import { Kind } from '../../syntax/uses/facts.js';
import { placeOf, siteReader } from '../graph/call-sites.js';
import type { Report, ReportedCaller, ReportedChange, ReportedOccurrences, ReportedSymbol } from './report.js';

/** The least room that a listed line, and a symbol, can take. */
const CHARS = { line: 50, symbol: 60 };
/** Tests, routes, and the callers of a symbol whose signature stands: at least so many, and one for so many characters. */
const FEW = { least: 3, chars: 8000 };
/** Guesses and mentions get this share of a list's length. */
const MINOR_SHARE = 0.25;
const MAX_SPELLING_FILES = 8;
const MAX_UNLIKELY_PLACES = 4;
const MESSAGE_CHARS = 600;
const PROSE_KINDS: OccurrenceKind[] = ['comment', 'text'];
const LISTED_KINDS: OccurrenceKind[] = ['import', 'reference', 'unresolved', 'code', 'string', ...PROSE_KINDS];

export interface Findings {
  graph: Graph;
  root: Root;
  impact: Impact;
  totalSymbols: number;
  change?: ChangedCode &
    Pick<ReportedChange, 'label' | 'isPast' | 'withheld' | 'brokenImports'> & {
      message?: string;
      companions: Companion[];
    };
  occurrences?: Occurrences & { name: string };
  leftovers?: Leftovers;
}

/**
 * `list` is for what must change: dangling uses, overrides, and the calls of a new signature. `hunk` and `otherHunk`
 * are in lines; the second is for removed symbols, and for what lies outside symbols.
 */
type Limits = Record<'symbols' | 'list' | 'few' | 'files' | 'hunk' | 'otherHunk', number>;
type Reader = ReturnType<typeof siteReader>;

const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at + 1);

/** Symbols go to a later page sooner than have less than the first size gives them. */
function ladderFor({ impact, change }: Findings, maxChars: number): Limits[] {
  const symbols = Math.min(impact.effects.length, Math.ceil(maxChars / CHARS.symbol));
  const listing = impact.effects.filter(({ subject }) => !isRoutine(subject)).length;
  const longest = Math.ceil(maxChars / CHARS.line / Math.sqrt(listing || 1));
  const few = Math.max(FEW.least, Math.round(maxChars / FEW.chars));
  // prettier-ignore
  const growth: [keyof Limits, number[]][] = change
    ? [
        ['list', [2, 3]], ['few', [2, 3]], ['hunk', [8, 12]], ['symbols', upTo(symbols)], ['files', [6, 12, 25]],
        ['otherHunk', [4, 8]], ['hunk', [16, 20, 30]], ['list', [5, 8]], ['otherHunk', [12, 16, 20]],
        ['hunk', [40, 50, 65, 80, 120, 200, Infinity]], ['files', [50, 100, 400]],
        ['otherHunk', [30, 40, 50, 65, 80, 120, 200, Infinity]], ['few', [few]], ['list', upTo(longest)],
      ]
    : [['list', [2, 3]], ['few', [2, 3]], ['symbols', upTo(symbols)], ['few', [few]], ['list', upTo(longest)]];
  const ladder: Limits[] = [{ symbols: 1, list: 1, few: 1, files: 3, hunk: 4, otherHunk: 0 }];
  for (const [field, values] of growth)
    for (const value of values) if (value > ladder.at(-1)![field]) ladder.push({ ...ladder.at(-1)!, [field]: value });
  return ladder;
}

/** A change that asks nothing of its callers. */
const isRoutine = ({ change, isCompatible }: Effects['subject']): boolean =>
  change === 'body' || change === 'added' || isCompatible === true;

export function reportSizes(findings: Findings, maxChars: number): Sizes<Report> {
  const { graph, impact, totalSymbols, change, occurrences } = findings;
  const { routes, tasks, tests, faintTests, dependents, effects } = impact;
  const read = siteReader(graph);
  const isTouched = change ? touchedSites(graph, change) : (): boolean => false;
  const touched = new Set(effects.flatMap(({ callers }) => callers.filter(({ site }) => isTouched(site))));
  const commands = new Map<number, string[]>();
  const [subject = '', ...body] = maskSecrets(change?.message ?? '').split(/\r?\n/);
  const said = {
    subject: lineWindow(subject) || undefined,
    why: tellingPart(subject, body.join('\n'), '', MESSAGE_CHARS) || undefined,
  };
  const ladder = ladderFor(findings, maxChars);
  return new Sizes(ladder.length, (size) => {
    const limits = ladder[size - 1]!;
    const shown = effects
      .slice(0, limits.symbols)
      .map((each, of) => shownEffects(each, of, { ...findings, read, touched }, limits));
    const symbols = shown.map(({ symbol }) => symbol);
    // The tests that a change itself edits are no news, so they take no other's place.
    const listed = tests.slice(0, limits.few + Math.min(limits.few, tests.filter(({ isChanged }) => isChanged).length));
    const own = listed.flatMap(({ path }) => graph.index.home.file(path) ?? []);
    return {
      symbols,
      overrides: shown.flatMap(({ tree }) => tree),
      callers: shown.flatMap(({ sites }) => sites),
      routes: routes.slice(0, 2 * limits.few),
      tasks: tasks.slice(0, limits.few),
      tests: listed.map(({ path, why }) => ({ path, why })),
      testCommands: remembered(commands, listed.length, () => testCommands(own, graph.index)),
      dependents,
      totals: {
        symbols: totalSymbols,
        traced: effects.length,
        routes: routes.length,
        tasks: tasks.length,
        tests: tests.length + faintTests.length,
      },
      change: change && { ...changeOf(change, symbols, limits), ...said },
      occurrences: occurrences && occurrencesOf(occurrences, read, limits),
    };
  });
}

function shownEffects(
  effects: Effects,
  of: number,
  findings: Findings & { read: Reader; touched: Set<Edge> },
  limits: Limits,
): { symbol: ReportedSymbol; sites: ReportedCaller[]; tree: Report['overrides'] } {
  const { graph, root, read, touched } = findings;
  const { subject, overrides, kin, kinCallers, callers, dangling } = effects;
  const list = isRoutine(subject) ? limits.few : limits.list;
  const minor = Math.ceil(list * MINOR_SHARE);
  const describe = (edge: Edge): ReportedCaller => {
    const { kind, key, from, site, why, via } = edge;
    const marks = { isInTest: graph.guesses.isTestFile(from.file), isTouched: touched.has(edge) || undefined };
    return {
      ...read(site, isRoute(graph, from) ? graph.symbols.factsOf(from)!.name : from.qualifiedName),
      kind,
      key,
      of,
      why,
      via: via?.qualifiedName,
      ...marks,
    };
  };
  // A hunk shows the calls that the change wrote, and the list of tests stands for those in tests.
  const isNews = (edge: Edge): boolean =>
    !isRoutine(subject) || !(touched.has(edge) || graph.guesses.isTestFile(edge.from.file));
  const certain = callers.filter((edge) => !edge.why && isNews(edge));
  const untouched = certain.filter((edge) => !touched.has(edge));
  const sites = [
    ...dangling.slice(0, limits.list).map((edge) => ({ ...describe(edge), isDangling: true })),
    ...[...untouched, ...certain.filter((edge) => touched.has(edge))].slice(0, list).map(describe),
    ...callers
      .filter((edge) => edge.why && isNews(edge))
      .slice(0, minor)
      .map(describe),
    ...kinCallers.slice(0, minor).map((edge) => ({ ...describe(edge), isOfFamily: true })),
  ];
  const tree = overrides
    .slice(0, list)
    .map(({ definition, depth }) => ({ ...placeOf(definition, root, graph), of, depth }));
  const members = kin.slice(0, list).map((member) => placeOf(member, root, graph));
  const symbol = symbolOf(effects, findings);
  const all = dangling.length + callers.length + overrides.length + kin.length + kinCallers.length;
  return {
    symbol: {
      ...symbol,
      totals: {
        ...symbol.totals,
        untouched: subject.change === 'signature' && !isRoutine(subject) ? untouched.length : undefined,
      },
      hunk: cutHunk(subject.hunk, subject.change === 'removed' ? limits.otherHunk : limits.hunk),
      family: kin.length > 0 ? { members, total: kin.length, calls: kinCallers.length } : undefined,
      isRoutine: isRoutine(subject) || undefined,
      isCut: sites.length + tree.length + members.length < all,
    },
    sites,
    tree,
  };
}

function cutHunk(hunk: Hunk | undefined, most: number): Hunk | undefined {
  const lines = hunk?.lines.slice(0, most) ?? [];
  return (
    hunk && {
      ...hunk,
      lines: most < hunk.lines.length ? lines.slice(0, lines.findLastIndex(isChangedLine) + 1) : lines,
    }
  );
}

const isWhole = (hunk: Hunk | undefined): boolean => !hunk || hunk.lines.filter(isChangedLine).length === hunk.changed;

function symbolOf(
  { subject, base, overrides, callers, unlikely, dangling, spelledIn }: Effects,
  { graph, root, leftovers }: Findings,
): Omit<ReportedSymbol, 'isCut'> {
  const left = leftovers?.get(subject.name);
  const {
    qualifiedName: name,
    path,
    line,
    change,
    signature,
    previousSignature,
    previousPath,
    otherName,
    exists,
    definition,
  } = subject;
  const possible = callers.filter(({ why }) => why).length;
  return {
    ...{ identifier: formatIdentifier(root, path, name), name, path, line },
    ...{ change, signature, previousSignature, previousPath, otherName, exists },
    role:
      definition &&
      (definition.kind === Kind.Function ? 'function' : definition.kind === Kind.Value ? 'value' : 'type'),
    isLinked: isLinked(graph, subject),
    spelledIn: spelledIn && { files: spelledIn.slice(0, MAX_SPELLING_FILES), total: spelledIn.length },
    leftovers: left && { places: left.slice(0, MAX_SPELLING_FILES), total: left.length },
    base: base && placeOf(base, root, graph),
    // A symbol's own report accounts for them among its mentions.
    unlikely: change && unlikelyOf(unlikely, graph),
    totals: { overrides: overrides.length, calls: callers.length - possible, possible, dangling: dangling.length },
  };
}

function unlikelyOf(callers: Edge[], { guesses }: Graph): ReportedSymbol['unlikely'] {
  const places = callers
    .filter(({ from }) => !guesses.isTestFile(from.file))
    .slice(0, MAX_UNLIKELY_PLACES)
    .map(({ site: { path, line } }) => ({ path, line }));
  return callers.length > 0 ? { places, total: callers.length } : undefined;
}

function countsOf<Key extends string>(keys: Key[]): Partial<Record<Key, number>> {
  return Object.fromEntries(tally(keys)) as Partial<Record<Key, number>>;
}

/** The files of which the symbols do not say all, code first. */
export function fileSummaries(files: FileSummary[], hunkLines: number): FileSummary[] {
  const turnOf = ({ note }: FileSummary): number => (note === 'test' ? 2 : Number(note === 'not code'));
  return files
    .filter(({ note, status, hunk }) => note !== 'over the limit' && (hunk ?? note ?? status !== 'modified'))
    .sort((a, b) => turnOf(a) - turnOf(b))
    .map(({ path, previousPath, status, note, lines, commits, hunk }) => ({
      ...{ path, previousPath, status, note, lines, commits },
      hunk: cutHunk(hunk, hunkLines),
    }));
}

function changeOf(change: NonNullable<Findings['change']>, shown: ReportedSymbol[], limits: Limits): ReportedChange {
  const { label, isPast, withheld, files, symbols, brokenImports, companions } = change;
  const listed = fileSummaries(files, limits.otherHunk);
  const some = listed.slice(0, limits.files);
  return {
    label,
    isPast,
    totalFiles: files.length,
    additions: sumOf(files, ({ lines }) => lines?.additions ?? 0),
    deletions: sumOf(files, ({ lines }) => lines?.deletions ?? 0),
    withheld,
    uncompared: files.filter(({ note }) => note === 'over the limit').length,
    byKind: countsOf(symbols.map((symbol) => symbol.change)),
    files: some,
    totalListedFiles: listed.length,
    brokenImports: brokenImports.slice(0, limits.list),
    companions: companions.slice(0, limits.few),
    isCut: some.length < listed.length || ![...shown, ...some].every(({ hunk }) => isWhole(hunk)),
    totalBrokenImports: brokenImports.length,
  };
}

/** By kind, the lines that no other list holds. */
export const mentionsIn = (lines: Occurrences['lines']): Occurrences['lines'][] =>
  LISTED_KINDS.map((kind) => lines.filter((line) => line.kind === kind));

function occurrencesOf(
  { name, lines, unread }: NonNullable<Findings['occurrences']>,
  read: Reader,
  { list: most, few }: Limits,
): ReportedOccurrences {
  const found = countsOf(lines.map(({ kind }) => kind));
  found.unread = (found.unread ?? 0) + unread;
  const lists = mentionsIn(lines);
  // Prose cannot break, so more than a few lines of it are only counted.
  const isCounted = (list: typeof lines): boolean => list.length > few && PROSE_KINDS.includes(list[0]!.kind);
  const room = Math.max(few, Math.ceil(most * MINOR_SHARE));
  return {
    name,
    total: lines.length + unread,
    counts: Object.fromEntries(OCCURRENCE_KINDS.flatMap((kind) => (found[kind] ? [[kind, found[kind]]] : []))),
    lines: lists
      .flatMap((list) => (isCounted(list) ? [] : list.slice(0, room)))
      .map((line) => ({ ...line, text: read(line, '').text })),
    totalLines: lists.flat().length,
    isCut: lists.some((list) => list.length > room && !isCounted(list)),
  };
}
