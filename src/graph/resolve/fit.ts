// Whether a value fits a type, as far as can be told.
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Definition } from '../model/source-file.js';
import { type Instance, isKnown, type Value } from '../model/values.js';
import type { Evaluator } from './evaluator.js';
import { asAncestor, instanceOf, lineageOf } from './types.js';

export enum Fit {
  No = -1,
  Maybe,
  Subtype,
  Exact,
}

export function fitOf(evaluator: Evaluator, actual: Value, wanted: Value): Fit {
  if (actual.kind === 'union') return Math.max(...actual.parts.map((part) => fitOf(evaluator, part, wanted)));
  if (wanted.kind === 'union') return Math.max(...wanted.parts.map((part) => fitOf(evaluator, actual, part)));
  if (wanted.kind === 'intersection') return Math.min(...wanted.parts.map((part) => fitOf(evaluator, actual, part)));
  if (wanted.kind === 'literal') {
    if (actual.kind === 'literal') return actual.text === wanted.text ? Fit.Exact : Fit.No;
    return actual.kind === 'instance' && actual.definition.name !== 'string' ? Fit.No : Fit.Maybe;
  }
  if (actual.kind === 'literal' && wanted.kind === 'instance')
    return wanted.definition.name === 'string' ? Fit.Subtype : isShapeType(wanted.definition) ? Fit.Maybe : Fit.No;
  if (actual.kind === 'intersection')
    return actual.parts.some((part) => fitOf(evaluator, part, wanted) > Fit.Maybe) ? Fit.Subtype : Fit.Maybe;
  if (wanted.kind === 'named' && wanted.definitions[0]?.kind === Kind.Function) {
    return actual.kind === 'named'
      ? Fit.Subtype
      : actual.kind === 'literal' || isClosed(evaluator, actual)
        ? Fit.No
        : Fit.Maybe;
  }
  if (wanted.kind === 'named' && actual.kind === 'named' && actual.definitions[0]?.kind === Kind.Type) {
    const instance = (type: Value): Value => instanceOf(evaluator, type, [], evaluator.plain);
    return fitOf(evaluator, instance(actual), instance(wanted));
  }
  if (wanted.kind !== 'instance') return Fit.Maybe;
  const isShape = isShapeType(wanted.definition);
  if (actual.kind === 'named') return isShape ? Fit.Maybe : Fit.No;
  if (actual.kind === 'tuple') return wanted.definition.file.isLibrary || isShape ? Fit.Maybe : Fit.No;
  if (actual.kind !== 'instance') return Fit.Maybe;
  if (actual.definition === wanted.definition) return Fit.Exact;
  if (asAncestor(evaluator, actual, wanted.definition)) return Fit.Subtype;
  const isOpen = lineageOf(evaluator, actual).others.length > 0;
  if (isShape && !isOpen && lacksMember(evaluator, actual, wanted.definition)) return Fit.No;
  return isOpen || (isShape && !actual.definition.file.isLibrary) || /^Itera/.test(wanted.definition.name)
    ? Fit.Maybe
    : Fit.No;
}

/** An object literal's plain data is not recorded, so only a declared type can be seen to lack a member. */
function lacksMember(evaluator: Evaluator, actual: Instance, shape: Definition): boolean {
  const { definition } = actual;
  if (definition.file.isLibrary || shape.file.isLibrary) return false;
  const isLiteral = !definition.name && !definition.has(Flag.Interface);
  const required = shape
    .allChildren()
    .filter(
      (each) => !each.has(Flag.Optional) && /^[^@[]/.test(each.name) && (!isLiteral || each.kind === Kind.Function),
    );
  return required.some(({ name }) => !isKnown(evaluator.member(actual, name, definition.file.rules)));
}

/** Whether values can fit a type without naming it as a base. */
function isShapeType(type: Definition): boolean {
  return (
    type.has(Flag.Structural | Flag.Local) ||
    (type.has(Flag.Interface) && !type.file.rules.overloads) ||
    type.name === 'Record'
  );
}

/** An instance that cannot be called. */
function isClosed(evaluator: Evaluator, value: Value): value is Instance {
  return (
    value.kind === 'instance' &&
    lineageOf(evaluator, value).others.length === 0 &&
    evaluator.signatures(value, '@call').length === 0
  );
}

export function takesCount(callable: Definition, count: number): boolean {
  return (
    count >= callable.get(Field.Required) &&
    (callable.has(Flag.Variadic) || count <= callable.list(Field.Parameters).length)
  );
}
