/** Finds the symbols that a name or a line points to, with their source. */
import { snapshotOf } from '../../snapshot/indexes.js';
import { warnOfGaps } from '../../snapshot/gap-search.js';
import { readParsed } from '../../snapshot/parse-file.js';
import type { ParsedFile } from '../../store/workers/tasks.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import { linesOfChunk } from '../../syntax/chunks.js';
import { qualifiedName, symbolAtLine, type SymbolFacts, type SymbolKind } from '../../syntax/facts.js';
import { looksLikeRoute } from '../../syntax/keys/paths.js';
import { Lines } from '../../syntax/lines.js';
import { findByName, type NameMatches, nameParts, nearNames } from '../../syntax/lookup.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Location, Root } from '../../files/location.js';
import { byPath, isUnder } from '../../files/paths.js';
import { warnIfGarbled } from '../../files/text-search/unmatchable.js';
import { namesInFolder, namesOf } from './missing-name.js';
import { describeProblem, nest } from './outline.js';
import type { FileRef } from '../../model/tree.js';
import { componentNameOf, FILE_NAME } from '../../syntax/uses/file-name.js';
import { nameList } from './outline-text.js';

/** Past this many files, a name is too vague to print every body. */
const MAX_FILES = 3;
const MAX_OTHERS = 20;
const MAX_LISTED = 60;

export interface Wanted {
  name?: string;
  line?: number;
  /** Whether a type comes with its `impl` blocks, which share its identifier. */
  withImpls?: boolean;
}

/** It starts at its comments and decorators. */
export interface Place extends Pick<SymbolFacts, 'form' | 'startLine' | 'endLine'> {
  kind: SymbolKind | 'chunk';
  identifier: string;
  path: string;
  name: string;
}

export interface Miss {
  name?: string;
  path: string;
  identifier: string;
  isFolder: boolean;
  near: string[];
  /** The file's symbols, if none is near and they are few. */
  listed: string;
}

export interface Unfolded {
  symbols: (Place & { source: string })[];
  /** Symbols that the name fits too, and how many there are in all. */
  others: Place[];
  otherCount: number;
  miss?: Miss;
  problem?: string;
}

interface Candidate {
  path: string;
  symbols: SymbolFacts[];
  /** What the name stands for though no symbol has it. */
  unlisted?: Place[];
  problem?: string;
  /** The text that the symbols were found in. */
  read(): string | undefined;
}

/** A chunk, or what only the call graph names: a local function, a field that a method assigns. */
async function unlistedIn(
  { root, relativePath: path }: Location,
  { facts }: ParsedFile,
  name: string,
): Promise<Place[]> {
  if (!name || !facts || facts.symbols.some((_, at) => qualifiedName(facts.symbols, at) === name)) return [];
  const named = { identifier: formatIdentifier(root, path, name), path, name };
  const chunk = linesOfChunk(name, facts.lineCount);
  if (chunk) return [{ ...named, kind: 'chunk', ...chunk }];
  const { declaredAs } = await import('../../graph/declared.js');
  const { loadRules } = await import('../../languages/all.js');
  return declaredAs(name, path, facts.uses, await loadRules()).map((declared) => ({ ...named, ...declared }));
}

/** A file is parsed at once. In a folder, the index says which files define the name. */
async function candidatesFor(name: string, location: Location, context: CallContext): Promise<Candidate[]> {
  if (!location.isFolder) {
    const parsed = await readParsed(location, context);
    const symbols = parsed.facts?.symbols ?? [];
    const unlisted = await unlistedIn(location, parsed, name);
    return [
      { path: location.relativePath, symbols, unlisted, problem: describeProblem(parsed), read: () => parsed.text },
    ];
  }
  const index = await snapshotOf(location, context);
  const spellings = [name, nameParts(name).at(-1) ?? name];
  const defining = spellings.flatMap((spelling) => index.filesDefining(spelling));
  // A component is its whole file, and no symbol of its outline.
  const components = index
    .filesMentioning(name)
    .filter((file) => componentNameOf(file.path) === name && index.uses(file)?.names.includes(FILE_NAME));
  const wholeOf = (file: FileRef): Place => ({
    identifier: formatIdentifier(location.root, file.path, name),
    path: file.path,
    name,
    kind: 'module',
    startLine: 1,
    endLine: index.facts(file)?.lineCount ?? 1,
  });
  return [...new Set([...defining, ...components])]
    .filter(({ path }) => isUnder(path, location.relativePath))
    .sort(byPath)
    .map((file) => ({
      path: file.path,
      symbols: index.facts(file)?.symbols ?? [],
      unlisted: components.includes(file) ? [wholeOf(file)] : [],
      read: () => index.text(file),
    }));
}

