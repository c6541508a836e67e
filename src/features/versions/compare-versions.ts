// What differs between two versions of a file, symbol by symbol. Comparing trees and not lines means that comments,
// blank lines, line ends and the order of definitions make no difference.
import { groupBy } from '../../platform/collections.js';
import type { Extraction } from '../../languages/extractor.js';
import { isCallable, isType, qualifiedName, type SymbolFacts, type SymbolKind } from '../../syntax/facts.js';
import { itemsOf } from '../../syntax/overloads.js';
import { isInCode } from '../../syntax/symbols.js';
import { isTestBlock } from '../../syntax/tests.js';
import { type Hunk, hunkOf, type NumberedLine } from './hunks.js';
import { proseOf } from './prose.js';

const OPTIONAL = /^(?:\*{1,2}\w*(?::|$)|\.{3}|\w+\?(?::|$))|=(?!>)/;
const MAX_WORDS = 80;
/** Lines shown around a change in a symbol, and around one elsewhere. */
export const CONTEXT = { symbol: 2, other: 1 };

export interface SymbolChange {
  name: string;
  qualifiedName: string;
  kind: SymbolKind;
  change: 'added' | 'removed' | 'signature' | 'body';
  /** Of its name, in the last version that has it. */
  line: number;
  signature: string;
  previousSignature?: string;
  /** Of a new signature: whether it only adds parameters that a call may leave out. */
  isCompatible?: boolean;
  hunk?: Hunk;
  /** All of one that came or went, which may turn out to have moved or been renamed. */
  source?: NumberedLine[];
}

export interface Comparison {
  symbols: SymbolChange[];
  /** Whether code outside every symbol differs, such as imports. */
  isTopLevelChanged: boolean;
  /** Whether tests that the file holds beside its code differ. */
  areTestsChanged: boolean;
  /** What differs outside those symbols: imports, comments, tests. */
  hunk?: Hunk;
  /** The names on the lines that differ. */
  words: string[];
}

interface Unit {
  symbol: SymbolFacts;
  qualifiedName: string;
  parent?: Unit;
  /** The whole signature, without layout. */
  head: string;
  /** Its lines, less those of its members. */
  code: string;
}

type OwnedLine = NumberedLine & { owner?: Unit };

export interface Outline {
  units: Unit[];
  topLevel: string;
  tests: string;
  /** Without comments. */
  lines: string[];
  source: OwnedLine[];
}

export const EMPTY_OUTLINE: Outline = { units: [], topLevel: '', tests: '', lines: [], source: [] };

function withoutComments(text: string, extraction: Extraction): string {
  const comments = proseOf(extraction)?.filter(({ kind }) => kind === 'comment') ?? [];
  const pieces = comments.map(
    ({ start, end }, at) =>
      text.slice(comments[at - 1]?.end ?? 0, start) + text.slice(start, end).replace(/[^\n]/g, ' '),
  );
  return pieces.join('') + text.slice(comments.at(-1)?.end ?? 0);
}

function headOf({ kind, signature }: SymbolFacts, uncut: string | undefined): string {
  // A constant's signature shows its value, which is its body.
  const head = isCallable(kind) || isType(kind) ? (uncut ?? signature) : signature.replace(/=(?!>).*/, '');
  return head.replace(/\s+/g, '').replace(/,(?=[)>\]}])|[{:]$/g, '');
}

export function outlineOf(text: string, extraction: Extraction): Outline {
  const { symbols } = extraction.facts;
  const code = withoutComments(text, extraction);
  const uncut = new Map<number, string>();
  for (const [node, index] of extraction.parsed?.symbolOfNode ?? []) {
    const body = symbols[index]?.signature.endsWith('…') ? (node.field('value') ?? node).field('body') : undefined;
    if (body) uncut.set(index, code.slice(node.start, body.start));
  }
  const lines = code.split('\n').map((line) => line.trimEnd());
  const [top, tests] = [{ code: '' }, { code: '' }];
  const owners: (Partial<Unit> & Pick<Unit, 'code'>)[] = lines.map(() => top);
  const units = new Map<number, Unit>();
  symbols.forEach((symbol, index) => {
    const parent = units.get(symbol.parent);
    // What is local to a function is part of its body.
    if (symbol.parent >= 0 && (!parent || isInCode(parent.symbol))) return;
    if (isTestBlock(symbol)) return void owners.fill(tests, symbol.leadLine - 1, symbol.endLine);
    const head = headOf(symbol, uncut.get(index));

    const unit = { symbol, qualifiedName: qualifiedName(symbols, index), parent, head, code: '' };
    // A line may declare several names, and only the last will own it.
    const sharer = owners[symbol.nameLine - 1];
    if (sharer?.symbol?.nameLine === symbol.nameLine) sharer.code += sharer.symbol.signature;
    units.set(index, unit);
    owners.fill(unit, symbol.leadLine - 1, symbol.endLine);
  });
  lines.forEach((line, at) => (owners[at]!.code += line && `${line}\n`));
  const source = text.split('\n').map((line, at): OwnedLine => {
    const owner = owners[at]!.symbol && (owners[at] as Unit);
    return { line: at + 1, text: line, owner };
  });
  return { units: [...units.values()], topLevel: top.code, tests: tests.code, lines, source };
}

