// Callers and callees: what is resolved, and apart from it what is only possible.
import { remembered, uniqueBy } from '../platform/collections.js';
import { roleOfPath } from '../files/roles.js';
import { Flag, Kind, Op, Use } from '../syntax/uses/facts.js';
import { parentPath } from '../files/paths.js';
import type { Doubt } from './edge.js';
import type { Hierarchy } from './hierarchy.js';
import { foreignTo } from './model/mounts.js';
import { type Definition, inSourceOrder, type Site, type SourceFile } from './model/source-file.js';
import type { Value } from './model/values.js';
import { distinct } from './resolve/choose.js';
import type { Evaluator } from './resolve/evaluator.js';
import { takesCount } from './resolve/fit.js';
import { type Resolution, subjectOf } from './resolve/sites.js';
import type { Usages } from './usages.js';

export type { Doubt };

export interface Callers {
  calls: Site[];
  /** `via` is the member that a dispatched call names. */
  possible: { site: Site; why: Doubt; via?: Definition }[];
  /** Calls of a base member that so many types override that each says little about this one. */
  widelyDispatched: { site: Site; via: Definition }[];
  /** Where a class that has calls is also passed as a value, which mostly tests or registers it. */
  passedClass: Site[];
  /** Calls of this name on unknown receivers, in files that show no tie to the definition. */
  unlikely: Site[];
}

export interface Callees {
  calls: { site: Site; target: Definition }[];
  /** `targets` may be empty: something is called that the graph cannot name. */
  possible: { site: Site; why: Doubt; targets: Definition[] }[];
  external: Site[];
}

/** `callers` goes through every site of the name, so it is asked of no more namesakes than this. */
export const MAX_TRACED_NAMESAKES = 200;

/** A name with more members than this says little about which one is meant. */
const FEW_NAMESAKES = 2;
const FEW_DISPATCHES = 2;

