// The symbols and files that nothing reaches from an entry point, those that only tests reach, and those in doubt.
import { basename } from 'node:path';
import type { Location } from '../../files/location.js';
import { nameOf, parentPath } from '../../files/paths.js';
import type { Graph } from '../../graph/graph.js';
import type { CallContext } from '../../platform/call-context.js';
import { hasCallGraph } from '../../languages/all.js';
import { groupBy, sumOf, uniqueBy } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import { Pace } from '../../platform/pace.js';
import type { Gap } from '../../snapshot/coverage.js';
import { searchGaps } from '../../snapshot/gap-search.js';
import type { SymbolKind } from '../../syntax/facts.js';
import { Conventions } from './conventions.js';
import { Entries } from './entries.js';
import { Marking } from './marking.js';
import { Spellings } from './spellings.js';
import { type Unit, Units } from './units.js';

const MAX_CODE_MB = 64;
const NAMES_A_SEARCH = 400;

export interface Finding {
  path: string;
  line: number;
  /** For a whole file, its name. */
  name: string;
  kind: SymbolKind | 'file';
  /** From the comments above it to its end. */
  startLine: number;
  endLine: number;
  /** The imports and re-exports that must go with it, as `path:line`. */
  importedAt?: string[];
  /** Why it is uncertain, and the place that gives rise to that. */
  reason?: string;
  at?: string;
}

export interface Unused {
  /** What uses a finding comes before it, so that any first part of the list can be deleted, cycles aside. */
  unused: Finding[];
  testOnly: Finding[];
  uncertain: Finding[];
  judgedFiles: number;
  /** What may hold a use and could not be looked at. */
  unsearched: Gap[];
}

const isFile = (unit: Unit): boolean => unit === unit.file.top;

function findingOf({ symbols }: Graph, unit: Unit): Finding {
  const { file, definitions, startLine, endLine } = unit;
  const { path } = file;
  if (isFile(unit)) return { path, line: 1, name: nameOf(path), kind: 'file', startLine, endLine };
  const definition = definitions.find((each) => symbols.factsOf(each))!;
  const { line, qualifiedName: name } = definition;
  return { path, line, name, kind: symbols.factsOf(definition)!.kind, startLine, endLine };
}

/** Doubts what is named in files that the index does not hold. Copies that a build made prove nothing. */
async function doubtByGaps({ index }: Graph, open: Unit[], marking: Marking, context: CallContext): Promise<Gap[]> {
  const nameOfUnit = (unit: Unit): string => (isFile(unit) ? nameOf(unit.name).replace(/\.\w+$/, '') : unit.name);
  const byName = groupBy(open, nameOfUnit);
  const names = [...byName.keys()];
  const unsearched: Gap[] = [];
  const reads = 'words';
  for (let at = 0; at < names.length; at += NAMES_A_SEARCH) {
    const found = await searchGaps(
      index,
      { names: names.slice(at, at + NAMES_A_SEARCH), isNone: true, isOwnOnly: true, reads },
      context,
    );
    for (const { name, path, line, reason } of found.mentions)
      for (const unit of byName.get(name) ?? [])
        marking.doubt(unit, { reason: `named in a file that is not indexed (${reason})`, at: `${path}:${line}` });
    unsearched.push(...found.unsearched);
  }
  return uniqueBy(unsearched, ({ path }) => path);
}

/** Those that nothing in the list names come first, then what they name, and so on. */
async function usersFirst(dead: Unit[], marking: Marking, pace: Pace): Promise<Unit[]> {
  const users = new Map(dead.map((unit) => [unit, new Set<Unit>()]));
  for (const unit of dead) {
    for (const named of marking.namedBy(unit)) if (named !== unit && named !== unit.holder) users.get(named)?.add(unit);
    if (pace.isDue) await pace.rest();
  }
  const ordered = new Set<Unit>();
  const entered = new Set<Unit>();
  // With a stack of its own, since a chain of dead code can be longer than the call stack.
  const open: [Unit | undefined, Iterator<Unit, undefined>][] = [[undefined, dead.values()]];
  while (open.length > 0) {
    const [unit, itsUsers] = open.at(-1)!;
    const { value: user } = itsUsers.next();
    if (!user) {
      open.pop();
      if (unit) ordered.add(unit);
    } else if (!entered.has(user)) {
      entered.add(user);
      open.push([user, users.get(user)!.values()]);
    }
  }
  return [...ordered];
}

