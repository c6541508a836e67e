// The call graph of one generation of an index. Nothing is linked ahead of time: an edge is worked out when it is
// asked for, so the graph of an updated index is the graph of a fresh one.
import type { Snapshot } from '../model/snapshot.js';
import { remembered } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { Field, Flag, Kind, Use } from '../syntax/uses/facts.js';
import { nameParts } from '../syntax/lookup.js';
import { isUnder } from '../files/paths.js';
import { Calls } from './calls.js';
import { DEFINING_KINDS } from './declared.js';
import type { Direction, Edge, EdgeKind, EdgeReader, SymbolRef } from './edge.js';
import { hierarchyEdges, importEdges, memberEdges, useEdges } from './edge-readers.js';
import { Guesses } from './guesses.js';
import { Hierarchy } from './hierarchy.js';
import { Imports } from './imports.js';
import { Keys } from './keys/keys.js';
import { Stubs } from './keys/stubs.js';
import { Project } from './model/project.js';
import type { LanguageRules } from './model/rules.js';
import { type Definition, inSourceOrder, type Site, type SourceFile } from './model/source-file.js';
import { distinct, isTypeLike } from './resolve/choose.js';
import { Evaluator } from './resolve/evaluator.js';
import { declaredMember } from './resolve/members.js';
import { plainInstance } from './resolve/types.js';
import { Symbols } from './symbols.js';
import { Usages } from './usages.js';

export class Graph {
  readonly project: Project;
  readonly evaluator: Evaluator;
  readonly usages: Usages;
  readonly hierarchy: Hierarchy;
  readonly guesses: Guesses;
  readonly calls = new Calls(this);
  readonly imports: Imports;
  readonly generation: number;
  readonly symbols = new Symbols(this);
  readonly keys = new Keys(this);
  /** Every source of edges. */
  readonly #readers: EdgeReader[];
  readonly #definitions = new Map<string, Definition[]>();