export class Edges {
  readonly #callers = new Map<Definition, Callers>();
  readonly #members = new Map<string, Definition[]>();
  readonly #isTest = new Map<SourceFile, boolean>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly usages: Usages,
    private readonly hierarchy: Hierarchy,
  ) {}

  callers(definition: Definition): Callers {
    return remembered(this.#callers, definition, () => {
      const callers: Callers = { calls: [], possible: [], widelyDispatched: [], passedClass: [], unlikely: [] };
      const isOverride = new Map<Definition, boolean>();
      const overrides = (base: Definition): boolean =>
        remembered(isOverride, base, () => this.hierarchy.isOverride(definition, base));
      for (const site of this.#candidates(definition)) {
        const resolution = this.usages.resolve(site);
        const { targets, rivals, isCall, status } = resolution;
        if (targets.includes(definition)) {
          if (isCall) callers.calls.push(site);
          else if (isPassed(site, definition)) callers.possible.push({ site, why: 'passed as a value' });
        } else if (!isCall) continue;
        else if (rivals.includes(definition)) callers.possible.push({ site, why: 'ambiguous' });
        else if (status === 'unknown' && this.#couldCall(site, definition)) {
          if (this.#isLikely(site, definition)) callers.possible.push({ site, why: doubtOf(site) });
          else callers.unlikely.push(site);
        } else if (definition.isMember && !definition.has(Flag.Constructor)) {
          const via = targets.find(overrides);
          if (via && this.#mayDispatch(resolution, definition)) callers.possible.push({ site, why: 'dispatch', via });
        }
      }
      if (definition.kind === Kind.Type && callers.calls.length > 0) {
        callers.passedClass = callers.possible.flatMap(({ site, why }) => (why === 'passed as a value' ? [site] : []));
        callers.possible = callers.possible.filter(({ why }) => why !== 'passed as a value');
      }
      return this.#withoutWideDispatch(callers);
    });
  }

  /** The resolved calls of any number of namesakes, in one pass. It misses those made under another name. */
  callsByName(definitions: Definition[]): Map<Definition, Site[]> {
    const calls = new Map(definitions.map((each): [Definition, Site[]] => [each, []]));
    const holders = definitions.flatMap((each) => (each.has(Flag.Constructor) && this.hierarchy.holderOf(each)) || []);
    const named = uniqueBy([...definitions, ...holders], ({ name, file }) => `${file.rules.languages[0]} ${name}`);
    for (const site of named.flatMap(({ name, file }) => this.usages.sitesNamed(name, file.rules))) {
      const { isCall, targets } = this.usages.resolve(site);
      if (isCall) for (const target of targets) calls.get(target)?.push(site);
    }
    return calls;
  }

  /** All of them, or as many of the most called as can be traced. */
  worthTracing(definitions: Definition[]): Definition[] {
    if (definitions.length <= MAX_TRACED_NAMESAKES) return definitions;
    const calls = this.callsByName(definitions);
    return definitions.toSorted((a, b) => calls.get(b)!.length - calls.get(a)!.length).slice(0, MAX_TRACED_NAMESAKES);
  }

  #withoutWideDispatch(callers: Callers): Callers {
    const counts = new Map<Definition | undefined, number>();
    for (const { via } of callers.possible) counts.set(via, (counts.get(via) ?? 0) + 1);
    const isWide = (via: Definition | undefined): via is Definition =>
      via !== undefined && counts.get(via)! > FEW_DISPATCHES && this.hierarchy.overrides(via).length > FEW_NAMESAKES;
    return {
      ...callers,
      possible: callers.possible.filter(({ via }) => !isWide(via)),
      widelyDispatched: callers.possible.flatMap(({ site, via }) => (isWide(via) ? [{ site, via }] : [])),
    };
  }

  /** The calls written in a definition, those in its closures and members included, in source order. */
  callees(definition: Definition): Callees {
    const sites = definition.file.sitesBetween(definition.line, definition.endLine);
    // A value's own line holds its initialiser, which some languages record in the scope around it.
    return this.calleesAt(
      sites.filter(({ container }) => definition.kind === Kind.Value || container.isWithin(definition)),
    );
  }

  calleesAt(sites: Site[]): Callees {
    const callees: Callees = { calls: [], possible: [], external: [] };
    for (const site of sites.toSorted(inSourceOrder)) {
      const { targets, rivals, isCall, status } = this.usages.resolve(site);
      const passed = isCall ? [] : targets.filter((target) => target.kind === Kind.Function && isPassed(site, target));
      if (passed.length > 0) callees.possible.push({ site, why: 'passed as a value', targets: passed });
      if (!isCall) continue;
      const isConstruction = targets[0]?.kind === Kind.Type;
      for (const target of targets)
        if (!isConstruction || !target.has(Flag.Constructor)) callees.calls.push({ site, target });
      if (status === 'ambiguous') callees.possible.push({ site, why: 'ambiguous', targets: rivals });
      else if (status === 'external') callees.external.push(site);
      else if (status === 'unknown') callees.possible.push({ site, why: doubtOf(site), targets: this.guesses(site) });
    }
    return callees;
  }

  /** The code that a call of `target` runs: for a class, its constructor. */
  runBy(site: Site, target: Definition): Definition[] {
    return target.kind === Kind.Type
      ? this.usages.resolve(site).targets.filter((each) => each.has(Flag.Constructor))
      : [target];
  }

  /** Those of some resolved calls that may run an override instead. */
  dispatches(calls: Callees['calls']): Callees['possible'] {
    return [...new Set(calls.map(({ site }) => site))]
      .map((site) => ({ site, why: 'dispatch' as const, targets: this.dispatchTargets(site) }))
      .filter(({ targets }) => targets.length > 0);
  }

  /** The overrides that a resolved call may run instead of its target. */
  dispatchTargets(site: Site): Definition[] {
    const resolution = this.usages.resolve(site);
    const overrides = resolution.targets
      .filter((each) => !each.has(Flag.Constructor))
      .flatMap((each) => this.hierarchy.overrides(each));
    return [...new Set(overrides)].filter(
      (each) =>
        !resolution.targets.includes(each) &&
        (this.isTestFile(site.file) || !this.isTestFile(each.file)) &&
        this.#mayDispatch(resolution, each),
    );
  }

  /** The definitions that an unresolved site may mean, going by its name. */
  guesses(site: Site): Definition[] {
    return this.#namesakes(site.name, site.file).filter(
      (each) => this.#couldCall(site, each) && this.#isLikely(site, each),
    );
  }

  /** A constructor is called under the names of its class and of the subclasses that inherit it. */
  #candidates(definition: Definition): Site[] {
    const holder = definition.has(Flag.Constructor) ? this.hierarchy.holderOf(definition) : undefined;
    if (!holder) return this.usages.candidates(definition);
    const named = [definition, holder, ...this.hierarchy.descendants(holder)];
    return [...new Set(named.flatMap((each) => this.usages.candidates(each)))].sort(inSourceOrder);
  }

  #mayDispatch({ receivers }: Resolution, override: Definition): boolean {
    const holder = this.hierarchy.holderOf(override);
    const typeOf = (receiver: Value): Definition | undefined => {
      if (receiver.kind === 'named') return receiver.isSelf ? receiver.definitions[0] : undefined;
      return receiver.kind === 'instance' && (receiver.role ?? 'self') === 'self' ? receiver.definition : undefined;
    };
    return receivers
      .map(typeOf)
      .some((type) => holder && type && (override.file.rules.dispatch ?? this.hierarchy.isSubtype(holder, type)));
  }

  #couldCall(site: Site, definition: Definition): boolean {
    const { file } = site;
    if (site.name !== definition.name || definition.has(Flag.Local)) return false;
    if (file.rules.fieldsApart && definition.isPlainData) return false;
    const needsReceiver = definition.isMember || definition.has(Flag.Extension);
    const hasReceiver = doubtOf(site) === 'unknown receiver';
    // Where members are in scope by their bare names, a closure may have a receiver that is not written.
    if (hasReceiver ? !needsReceiver : needsReceiver && file.rules.memberScope !== 'methods') return false;
    if (this.isTestFile(definition.file) && !this.isTestFile(file)) return false;
    const isChecked =
      site.use === Use.Call &&
      definition.kind === Kind.Function &&
      (file.rules.overloads ?? file.rules.closedLibraries);
    const receivers = Number(definition.has(Flag.Extension));
    return !isChecked || takesCount(definition, receivers + file.list(file.b(site.expr)).length);
  }

  /** A rare name speaks for itself. A common one, or a test's stub, needs a tie between the file and the definition. */
  #isLikely({ file, name }: Site, definition: Definition): boolean {
    const holder = this.hierarchy.holderOf(definition);
    if (file === definition.file || (holder?.name && file.mentions(holder.name))) return true;
    if (foreignTo(file.path, definition.path)) return false;
    if (this.isTestFile(definition.file) || this.evaluator.project.library(file.rules).mentions(name)) return false;
    if (parentPath(file.path) === parentPath(definition.path)) return true;
    let near = 0;
    return !this.#namesakes(name, file).some(({ path }) => !foreignTo(file.path, path) && ++near > FEW_NAMESAKES);
  }

  #namesakes(name: string, { rules }: SourceFile): Definition[] {
    return remembered(this.#members, `${rules.languages[0]} ${name}`, () => {
      const files = this.evaluator.project.filesDefining(name, rules);
      return files.flatMap((file) => distinct(file.definitionsNamed(name).filter(({ kind }) => kind !== Kind.Alias)));
    });
  }

  isTestFile(file: SourceFile): boolean {
    return remembered(this.#isTest, file, () => roleOfPath(file.path) === 'test');
  }
}

function isPassed({ use }: Site, { kind }: Definition): boolean {
  return use === Use.Value && (kind === Kind.Function || kind === Kind.Type);
}

function doubtOf(site: Site): Doubt {
  return site.file.op(subjectOf(site)) === Op.Member ? 'unknown receiver' : 'unresolved import';
}