export async function findUnused(graph: Graph, folder: Location, context: CallContext): Promise<Unused> {
  const bytes = sumOf(graph.index.files(), ({ size, language }) => (language && hasCallGraph(language) ? size : 0));
  if (bytes > MAX_CODE_MB * 2 ** 20)
    throw new ToolError(
      'invalid',
      `find_unused reads a whole project, up to ${MAX_CODE_MB} MB of code, and this one has ${Math.ceil(bytes / 2 ** 20)} MB. Ask smart_callers about one symbol instead.`,
    );
  const pace = new Pace(context.signal);
  const units = new Units(graph);
  await units.read(folder.relativePath, pace);
  const marking = new Marking(graph, units, pace);
  for (const { path } of units.files.values()) {
    for (const name of [nameOf(path).replace(/\.\w+$/, ''), nameOf(parentPath(path))]) marking.watch(name);
  }
  const entries = new Entries(graph, units);
  await entries.keepAll(marking, basename(folder.root.path), pace);
  await marking.spread('used');
  const spellings = new Spellings(graph, units, marking, entries);
  await spellings.read(pace);
  await marking.spread('used');
  await new Conventions(graph, units, marking, entries).raise(spellings.namedFolders, pace);
  await marking.spread('uncertain');
  const all = units.all();
  const left = (): Unit[] =>
    all.filter((unit) => unit.file.standing === 'judged' && !unit.isTest && !marking.levels.has(unit));
  const unsearched = await doubtByGaps(graph, left(), marking, context);
  await marking.spread('uncertain');
  const unreached = left();
  await marking.spread('test', [
    ...all.filter(({ file, isTest }) => isTest ?? file.standing === 'test'),
    ...spellings.byTests,
  ]);

  // A method goes with its class, unless it is written outside it.
  const isApart = (unit: Unit): boolean => {
    const { holder, file, startLine } = unit;
    const isInside = holder?.file === file && holder.startLine <= startLine && startLine <= holder.endLine;
    return (
      !holder || marking.levels.get(holder) !== marking.levels.get(unit) || (!isInside && !marking.levels.has(unit))
    );
  };
  const unused: Finding[] = [];
  for (const unit of (await usersFirst(left(), marking, pace)).filter(isApart)) {
    const { definitions, file, holder } = unit;
    const [first] = definitions;
    const references =
      isFile(unit) || holder || !file.source.rules.reach?.modules
        ? []
        : await graph.edgesOf(first!, 'in', ['import'], pace);
    const imports = references
      .filter(({ from }) => marking.levels.has(units.of(from)!))
      .map(({ site }) => `${site.path}:${site.line}`);
    unused.push({ ...findingOf(graph, unit), ...(imports.length > 0 && { importedAt: [...new Set(imports)] }) });
  }
  const isWithinTestOnly = (unit: Unit): boolean => !isFile(unit) && marking.levels.get(unit.file.top) === 'test';
  return {
    unused,
    testOnly: unreached
      .filter((unit) => marking.levels.has(unit) && isApart(unit) && !isWithinTestOnly(unit))
      .map((unit) => findingOf(graph, unit)),
    uncertain: all.flatMap((unit) =>
      marking.doubted.has(unit) && unit.file.standing === 'judged'
        ? { ...findingOf(graph, unit), ...marking.doubted.get(unit) }
        : [],
    ),
    judgedFiles: [...units.files.values()].filter(({ standing }) => standing === 'judged').length,
    unsearched,
  };
}
