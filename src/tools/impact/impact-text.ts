import type { FileSummary } from '../../features/impact/changed-symbols.js';
import type { OccurrenceKind } from '../../features/impact/occurrences.js';
import { keyLabel } from '../../graph/edge.js';
import { counted, joined } from '../../platform/wording.js';
import { unlikelyCalls } from '../graph/unlikely-calls.js';
import type {
  Report,
  ReportedCaller,
  ReportedChange,
  ReportedOccurrences,
  ReportedOverride,
  ReportedSymbol,
} from './report.js';

const CHANGES = {
  removed: 'removed',
  signature: 'signature changed',
  moved: 'moved',
  body: 'body changed',
  added: 'added',
};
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

const shownOf = (shown: number, total: number): string => (shown < total ? `${shown} of ${total}` : `${total}`);

/** Runs of items that share a key. */
function runsOf<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const runs: [string, Item[]][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last?.[0] === keyOf(item)) last[1].push(item);
    else runs.push([keyOf(item), [item]]);
  }
  return runs;
}

/** `Cart` for `Cart.total`, where the member is the one under discussion. */
function shortName(name: string, symbol: ReportedSymbol): string {
  const member = symbol.name.slice(symbol.name.lastIndexOf('.'));
  return member.startsWith('.') && name.endsWith(member) ? name.slice(0, -member.length) : name;
}

function overrideLines(symbol: ReportedSymbol, overrides: ReportedOverride[]): string[] {
  if (overrides.length === 0) return [];
  const title = symbol.role === 'type' ? 'Subtypes' : 'Overrides';
  const lines = overrides.map(({ name, path, line, depth }, at) => {
    const file = path === (overrides[at - 1] ?? symbol).path ? '' : path;
    return `${'  '.repeat(depth)}${shortName(name, symbol)} ${file}:${line}`;
  });
  return [` ${title} (${shownOf(overrides.length, symbol.totals.overrides)}):`, ...lines];
}

function familyLines({ family }: ReportedSymbol): string[] {
  if (!family) return [];
  const members = family.members.map(
    ({ name, path, line }, at, all) => `${name} ${path === all[at - 1]?.path ? '' : path}:${line}`,
  );
  return [` Must change with it (${shownOf(members.length, family.total)}): ${members.join(', ')}`];
}

function siteLines(title: string, total: number, symbol: ReportedSymbol, sites: ReportedCaller[]): string[] {
  if (sites.length === 0) return [];
  const describe = (site: ReportedCaller): string => {
    const { line, symbol: caller, why, via, text } = site;
    const target = via && `${why ? 'through' : 'to'} ${shortName(via, symbol)}`;
    const notes = joined(', ', keyLabel(site), why, target);
    return `${line}${caller && ` ${caller}`}${notes && ` (${notes})`}| ${text}`;
  };
  const lines = runsOf(sites, ({ path }) => path).flatMap(([path, run]) => {
    if (run.length === 1) return [`  ${path}:${describe(run[0]!)}`];
    // The calls in one test file are much alike.
    if (run[0]!.isInTest && run.length > 2) return [`  ${path}:${run.map(({ line }) => line).join(',')}`];
    return [`  ${path}`, ...run.map((site) => `   ${describe(site)}`)];
  });
  return [` ${title} (${shownOf(sites.length, total)}):`, ...lines];
}

function placesText(places: { path: string; line: number }[]): string {
  return runsOf(places, ({ path }) => path)
    .map(([path, some]) => `${path}:${some.map(({ line }) => line).join(',')}`)
    .join(' ');
}

function unlikelyLines({ name, unlikely }: ReportedSymbol): string[] {
  if (!unlikely) return [];
  const where = unlikely.places.length > 0 ? `such as ${placesText(unlikely.places)}` : 'all in tests';
  return [` Not listed: ${unlikelyCalls(unlikely.total, name)}, ${where}`];
}

function heading(symbol: ReportedSymbol): string {
  const { name, path, line, change, exists, previousPath, role, base, isLinked, totals } = symbol;
  const isRemoved = change === 'removed';
  const noun = role === 'function' ? 'call' : 'use';
  const facts = [
    change && CHANGES[change] + (previousPath ? ` from ${previousPath}` : ''),
    isRemoved && exists && 'but exists today',
    !isRemoved && !exists && 'no longer exists',
    isRemoved && !exists && isLinked && !base && totals.dangling === 0 && 'no use left dangling',
    !isLinked && (exists || isRemoved) && 'callers unknown (no call graph for it)',
    role && (totals.calls ? counted(totals.calls, noun) : `no ${totals.possible ? 'certain ' : ''}${noun}s`),
    totals.possible && `${totals.possible} possible`,
  ];
  return `${name} (${path}${exists ? `:${line}` : ''}): ${joined(', ', ...facts)}`;
}