/** Overloads share a name, so the closest pairs are made first. */
const PAIRINGS: ((unit: Unit) => string)[] = [
  ({ qualifiedName, head, code }) => `${qualifiedName} ${head} ${code}`,
  ({ qualifiedName, head }) => `${qualifiedName} ${head}`,
  ({ qualifiedName, symbol }) => `${qualifiedName} ${symbol.kind} ${symbol.form}`,
  ({ qualifiedName }) => qualifiedName,
];

function pairUp(before: Unit[], after: Unit[]): { earlier: Map<Unit, Unit>; removed: Set<Unit> } {
  const earlier = new Map<Unit, Unit>();
  const removed = new Set(before);
  for (const keyOf of PAIRINGS) {
    const waiting = groupBy([...removed].reverse(), keyOf);
    for (const unit of after) {
      const twin = earlier.has(unit) ? undefined : waiting.get(keyOf(unit))?.pop();
      if (twin && removed.delete(twin)) earlier.set(unit, twin);
    }
  }
  return { earlier, removed };
}

function onlyAddsOptional(before: string, after: string): boolean {
  const [was = [], is = []] = [before, after].map((head) =>
    head.includes('(') ? itemsOf(head.slice(head.indexOf('(') + 1)) : [],
  );
  const added = is.slice(was.length);
  // What is left of the new head, once the added parameters are cut from it, must be the old one.
  const isExtended = added.length > 0 && after.replace(`(${is.join()})`, () => `(${was.join()})`) === before;
  return isExtended && was.every((each, at) => each === is[at]) && added.every((each) => OPTIONAL.test(each));
}

/** Such a block only groups its members, which are reported in its place. */
const isGrouping = ({ symbol }: Unit): boolean => ['namespace', 'module', 'impl'].includes(symbol.kind);

/** Each line comes with the unindented one above it, which may be all that names it. */
function wordsOnlyIn({ lines }: Outline, other: Outline): string[] {
  const shared = new Set(other.lines);
  let opening = '';
  return lines.flatMap((line) => {
    if (/^\w/.test(line)) opening = line;
    return shared.has(line) ? [] : (`${opening} ${line}`.match(/\p{L}[\p{L}\d_]{2,}/gu) ?? []);
  });
}

/** The lines of each changed unit, and under `undefined` the rest. One that came or went has its members' too. */
function linesByUnit({ source }: Outline, changes: Map<Unit, SymbolChange>): Map<Unit | undefined, NumberedLine[]> {
  const holderOf = (unit?: Unit): Unit | undefined =>
    unit &&
    (changes.get(unit)?.change === 'added' || changes.get(unit)?.change === 'removed' ? unit : holderOf(unit.parent));
  const lines = source.map(({ line, text, owner }) => {
    const unit = owner && changes.has(owner) ? owner : holderOf(owner);
    return { unit, line: { line, text, within: unit ? undefined : owner?.qualifiedName } };
  });
  return new Map([...groupBy(lines, ({ unit }) => unit)].map(([unit, own]) => [unit, own.map(({ line }) => line)]));
}

export function compareOutlines(before: Outline, after: Outline, path: string): Comparison {
  const { earlier, removed } = pairUp(before.units, after.units);
  const changes = new Map<Unit, SymbolChange>();
  let isTopLevelChanged = before.topLevel !== after.topLevel;
  const report = (unit: Unit, change: SymbolChange['change'], previousSignature?: string): void => {
    const { name, kind, nameLine: line, signature } = unit.symbol;
    if (isGrouping(unit)) isTopLevelChanged = true;
    else
      changes.set(unit, { name, qualifiedName: unit.qualifiedName, kind, change, line, signature, previousSignature });
  };
  // The members of a type that came or went are implied.
  for (const unit of after.units) {
    const [twin, { parent }] = [earlier.get(unit), unit];
    if (!twin && (!parent || earlier.has(parent) || isGrouping(parent))) report(unit, 'added');
    else if (twin && twin.head !== unit.head) report(unit, 'signature', twin.symbol.signature);
    else if (twin && twin.code !== unit.code) report(unit, 'body');
  }
  for (const unit of removed) {
    if (!unit.parent || !removed.has(unit.parent) || isGrouping(unit.parent)) report(unit, 'removed');
  }
  const formerly = new Map([...changes].map(([unit, change]) => [earlier.get(unit) ?? unit, change]));
  const [old, now] = [linesByUnit(before, formerly), linesByUnit(after, changes)];
  const symbols = [...changes].map(([unit, symbol]) => {
    const [was = [], is = []] = [old.get(earlier.get(unit) ?? unit), now.get(unit)];
    const source = symbol.change === 'added' ? is : symbol.change === 'removed' ? was : undefined;
    const isCompatible = symbol.change === 'signature' && onlyAddsOptional(earlier.get(unit)!.head, unit.head);
    return { ...symbol, isCompatible, hunk: hunkOf(was, is, path, CONTEXT.symbol), source };
  });
  const words = [...new Set([...wordsOnlyIn(after, before), ...wordsOnlyIn(before, after)])].slice(0, MAX_WORDS);
  const hunk = hunkOf(old.get(undefined) ?? [], now.get(undefined) ?? [], path, CONTEXT.other);
  return { symbols, hunk, words, isTopLevelChanged, areTestsChanged: before.tests !== after.tests };
}
