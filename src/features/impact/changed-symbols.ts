// From the files of a change to its symbols, and from those to today's code.
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { CallContext } from '../../platform/call-context.js';
import { qualifiedName, type SymbolFacts } from '../../syntax/facts.js';

import { roleOfPath } from '../../files/roles.js';
import { splitLines } from '../../files/text.js';
import type { Change, ChangedFile, Texts } from './change.js';
import type { SymbolChange } from './compare-versions.js';
import { compareVersions, isParsedLanguage } from './parser.js';

const MAX_COMPARED_FILES = 400;
const MAX_COMPARED_CHARS = 8_000_000;
const FILES_PER_READ = 25;

export interface ChangedSymbol extends Omit<SymbolChange, 'change'> {
  change: SymbolChange['change'] | 'moved';
  /** Where it last was, until `today` finds it. */
  path: string;
  /** The file that a moved symbol left. */
  previousPath?: string;
  exists: boolean;
  definition?: Definition;
}

export interface FileSummary extends ChangedFile {
  /** What changed beside its symbols, or why they were not compared. */
  note?: 'top-level code' | 'comments or layout' | 'test' | 'not code' | 'unreadable' | 'over the limit';
  areTestsChanged?: boolean;
  words?: string[];
}

export interface ChangedCode {
  files: FileSummary[];
  /** Those likeliest to break something first. */
  symbols: ChangedSymbol[];
}

const BY_RISK: ChangedSymbol['change'][] = ['removed', 'signature', 'moved', 'body', 'added'];

function noteByName({ index }: Graph, path: string): FileSummary['note'] {
  if (roleOfPath(path) === 'test') return 'test';
  return isParsedLanguage(index, path) ? undefined : 'not code';
}

export async function changedCode(graph: Graph, change: Change, context: CallContext): Promise<ChangedCode> {
  const files: FileSummary[] = change.files.map((file) => ({ ...file, note: noteByName(graph, file.path) }));
  const waiting = files.filter(({ note }) => !note).sort((a, b) => sourceFirst(a.path) - sourceFirst(b.path));
  const found: ChangedSymbol[] = [];
  for (let count = 0, chars = 0; waiting.length > 0 && count < MAX_COMPARED_FILES && chars < MAX_COMPARED_CHARS;) {
    const batch = waiting.splice(0, FILES_PER_READ);
    for (const [at, texts] of (await change.read(batch)).entries()) {
      count++;
      chars += (texts?.before.length ?? 0) + (texts?.after.length ?? 0);
      for (const symbol of await compareFile(graph, batch[at]!, texts, context)) found.push(symbol);
    }
  }
  for (const file of waiting) file.note = 'over the limit';
  const symbols = withMoves(found);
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
  const comparison = texts && (await compareVersions(index, { path, ...texts }, context));
  if (!comparison) {
    file.note = 'unreadable';
    return [];
  }
  const { symbols, isTopLevelChanged, areTestsChanged, words } = comparison;
  Object.assign(file, { areTestsChanged, words });
  if (status === 'added') file.lines ??= { additions: splitLines(texts.after).length, deletions: 0 };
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
    return { ...symbol, change: 'moved', previousPath: origin.path };
  });
  return all.filter((symbol) => !origins.has(symbol));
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