  constructor(
    readonly index: Snapshot,
    allRules: LanguageRules[],
    previous?: Graph,
  ) {
    this.generation = index.generation;
    this.project = new Project(index, allRules, previous?.project);
    this.evaluator = new Evaluator(this.project);
    this.usages = new Usages(this.evaluator, () => this.imports);
    this.hierarchy = new Hierarchy(this.evaluator, this.usages);
    this.guesses = new Guesses(this.evaluator);
    this.imports = new Imports(this.evaluator, this.usages);
    this.#readers = [
      this.calls,
      useEdges(this),
      importEdges(this),
      hierarchyEdges(this),
      memberEdges(this),
      this.keys,
      this.keys.routes,
      new Stubs(this),
    ];
  }

  /** The edges of some kinds that end at a symbol, or that start in it or in what it holds. */
  async edgesOf(symbol: SymbolRef, direction: Direction, kinds: readonly EdgeKind[], pace: Pace): Promise<Edge[]> {
    const found: Edge[][] = [];
    for (const reader of this.#readers) {
      if (reader.kinds.some((kind) => kinds.includes(kind)))
        found.push(await reader.read(symbol, direction, kinds, pace));
      if (pace.isDue) await pace.rest();
    }
    const edges = found.flat().filter(({ kind }) => kinds.includes(kind));
    // A handler that is passed to its route is no guess.
    const handlers = new Map(edges.flatMap(({ kind, from, to }) => (kind === 'http' ? [[from, to]] : [])));
    return handlers.size > 0
      ? edges.filter(({ why, from, to }) => why !== 'passed as a value' || handlers.get(from) !== to)
      : edges;
  }

  /** The definitions of `total` or `Cart.total` in a folder or file, in source order. Overloads of one function count once. */
  definitions(symbol: string, under = ''): Definition[] {
    return [...remembered(this.#definitions, `${under}\0${symbol}`, () => this.#findDefinitions(symbol, under))];
  }

  #findDefinitions(symbol: string, under: string): Definition[] {
    const parts = nameParts(symbol);
    const name = parts.at(-1) ?? '';
    const files = this.project.loadAll(this.project.indexedMentioning(name).filter(({ path }) => isUnder(path, under)));
    const all = files.flatMap((file) => this.definitionsIn(file, name));
    const suffix = `.${parts.join('.')}`;
    const fitting = all.filter((each) => `.${each.qualifiedName}`.endsWith(suffix));
    if (parts.length < 2) return withoutPrototypes([...fitting, ...this.#tablesInOtherCase(name, under, fitting)]);
    if (fitting.length > 0) return withoutPrototypes(fitting);
    const placed = all.filter((each) => this.#isPlacedAt(each, parts));
    return withoutPrototypes(placed.length > 0 ? placed : this.#inherited(parts, under));
  }

  /** SQL's names have no case. Beside other definitions, only a table in capitals is likely to be meant. */
  #tablesInOtherCase(name: string, under: string, found: Definition[]): Definition[] {
    const tables = this.keys.named('table', 'provides', name.toLowerCase()).map((place) => this.keys.symbolOf(place));
    return tables.filter(
      (table) => table.name !== name && isUnder(table.path, under) && (found.length === 0 || !/[a-z]/.test(table.name)),
    );
  }

  /** Whether the parts before its qualified name end in its module, package or namespace. */
  #isPlacedAt(definition: Definition, parts: string[]): boolean {
    const own = definition.qualifiedName.split('.');
    const qualifier = parts.at(-own.length - 1);
    if (!qualifier || parts.slice(-own.length).join('.') !== definition.qualifiedName) return false;
    const homes = [definition, this.hierarchy.holderOf(definition) ?? definition].flatMap((each) => {
      const names = [each.path, each.file.uses.package ?? ''];
      for (let outer = each.parent; outer.kind !== Kind.File; outer = outer.parent) names.push(outer.name);
      return names.flatMap((name) => name.split(/[/.\\]/));
    });
    return homes.includes(qualifier);
  }

  /** `Note.make`, where a base of `Note` declares it. */
  #inherited(parts: string[], under: string): Definition[] {
    const types = this.definitions(parts.slice(0, -1).join('.'), under).filter(({ kind }) => kind === Kind.Type);
    const members = types.map((type) =>
      declaredMember(this.evaluator, plainInstance(this.evaluator, type), parts.at(-1)!),
    );
    const found = members.flatMap((member) => (member.kind === 'named' ? distinct(member.definitions) : []));
    return [...new Set(found)].filter(({ file }) => !file.isLibrary);
  }

  /** A file's definitions, all or those of one name: what can be called or referred to, without imports. */
  definitionsIn(file: SourceFile, name?: string): Definition[] {
    const names = name === undefined ? new Set(file.definitions().map((each) => each.name)) : [name];
    const all = [...names].flatMap((each) => definedBy(file.definitionsNamed(each)));
    return all.sort(inSourceOrder);
  }

  /** The uses of names on a line; with a column, the one that covers it. */
  sitesAt(path: string, line: number, column?: number): Site[] {
    return (this.project.file(path)?.sitesAt(line) ?? []).filter((site) => covers(site, column)).sort(inSourceOrder);
  }

  /** What the name at a position declares or refers to. Empty for a local variable, and for what is not resolved. */
  definitionsAt(path: string, line: number, column: number): Definition[] {
    const file = this.project.file(path);
    const [site] = this.sitesAt(path, line, column);
    const targets = site ? this.usages.resolve(site).targets : [];
    if (targets.length > 0 || !file)
      return targets.filter((each) => !each.has(Flag.Constructor) || !targets.some(isTypeLike));
    const declared = file.definitionsWhere(Field.Line, line).find((each) => covers(each, column));
    if (declared?.kind === Kind.Alias) {
      const target = this.evaluator.named([declared]);
      return target.kind === 'named' ? distinct(target.definitions).filter((each) => !each.file.isLibrary) : [];
    }
    const twins = declared ? definedBy(file.declaredIn(declared.parent, declared.name)) : [];
    return twins.includes(declared!) ? [declared!] : twins.sort(inSourceOrder);
  }
}

/** One definition for each thing that declarations of one name define. */
function definedBy(namesakes: Definition[]): Definition[] {
  const declared = namesakes.filter(({ name, kind }) => /^[^@]/.test(name) && DEFINING_KINDS.includes(kind));
  const isTypeOnly = (each: Definition): boolean => each.has(Flag.Interface) || each.kind === Kind.TypeAlias;
  return [...distinct(declared.filter(isTypeOnly)), ...distinct(declared.filter((each) => !isTypeOnly(each)))];
}

function covers(place: Site | Definition, at: number | undefined): boolean {
  const length = 'use' in place && place.use === Use.Implied ? 1 : place.name.length;
  return at === undefined || (place.column <= at && at < place.column + length);
}

function withoutPrototypes(definitions: Definition[]): Definition[] {
  const isBodyOf = (prototype: Definition, each: Definition): boolean =>
    !each.has(Flag.Signature) &&
    each.qualifiedName === prototype.qualifiedName &&
    (!each.file.rules.overloads || each.hasParametersOf(prototype));
  return definitions.filter(
    (each) =>
      !(each.file.rules.prototypes && each.has(Flag.Signature) && definitions.some((other) => isBodyOf(each, other))),
  );
}
