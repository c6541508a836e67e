// From the files of a change to its symbols, and from those to today's code.
import { sumOf } from '../../platform/collections.js';
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { CallContext } from '../../platform/call-context.js';
import { qualifiedName, type SymbolFacts } from '../../syntax/facts.js';

import { type FileRole, roleOfPath } from '../../files/roles.js';
import { splitLines } from '../../files/text.js';
import type { Change, ChangedFile, Texts } from './change.js';
import { type Hunk, hunkOf } from '../versions/hunks.js';
import { likeness, wordPairsOf } from '../versions/likeness.js';
import { CONTEXT, type SymbolChange } from '../versions/compare-versions.js';
import { compareLines, compareVersions, isParsedLanguage } from '../versions/parser.js';

const MAX_COMPARED_FILES = 400;
const MAX_COMPARED_CHARS = 8_000_000;
const FILES_PER_READ = 25;
/** Of what came and went, so many are compared in pairs; and an added symbol this much like a removed one is its new name. */
const RENAMES = { compared: 30, likeness: 0.75 };
/** Nobody reviews more than a few lines of these. */
const BULK = { roles: ['generated', 'vendored', 'translation'] as FileRole[], lines: 12 };

export interface ChangedSymbol extends Omit<SymbolChange, 'change'> {
  change: SymbolChange['change'] | 'moved';
  /** Where it last was, until `today` finds it. */
  path: string;
  /** The file that a moved symbol left. */
  previousPath?: string;
  /** A rename is a removal and an addition, each with the other's name. */
  otherName?: string;
  exists: boolean;
  definition?: Definition;
}

export interface FileSummary extends ChangedFile {
  /** What changed beside its symbols, or why they were not compared. */
  note?:
    | 'top-level code'
    | 'comments or layout'
    | 'test'
    | 'not code'
    | 'unreadable'
    | 'over the limit'
    | 'filtered'
    | 'submodule';
  /** Its changed lines that no changed symbol has. */
  hunk?: Hunk;
  areTestsChanged?: boolean;
  words?: string[];
}

export interface ChangedCode {
  files: FileSummary[];
  /** Those likeliest to break something first. */
  symbols: ChangedSymbol[];
}

const BY_RISK: ChangedSymbol['change'][] = ['removed', 'signature', 'moved', 'body', 'added'];

function noteByName({ index }: Graph, { path, isFiltered, commits }: ChangedFile): FileSummary['note'] {
  if (isFiltered || commits) return isFiltered ? 'filtered' : 'submodule';
  if (roleOfPath(path) === 'test') return 'test';
  return isParsedLanguage(index, path) ? undefined : 'not code';
}

export async function changedCode(graph: Graph, change: Change, context: CallContext): Promise<ChangedCode> {
  const files: FileSummary[] = change.files.map((file) => ({ ...file, note: noteByName(graph, file) }));
  const isRead = ({ path, note, lines }: FileSummary): boolean => {
    const isBulk = BULK.roles.includes(roleOfPath(path)) && (!lines || lines.additions + lines.deletions > BULK.lines);
    return !note || ((note === 'test' || note === 'not code') && !isBulk);
  };
  const turnOf = ({ path, note }: FileSummary): number => (note ? 2 : sourceFirst(path));
  const waiting = files.filter(isRead).sort((a, b) => turnOf(a) - turnOf(b));
  const found: ChangedSymbol[] = [];
  for (let count = 0, chars = 0; waiting.length > 0 && count < MAX_COMPARED_FILES && chars < MAX_COMPARED_CHARS;) {
    const batch = waiting.splice(0, FILES_PER_READ);
    const versions = await change.read(batch);
    count += batch.length;
    chars += sumOf(versions, (texts) => (texts?.before.length ?? 0) + (texts?.after.length ?? 0));
    for (const symbols of await Promise.all(batch.map((file, at) => compareFile(graph, file, versions[at], context))))
      for (const symbol of symbols) found.push(symbol);
  }
  for (const file of waiting) file.note ??= 'over the limit';
  const symbols = withRenames(withMoves(found));
  const rank = ({ change, path }: ChangedSymbol): number =>
    sourceFirst(path) * BY_RISK.length + BY_RISK.indexOf(change);
  return { files, symbols: symbols.sort((a, b) => rank(a) - rank(b)) };
}

const sourceFirst = (path: string): number => Number(roleOfPath(path) !== 'source');

