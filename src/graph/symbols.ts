// Ties the graph's definitions to the outline's symbols, whose names are what identifiers hold.
import { qualifiedName, symbolAtLine, type SymbolFacts } from '../syntax/facts.js';
import { findByName, nameParts } from '../syntax/lookup.js';
import { overloadName } from '../syntax/overloads.js';
import { Flag, Kind } from '../syntax/uses/facts.js';
import type { Graph } from './graph.js';
import type { Definition, SourceFile } from './model/source-file.js';

export interface NamedSymbol {
  /** For an identifier; undefined for the file itself. */
  name?: string;
  line: number;
  /** Absent for what outlines leave out, such as a local function. */
  facts?: SymbolFacts;
}

export function outlineAt({ project: { index } }: Graph, path: string): readonly SymbolFacts[] {
  const indexed = index.file(path);
  return (indexed && index.facts(indexed)?.symbols) ?? [];
}

function named(symbols: readonly SymbolFacts[], index: number, { rules }: SourceFile): NamedSymbol {
  const facts = symbols[index];
  if (!facts) return { line: 1 };
  return { name: (rules.overloads ? overloadName : qualifiedName)(symbols, index), line: facts.nameLine, facts };
}

/** The innermost symbol around a line, such as a test block. */
export function symbolAround(graph: Graph, file: SourceFile, line: number): NamedSymbol {
  const symbols = outlineAt(graph, file.path);
  return named(symbols, symbolAtLine(symbols, line), file);
}

/** A definition with no name goes by the symbol around it. */
export function symbolOf(graph: Graph, definition: Definition): NamedSymbol {
  const { file, name, line, column } = definition;
  if (!/^[^@]/.test(name)) return symbolAround(graph, file, line);
  const symbols = outlineAt(graph, file.path);
  const onLine = [...symbols.keys()].filter((at) => symbols[at]!.nameLine === line);
  const index =
    onLine.find((at) => symbols[at]!.nameColumn === column) ?? onLine.find((at) => symbols[at]!.name === name);
  return index === undefined ? { name: definition.qualifiedName, line } : named(symbols, index, file);
}

/** What the last part of an identifier names in its file. Unlike a search by name, `run` is not also `Job.run`. */
export function definitionsOf(graph: Graph, path: string, symbol: string): Definition[] {
  const file = graph.project.file(path);
  if (!file) return [];
  const symbols = outlineAt(graph, path);
  const { best } = findByName(symbols, symbol);
  const listed = best.flatMap((at) => declaredBy(graph, file, symbols[at]!));
  const exact = graph.definitionsIn(file, nameParts(symbol).at(-1)).filter((each) => each.qualifiedName === symbol);
  const isListed = listed.length > 0 && (exact.length === 0 || qualifiedName(symbols, best[0]!) === symbol);
  const found = isListed ? listed : exact.length > 0 ? exact : graph.definitions(symbol, path);
  return [...new Set(found.flatMap((each) => bodiesOf(graph, each)))];
}

function declaredBy(graph: Graph, file: SourceFile, symbol: SymbolFacts): Definition[] {
  const { kind, name, nameLine, nameColumn, startLine, endLine } = symbol;
  if (kind === 'test')
    return file
      .definitions(Kind.Function)
      .filter(({ line }) => line >= startLine && line <= endLine)
      .slice(0, 1);
  const onLine = file.definitions().filter(({ line, kind }) => line === nameLine && kind !== Kind.File);
  const declared = onLine.find(({ column }) => column === nameColumn) ?? onLine.find((each) => each.name === name);
  if (kind === 'impl')
    return onLine
      .filter(({ kind }) => kind === Kind.Extension)
      .flatMap((block) => graph.hierarchy.holderOf(block) ?? []);
  if (!declared) return [];
  const twins = graph.definitionsIn(file, declared.name);
  return twins.includes(declared) ? [declared] : twins.filter(({ parent }) => parent === declared.parent);
}

/** Calls lead to a function's body, so a prototype stands for that. */
function bodiesOf(graph: Graph, definition: Definition): Definition[] {
  if (!definition.file.rules.prototypes || !definition.has(Flag.Signature)) return [definition];
  const isBody = (each: Definition): boolean =>
    each.qualifiedName === definition.qualifiedName &&
    !each.has(Flag.Signature) &&
    (each.file === definition.file || !(each.has(Flag.Private) && !each.isMember)) &&
    each.hasParametersOf(definition);
  const bodies = graph.definitions(definition.qualifiedName).filter(isBody);
  return bodies.length > 0 ? bodies : [definition];
}