function symbolLines({ overrides, callers }: Report, symbol: ReportedSymbol, at: number): string[] {
  const { change, signature, previousSignature, base, exists, spelledIn, role, totals } = symbol;
  const sites = callers.filter(({ of }) => of === at);
  const standing = sites.filter(({ isDangling, isOfFamily }) => !isDangling && !isOfFamily);
  return [
    heading(symbol),
    ...(previousSignature
      ? [` was: ${previousSignature}`, ` now: ${signature}`]
      : change || !signature
        ? []
        : [` ${signature}`]),
    ...(base && symbol.family?.members[0]?.identifier !== base.identifier
      ? [` ${exists ? 'Overrides' : 'Its calls now reach'} ${base.name} (${base.path}:${base.line})`]
      : []),
    ...(change && spelledIn?.total
      ? [` Files with its name (${shownOf(spelledIn.files.length, spelledIn.total)}): ${spelledIn.files.join(', ')}`]
      : []),
    ...familyLines(symbol),
    ...overrideLines(
      symbol,
      overrides.filter(({ of }) => of === at),
    ),
    ...siteLines(
      'Left dangling',
      totals.dangling,
      symbol,
      sites.filter(({ isDangling }) => isDangling),
    ),
    ...siteLines(
      role === 'function' ? 'Calls' : 'Uses',
      totals.calls,
      symbol,
      standing.filter(({ why }) => !why),
    ),
    ...siteLines(
      'Possible',
      totals.possible,
      symbol,
      standing.filter(({ why }) => why),
    ),
    ...siteLines(
      'Uses of the others',
      symbol.family?.calls ?? 0,
      symbol,
      sites.filter(({ isOfFamily }) => isOfFamily),
    ),
    ...unlikelyLines(symbol),
  ];
}

function changeHeading(
  { label, totalFiles, additions, deletions, byKind, isPast }: ReportedChange,
  symbols: number,
): string[] {
  if (totalFiles === 0) return [`${label}: no files differ.`];
  const kinds = Object.entries(CHANGES).map(([kind, words]) => {
    const count = byKind[kind as keyof typeof CHANGES];
    return count && `${count} ${words}`;
  });
  return [
    `${label}: ${counted(totalFiles, 'file')}, +${additions} -${deletions}; ${symbols ? `${counted(symbols, 'symbol')} (${joined(', ', ...kinds)})` : 'no symbols'}.`,
    ...(isPast && symbols ? ["Lines, callers and tests are those of today's code."] : []),
  ];
}

function fileLine({ path, status, previousPath, note }: FileSummary): string {
  const notes = joined(', ', status !== 'modified' && status + (previousPath ? ` from ${previousPath}` : ''), note);
  return `  ${path}: ${notes}`;
}

function fileLines(change: ReportedChange): string[] {
  const { files, totalListedFiles, brokenImports, totalBrokenImports, uncompared, withheld } = change;
  const isPlain = ({ note, status }: FileSummary): boolean => note === 'not code' && status === 'modified';
  const plain = files.filter(isPlain).map(({ path }) => path);
  return [
    brokenImports.length > 0 &&
      `Imports of a file that is gone (${shownOf(brokenImports.length, totalBrokenImports)}):`,
    ...brokenImports.map(({ path, line, imported }) => `  ${path}:${line} imports ${imported}`),
    files.length > 0 && `Other changes (${shownOf(files.length, totalListedFiles)}):`,
    ...files.filter((file) => !isPlain(file)).map(fileLine),
    plain.length > 0 && `  Not code: ${plain.join(', ')}`,
    uncompared > 0 && `Not compared: ${counted(uncompared, 'file')} past the limit. Narrow with path.`,
    withheld > 0 && `Left out: ${counted(withheld, 'file')} that may hold credentials.`,
  ].filter((line) => line !== false);
}

function reachLines({ routes, tests, totals, dependents, change }: Report): string[] {
  const { symbols, files, isComplete } = dependents;
  const basis = change && totals.traced < totals.symbols ? `, going by ${totals.traced} of the symbols` : '';
  return [
    routes.length > 0 && `Routes (${shownOf(routes.length, totals.routes)}):`,
    ...routes.map(
      ({ method, pattern, path, line, handler, isCertain }) =>
        `  ${method} ${pattern} (${path}:${line})${handler && ` ${handler}`}${isCertain ? '' : ', possible'}`,
    ),
    symbols > 0 &&
      `Further out: ${isComplete ? '' : 'at least '}${counted(symbols, 'dependent')} in ${counted(files, 'file')}.`,
    tests.length > 0
      ? `Tests, likeliest first${basis} (${shownOf(tests.length, totals.tests)}):`
      : 'Tests: none found.',
    ...tests.map(({ path, why }) => `  ${path}: ${why}`),
  ].filter((line) => line !== false);
}

function occurrenceLines({ name, total, counts, lines }: ReportedOccurrences): string[] {
  const parts = (Object.entries(counts) as [OccurrenceKind, number][]).map(([kind, count]) =>
    counted(count, ...KIND_NOUNS[kind]),
  );
  const details = runsOf(lines, ({ kind }) => kind).flatMap(([, run]) => {
    const { kind } = run[0]!;
    const title = ` ${run.length < counts[kind]! ? `${run.length} of ` : ''}${counted(counts[kind]!, ...KIND_NOUNS[kind])}:`;
    if (!KINDS_WITHOUT_TEXT.includes(kind))
      return [title, ...run.map(({ path, line, text }) => `  ${path}:${line}| ${text}`)];
    return [`${title} ${placesText(run)}`];
  });
  return [
    ...(details.length > 0 ? ['Other mentions:', ...details] : []),
    `"${name}" is on ${counted(total, 'line')}: ${parts.join(', ')}.`,
  ];
}

export function impactText(report: Report): string {
  const { change, symbols, totals, occurrences } = report;
  return [
    ...(change ? changeHeading(change, totals.symbols) : []),
    ...symbols.flatMap((symbol, at) => symbolLines(report, symbol, at)),
    ...(change ? fileLines(change) : []),
    ...(change?.totalFiles === 0 ? [] : reachLines(report)),
    ...(occurrences ? occurrenceLines(occurrences) : []),
  ].join('\n');
}
