// Picks among the declarations that share a name.
import { groupBy } from '../../platform/collections.js';
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Project } from '../model/project.js';
import type { Definition, SourceFile } from '../model/source-file.js';

export type Meaning = 'value' | 'type';

export function isTypeLike({ kind }: Definition): boolean {
  return kind === Kind.Type || kind === Kind.TypeAlias || kind === Kind.TypeParameter;
}

function isValueLike(definition: Definition): boolean {
  const { kind } = definition;
  return kind === Kind.Function || kind === Kind.Value || (kind === Kind.Type && !definition.has(Flag.Interface));
}

/** TypeScript and C let a type and a value share a name. */
export function ofMeaning(definitions: Definition[], meaning: Meaning): Definition[] {
  return preferring(definitions, meaning === 'type' ? isTypeLike : isValueLike);
}

export const arityOf = (type: Definition): number => type.list(Field.TypeParameters).length;

/** Of types that share a name, those that take `count` type arguments, where the language tells them apart so. */
export function ofArity(definitions: Definition[], count: number): Definition[] {
  return definitions[0]?.file.rules.typesByArity
    ? preferring(definitions, (each) => each.kind !== Kind.Type || arityOf(each) === count)
    : definitions;
}

/** Java lets a field share a method's name. Outside a call the name means the field. */
export function fieldsFirst(definitions: Definition[]): Definition[] {
  return definitions[0]?.file.rules.overloads
    ? preferring(definitions, (each) => each.kind === Kind.Value || each.has(Flag.Getter))
    : definitions;
}

/** Those that pass the test, or all if none does. */
export function preferring<Item>(items: Item[], test: (item: Item) => boolean): Item[] {
  const passing = items.length > 1 ? items.filter(test) : items;
  return passing.length > 0 ? passing : items;
}

/** The one that stands for all the declarations of a name in one scope: overloads, a getter and setter, assignments. */
function principal(group: Definition[]): Definition {
  const bodies = group.filter((each) => each.kind !== Kind.Value && !each.has(Flag.Signature));
  const first = group.find((each) => each.has(Flag.Getter)) ?? (group.every(isTypeLike) ? group[0] : undefined);
  const body = preferring(bodies, (each) => !each.has(Flag.Optional)).at(-1);
  return first ?? body ?? group.find((each) => each.has(Flag.Annotated)) ?? group[0]!;
}

/** One definition for each thing that these declare. */
export function distinct(definitions: Definition[]): Definition[] {
  if (definitions.length < 2) return definitions;
  const groups = groupBy(definitions, (each) => {
    const standsAlone =
      each.has(Flag.Local) ||
      (each.ownerExpr && each.kind !== Kind.Value) ||
      (each.file.rules.overloads && each.kind === Kind.Function);
    const isTwin = (other: Definition): boolean => other.parent === each.parent && arityOf(other) === arityOf(each);
    const hasArity = each.kind === Kind.Type && each.file.rules.typesByArity;
    return standsAlone ? each : hasArity ? definitions.find(isTwin)! : each.parent;
  });
  return [...groups.values()].map(principal);
}

/** Of definitions that all fit a use in `from`, those that it most likely means. */
export function nearest(project: Project, definitions: Definition[], from: SourceFile): Definition[] {
  if (definitions.length < 2) return definitions;
  const bodies = distinct(preferring(definitions, (each) => !each.has(Flag.Signature)));
  const own = preferring(bodies, ({ file }) => file === from);
  return own.length > 1 ? (project.modulesOf(from).prefer?.(own, from) ?? own) : own;
}