function matchesIn(symbols: SymbolFacts[], { name, line = 0, withImpls }: Wanted): NameMatches {
  if (!name) return { best: [symbolAtLine(symbols, line)].filter((index) => index >= 0), others: [] };
  const found = findByName(symbols, symbols.some((each) => each.name === name) ? name : name.replace(/^#+ /, ''));
  if (withImpls) {
    const impls = found.others.filter((at) => symbols[at]!.kind === 'impl' && qualifiedName(symbols, at) === name);
    return { best: [...found.best, ...impls], others: [] };
  }
  const holdsLine = (index: number): boolean => symbols[index]!.leadLine <= line && line <= symbols[index]!.endLine;
  const picked = [...found.best, ...found.others].filter(holdsLine);
  return picked.length > 0 ? { best: picked, others: [] } : found;
}

function placeOf(root: Root, { path, symbols }: Candidate, index: number): Place {
  const { kind, form, leadLine, endLine } = symbols[index]!;
  const name = qualifiedName(symbols, index);
  return { identifier: formatIdentifier(root, path, name), path, name, kind, form, startLine: leadLine, endLine };
}

function withSources(places: Place[], file: Candidate): Unfolded['symbols'] {
  const text = file.read();
  if (text === undefined) throw new ToolError('unavailable', `${file.path} changed while it was read. Call again.`);
  const lines = new Lines(text);
  // Namesakes on one line would each repeat all of it.
  const distinct = new Map(places.map((place) => [`${place.startLine} ${place.endLine}`, place]));
  return [...distinct.values()].map((place) => {
    const source = text.slice(lines.startOf(place.startLine), lines.startOf(place.endLine + 1));
    return { ...place, source: source.replaceAll('\r\n', '\n').replace(/\n$/, '') };
  });
}

async function missOf(
  name: string | undefined,
  location: Location,
  symbols: SymbolFacts[],
  context: CallContext,
): Promise<Miss> {
  const { root, relativePath: path, isFolder } = location;
  const near = name ? nearNames(isFolder ? await namesInFolder(name, location, context) : namesOf(symbols), name) : [];
  const listed = near.length === 0 && symbols.length <= MAX_LISTED ? nameList(nest(symbols)) : '';
  if (name && isFolder) {
    const names = nameParts(name).slice(-1);
    await warnOfGaps(await snapshotOf(location, context), { names, isNone: true, under: path }, context);
  }
  return { name, path, identifier: formatIdentifier(root, path), isFolder, near, listed };
}

/** A route's whole path is known only to the graph. */
async function handlersOf(
  route: string,
  location: Location,
  context: CallContext,
): Promise<{ file: Candidate; best: Place[]; others: Place[] }[]> {
  const { keys, symbols, project } = await (await import('../../snapshot/graphs.js')).graphOf(location, context);
  const handlers = await keys.routes.handlersNamed(route, location.relativePath, new Pace(context.signal));
  return handlers.flatMap(({ path, index }) => {
    const file = { path, symbols: [...symbols.outline(path)], read: () => project.text(path) };
    return index < 0 ? [] : { file, best: [placeOf(location.root, file, index)], others: [] };
  });
}

export async function unfold(location: Location, wanted: Wanted, context: CallContext): Promise<Unfolded> {
  const files = await candidatesFor(wanted.name ?? '', location, context);
  const only = location.isFolder ? undefined : files[0];
  const found = files.flatMap((file) => {
    if (file.unlisted?.length) return [{ file, best: file.unlisted, others: [] }];
    const { best, others } = matchesIn(file.symbols, wanted);
    const places = (indexes: number[]): Place[] => indexes.map((index) => placeOf(location.root, file, index));
    return best.length > 0 ? [{ file, best: places(best), others: places(others) }] : [];
  });
  if (found.length === 0 && looksLikeRoute(wanted.name ?? ''))
    found.push(...(await handlersOf(wanted.name!, location, context)));
  const isVague = found.length > MAX_FILES;
  const others = [...(isVague ? found.flatMap(({ best }) => best) : []), ...found.flatMap(({ others }) => others)];
  const symbols = isVague ? [] : found.flatMap(({ file, best }) => withSources(best, file));
  for (const { path, source } of symbols) warnIfGarbled(location.root.path, path, source, context);
  return {
    symbols,
    others: others.slice(0, MAX_OTHERS),
    otherCount: others.length,
    miss: found.length === 0 ? await missOf(wanted.name, location, only?.symbols ?? [], context) : undefined,
    problem: only?.problem,
  };
}
