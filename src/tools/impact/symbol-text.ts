// One symbol of a report as text: its heading, its hunk, and what uses it.
import { type Hunk, isChangedLine } from '../../features/versions/hunks.js';
import { keyLabel } from '../../graph/edge.js';
import { counted, joined } from '../../platform/wording.js';
import { unlikelyCalls } from '../graph/unlikely-calls.js';
import type { Report, ReportedCaller, ReportedOverride, ReportedSymbol } from './report.js';

export const CHANGES = {
  removed: 'removed',
  signature: 'signature changed',
  moved: 'moved',
  body: 'body changed',
  added: 'added',
};

export const shownOf = (shown: number, total: number): string => (shown < total ? `${shown} of ${total}` : `${total}`);

/** Runs of items that share a key. */
export function runsOf<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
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

/** For calls that need no second look: where they are, and no more. */
function briefLine(title: string, { path: own }: ReportedSymbol, sites: ReportedCaller[]): string[] {
  const places = runsOf(sites, ({ path, symbol }) => `${symbol} ${path}`).map(([, run], at, runs) => {
    const { symbol, path } = run[0]!;
    const isNamed = path === (runs[at - 1]?.[1][0]!.path ?? own);
    return joined(
      ' ',
      symbol,
      placesText(run).slice(isNamed ? path.length : 0),
      keyLabel(run[0]!) && `(${keyLabel(run[0]!)})`,
    );
  });
  return sites.length > 0 ? [` ${title} ${places.join(', ')}`] : [];
}

export function hunkLines(hunk: Hunk | undefined): string[] {
  if (!hunk) return [];
  const more = hunk.changed - hunk.lines.filter(isChangedLine).length;
  return [
    ...hunk.lines,
    ...(more > 0 ? [`(${counted(more, hunk.lines.length > 0 ? 'more changed line' : 'changed line')} not shown)`] : []),
  ];
}

export function placesText(places: { path: string; line: number }[]): string {
  return runsOf(places, ({ path }) => path)
    .map(([path, some]) => `${path}:${some.map(({ line }) => line).join(',')}`)
    .join(' ');
}

function unlikelyLines({ name, unlikely }: ReportedSymbol): string[] {
  if (!unlikely) return [];
  const where = unlikely.places.length > 0 ? `such as ${placesText(unlikely.places)}` : 'all in tests';
  return [` Not listed: ${unlikelyCalls(unlikely.total, name)}, ${where}`];
}

function leftoverLines({ leftovers }: ReportedSymbol): string[] {
  if (!leftovers) return [];
  const { places, total } = leftovers;
  return [` Still in strings, comments or docs (${shownOf(places.length, total)}): ${placesText(places)}`];
}

function heading(symbol: ReportedSymbol): string {
  const { name, path, line, change, exists, previousPath, otherName, role, base, isLinked, totals } = symbol;
  const isRemoved = change === 'removed';
  const noun = role === 'function' ? 'call' : 'use';
  const facts = [
    change && CHANGES[change] + (previousPath ? ` from ${previousPath}` : ''),
    otherName && `${isRemoved ? 'now' : 'was'} ${otherName}`,
    isRemoved && exists && 'but exists today',
    !isRemoved && !exists && 'no longer exists',
    isRemoved && !exists && isLinked && !base && totals.dangling === 0 && 'no use left dangling',
    !isLinked && (exists || isRemoved) && 'callers unknown (no call graph for it)',
    role && (totals.calls ? counted(totals.calls, noun) : `no ${totals.possible ? 'certain ' : ''}${noun}s`),
    totals.possible && `${totals.possible} possible`,
  ];
  return `${name} (${path}${exists ? `:${line}` : ''}): ${joined(', ', ...facts)}`;
}

const showsAll = (hunk: Hunk | undefined): boolean =>
  hunk?.lines.filter(isChangedLine).length === (hunk?.changed ?? -1);

function useLines(symbol: ReportedSymbol, sites: ReportedCaller[]): string[] {
  const { isRoutine, role, totals } = symbol;
  const [certain, possible] = [sites.filter(({ why }) => !why), sites.filter(({ why }) => why)];
  const [noun, verb] = role === 'function' ? ['Calls', 'Called'] : ['Uses', 'Used'];
  if (isRoutine) return [...briefLine(`${verb} by`, symbol, certain), ...briefLine('Possibly by', symbol, possible)];
  const guesses = siteLines('Possible', totals.possible, symbol, possible);
  if (totals.untouched === undefined) return [...siteLines(noun, totals.calls, symbol, certain), ...guesses];
  return [
    ...siteLines(
      `${noun} left as they were`,
      totals.untouched,
      symbol,
      certain.filter(({ isTouched }) => !isTouched),
    ),
    ...briefLine(
      'Updated in',
      symbol,
      certain.filter(({ isTouched }) => isTouched),
    ),
    ...guesses,
  ];
}

export function symbolLines({ overrides, callers }: Report, symbol: ReportedSymbol, at: number): string[] {
  const { change, signature, previousSignature, base, exists, spelledIn, totals, hunk } = symbol;
  const sites = callers.filter(({ of }) => of === at);
  const standing = sites.filter(({ isDangling, isOfFamily }) => !isDangling && !isOfFamily);
  const notes = [
    ...(previousSignature && !showsAll(hunk) ? [` was: ${previousSignature}`, ` now: ${signature}`] : []),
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
    ...useLines(symbol, standing),
    ...siteLines(
      'Uses of the others',
      symbol.family?.calls ?? 0,
      symbol,
      sites.filter(({ isOfFamily }) => isOfFamily),
    ),
    ...unlikelyLines(symbol),
    ...leftoverLines(symbol),
  ];
  if (!change) return [heading(symbol), ...(signature ? [` ${signature}`] : []), ...notes];
  // Below a hunk, a line that starts with a space would read as code.
  return ['', heading(symbol), ...hunkLines(hunk), ...notes.map((line) => line.slice(1))];
}