/** Also notes on `file` what else changed in it. */
async function compareFile(
  { index }: Graph,
  file: FileSummary,
  texts: Texts | undefined,
  context: CallContext,
): Promise<ChangedSymbol[]> {
  const { path, status } = file;
  if (texts && status === 'added') file.lines ??= { additions: splitLines(texts.after).length, deletions: 0 };
  const comparison = texts && !file.note ? await compareVersions(index, { path, ...texts }, context) : undefined;
  if (!comparison) {
    file.note ??= 'unreadable';
    file.hunk = texts && (await compareLines({ path, ...texts }, context));
    return [];
  }
  const { symbols, hunk, isTopLevelChanged, areTestsChanged, words } = comparison;
  Object.assign(file, { hunk, areTestsChanged, words });
  if (isTopLevelChanged) file.note = 'top-level code';
  else if (symbols.length === 0 && status === 'modified') file.note = areTestsChanged ? 'test' : 'comments or layout';
  return symbols.map((symbol) => ({ ...symbol, path, exists: false }));
}

/** One symbol that left a file and came to another with the same signature has moved. */
function withMoves(symbols: ChangedSymbol[]): ChangedSymbol[] {
  const keyOf = ({ qualifiedName, signature }: ChangedSymbol): string => `${qualifiedName} ${signature}`;
  const removed = new Map(symbols.filter(({ change }) => change === 'removed').map((each) => [keyOf(each), each]));
  const origins = new Set<ChangedSymbol>();
  const all = symbols.map((symbol): ChangedSymbol => {
    const origin = symbol.change === 'added' ? removed.get(keyOf(symbol)) : undefined;
    if (!origin || origins.has(origin) || origin.path === symbol.path) return symbol;
    origins.add(origin);
    return { ...symbol, change: 'moved', previousPath: origin.path, hunk: hunkBetween(origin, symbol) };
  });
  return all.filter((symbol) => !origins.has(symbol));
}

const hunkBetween = (before: ChangedSymbol, after: ChangedSymbol): Hunk | undefined =>
  hunkOf(before.source ?? [], after.source ?? [], after.path, CONTEXT.other);

/** Where a symbol was renamed, one hunk shows what else changed, and not both bodies. */
function withRenames(symbols: ChangedSymbol[]): ChangedSymbol[] {
  const [gone = [], come = []] = (['removed', 'added'] as const).map((change) =>
    symbols
      .filter((each) => each.change === change && each.source!.length > 1)
      .slice(0, RENAMES.compared)
      .map((symbol) => ({
        symbol,
        words: wordPairsOf(
          symbol.source!.map(({ text }) => text),
          symbol.name,
        ),
      })),
  );
  const pairs = gone
    .flatMap((a) => come.map((b) => ({ before: a.symbol, after: b.symbol, alike: likeness(a.words, b.words) })))
    .filter(({ alike }) => alike >= RENAMES.likeness)
    .sort((a, b) => b.alike - a.alike);
  for (const { before, after } of pairs) {
    if (before.otherName || after.otherName) continue;
    Object.assign(after, { otherName: before.qualifiedName, hunk: hunkBetween(before, after) });
    Object.assign(before, { otherName: after.qualifiedName, hunk: undefined });
  }
  return symbols;
}

/** Finds a changed symbol in the code as it is now. */
export function today(graph: Graph, symbol: ChangedSymbol): ChangedSymbol {
  const { index } = graph;
  const namesakesIn = (path: string): SymbolFacts[] => {
    const file = index.file(path);
    const all = (file && index.facts(file)?.symbols) ?? [];
    return all.filter(({ name }, at) => name === symbol.name && qualifiedName(all, at) === symbol.qualifiedName);
  };
  const isSame = ({ signature }: SymbolFacts): boolean => signature === symbol.signature;
  const isRemoved = symbol.change === 'removed';
  // Code of an old commit may have moved to another file since.
  const elsewhere =
    isRemoved || namesakesIn(symbol.path).length > 0
      ? []
      : index.filesDefining(symbol.name).filter(({ path }) => !sourceFirst(path) && namesakesIn(path).some(isSame));
  const path = elsewhere.length === 1 ? elsewhere[0]!.path : symbol.path;
  const namesakes = namesakesIn(path);
  const twins = namesakes.filter(isSame);
  const found =
    twins.find(({ nameLine }) => nameLine === symbol.line) ?? twins[0] ?? (isRemoved ? undefined : namesakes[0]);
  if (!found) return symbol;
  const [definition] = graph.definitionsAt(path, found.nameLine, found.nameColumn);
  return { ...symbol, path, line: found.nameLine, exists: true, definition };
}
