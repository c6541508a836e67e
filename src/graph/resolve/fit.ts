// Whether a value fits a type, as far as can be told.
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Definition } from '../model/source-file.js';
import { type Instance, isKnown, optionsOf, unionOf, type Value } from '../model/values.js';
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
  if (wanted.kind === 'named' && wanted.definitions[0]?.kind === Kind.Function) {
    return actual.kind === 'named' ? Fit.Subtype : isClosed(evaluator, actual) ? Fit.No : Fit.Maybe;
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
  return isOpen || (isShape && !actual.definition.file.isLibrary) || /^Itera/.test(wanted.definition.name)
    ? Fit.Maybe
    : Fit.No;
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

/** `value` where a test has shown it to be a `type`. */
export function narrowed(evaluator: Evaluator, value: Value, type: Value): Value {
  if (!isKnown(type)) return value;
  const fitting = optionsOf(value).filter((option) => fitOf(evaluator, option, type) > Fit.Maybe);
  if (fitting.length > 0) return unionOf(fitting);
  const [only, other] = optionsOf(type);
  const isUnrelated =
    value.kind === 'instance' && only?.kind === 'instance' && !other && !asAncestor(evaluator, only, value.definition);
  return isUnrelated ? { kind: 'intersection', parts: [value, type] } : type;
}

/** `value` where a test has shown it to be no `type`. */
export function excluded(evaluator: Evaluator, value: Value, type: Value): Value {
  if (value.kind !== 'union' || !isKnown(type)) return value;
  const rest = value.parts.filter((option) => fitOf(evaluator, option, type) <= Fit.Maybe);
  return rest.length > 0 ? unionOf(rest) : value;
}
