// Who extends, implements and overrides what.
import { remembered } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { Field, Flag, Kind, Use } from '../syntax/uses/facts.js';
import { type Definition, inSourceOrder } from './model/source-file.js';
import { type Instance, optionsOf, type Value } from './model/values.js';
import { distinct } from './resolve/choose.js';
import type { Evaluator } from './resolve/evaluator.js';
import { declaredMember, ownMembers } from './resolve/members.js';
import { basesOf, holderOf, lineageOf, partsOf, plainInstance } from './resolve/types.js';
import type { Usages } from './usages.js';

function projectTypes(values: Value[]): Definition[] {
  const flat = values.flatMap(optionsOf).flatMap((value) => (value.kind === 'intersection' ? value.parts : [value]));
  const types = flat.flatMap((value) => (value.kind === 'instance' ? [value.definition] : []));
  return [...new Set(types)].filter(({ file }) => !file.isLibrary);
}

const canBeOverridden = ({ isMember, file, parent }: Definition): boolean =>
  isMember && (!file.rules.dispatch || parent.has(Flag.Interface));

export class Hierarchy {
  readonly #ancestors = new Map<Definition, Definition[]>();
  readonly #structural = new Map<string, Definition[]>();
  readonly #subtypes = new Map<Definition, Definition[]>();
  readonly #overrides = new Map<Definition, Definition[]>();
  readonly #required = new Map<Definition, Definition[]>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly usages: Usages,
  ) {}

  /** Does the long part of `implementations` or `overrides` in slices, between which other calls are served. */
  async prepare(definition: Definition, pace: Pace): Promise<void> {
    const { project } = this.evaluator;
    const types = new Set(definition.kind === Kind.Type ? [definition] : []);
    for (const type of types) {
      if (!this.#subtypes.has(type)) await this.usages.prepareFor(type, pace);
      for (const subtype of this.subtypes(type)) types.add(subtype);
    }
    if (types.size > 0 || !canBeOverridden(definition) || this.#overrides.has(definition)) return;
    for (const indexed of project.indexedMentioning(definition.name)) {
      for (const each of project.load(indexed)?.definitionsNamed(definition.name) ?? [])
        if (each.isMember && each.file.rules === definition.file.rules) this.isOverride(each, definition);
      if (pace.isDue) await pace.rest();
    }
  }

  /** The type that a member belongs to, wherever it is written. */
  holderOf(member: Definition): Definition | undefined {
    return holderOf(this.evaluator, member);
  }

  /** The project types that a type names as its bases; for an object literal, the type that it is written as. */
  supertypes(type: Definition): Definition[] {
    if (type.kind !== Kind.Type) return [];
    const expected = this.evaluator.value(type.file, type.get(Field.Expected));
    return projectTypes([...basesOf(this.evaluator, this.#instance(type)), expected]).filter((each) => each !== type);
  }

  /** Nearest first, in the order of member look-up. */
  ancestors(type: Definition): Definition[] {
    return remembered(this.#ancestors, type, () => {
      const all = [type, ...this.supertypes(type)].flatMap(
        (each) => lineageOf(this.evaluator, this.#instance(each)).types,
      );
      const own = partsOf(this.evaluator, type);
      return projectTypes(all).filter((each) => !own.includes(each));
    });
  }

  /** The types that name this one as a base. */
  subtypes(type: Definition): Definition[] {
    return remembered(this.#subtypes, type, () => {
      const parts = partsOf(this.evaluator, type);
      const uses = this.usages.references(type).filter(({ use }) => use !== Use.Call && use !== Use.Import);
      const candidates = [...new Set(uses.map(({ file }) => file))].flatMap((file) => [
        ...file.definitions(Kind.Type).filter((each) => each.get(Field.Bases) || each.get(Field.Expected)),
        ...file.definitions(Kind.Extension).flatMap((block) => this.holderOf(block) ?? []),
      ]);
      return [...new Set(candidates)].filter((each) => this.supertypes(each).some((base) => parts.includes(base)));
    });
  }

  /** Subtypes at any depth, each after its base. */
  descendants(type: Definition): Definition[] {
    const all = new Set([type]);
    for (const each of all) for (const subtype of this.subtypes(each)) all.add(subtype);
    return [...all].slice(1);
  }

  /** Descendants, and for a structural interface every type that has its methods. */
  implementations(type: Definition): Definition[] {
    const implicit = type.has(Flag.Structural) ? this.#satisfying(type) : [];
    return [...new Set([...this.descendants(type), ...implicit])].sort(inSourceOrder);
  }

  /** Whether a value of `type` can stand where `base` is asked for. */
  isSubtype(type: Definition, base: Definition): boolean {
    if (partsOf(this.evaluator, type).includes(base) || this.ancestors(type).includes(base)) return true;
    return base.has(Flag.Structural) && this.#satisfies(type, base);
  }

  /** The members of its name in subtypes and implementations. */
  overrides(member: Definition): Definition[] {
    if (!canBeOverridden(member)) return [];
    return remembered(this.#overrides, member, () =>
      this.#namesakes(member).filter((each) => this.isOverride(each, member)),
    );
  }

  /** The members that it overrides or implements, nearest first. */
  overridden(member: Definition): Definition[] {
    const holder = this.holderOf(member);
    if (!holder) return [];
    const inherited = this.ancestors(holder).flatMap((base) => distinct(ownMembers(this.evaluator, base, member.name)));
    const implicit = remembered(this.#structural, `${member.file.rules.languages[0]} ${member.name}`, () =>
      this.#namesakes(member).filter(({ parent }) => parent.has(Flag.Structural)),
    );
    return [...new Set([...inherited, ...implicit])].filter((each) => this.isOverride(member, each));
  }

  isOverride(member: Definition, base: Definition): boolean {
    const [holder, baseHolder] = [this.holderOf(member), this.holderOf(base)];
    if (!holder || !baseHolder || partsOf(this.evaluator, holder).includes(baseHolder)) return false;
    const { dispatch, overloads } = member.file.rules;
    if (dispatch === 'interfaces' && (!baseHolder.has(Flag.Interface) || member.kind !== Kind.Function)) return false;
    if (member.has(Flag.Static) !== base.has(Flag.Static)) return false;
    if (overloads && !member.hasParametersOf(base)) return false;
    return this.isSubtype(holder, baseHolder);
  }

  #namesakes(member: Definition): Definition[] {
    const files = this.evaluator.project.filesMentioning(member.name, member.file.rules);
    return files.flatMap((file) => distinct(file.definitionsNamed(member.name).filter((each) => each.isMember)));
  }

  #requiredMethods(structural: Definition): Definition[] {
    return remembered(this.#required, structural, () =>
      [structural, ...this.ancestors(structural)].flatMap((each) =>
        each.allChildren().filter(({ kind }) => kind === Kind.Function),
      ),
    );
  }

  #satisfies(type: Definition, structural: Definition): boolean {
    const required = this.#requiredMethods(structural);
    const has = (method: Definition): boolean => {
      const found = declaredMember(this.evaluator, this.#instance(type), method.name);
      return (
        found.kind === 'named' &&
        found.definitions.some((each) => method.has(Flag.Getter) || each.hasParametersOf(method))
      );
    };
    return required.length > 0 && required.every(has);
  }

  /** Starts from the types that declare the rarest method; the others get it by embedding one of those. */
  #satisfying(structural: Definition): Definition[] {
    const count = ({ name }: Definition): number => this.evaluator.project.index.filesDefining(name).length;
    const [rarest] = this.#requiredMethods(structural).toSorted((a, b) => count(a) - count(b));
    const holders = rarest ? this.#namesakes(rarest).flatMap((each) => this.holderOf(each) ?? []) : [];
    const candidates = holders.flatMap((holder) => [holder, ...this.descendants(holder)]);
    return candidates.filter((each) => !each.has(Flag.Interface) && this.#satisfies(each, structural));
  }

  #instance(type: Definition): Instance {
    return plainInstance(this.evaluator, type);
  }
}
