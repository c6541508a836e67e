// How well an argument suits a parameter in Java and C#. What cannot be told scores the same as `Object` does, so a
// call that may mean either of two overloads stays ambiguous.
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Definition } from '../../graph/model/source-file.js';
import { type Instance, optionsOf, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Fit, takesCount } from '../../graph/resolve/fit.js';
import { asAncestor, instanceOf, lineageOf } from '../../graph/resolve/types.js';

/** Each widens to those after it. */
const NUMBERS = ['byte', 'short', 'char', 'int', 'long', 'float', 'double'];
const BOXES: Record<string, string | undefined> = {
  Byte: 'byte',
  Short: 'short',
  Character: 'char',
  Integer: 'int',
  Long: 'long',
  Float: 'float',
  Double: 'double',
  Boolean: 'boolean',
};
const BOXED = Fit.Subtype / 2;
/** The step between a type and one that is a little more specific. */
const STEP = 1 / 64;

const isPrimitive = ({ name, file }: Definition): boolean =>
  file.isLibrary && (name === 'boolean' || NUMBERS.includes(name));
const isObject = ({ name, file }: Definition): boolean => file.isLibrary && name === 'Object';

/** A library type with no subtypes, whose ancestors are all described. */
function isFinal(type: Definition): boolean {
  return (
    isPrimitive(type) || (type.file.isLibrary && (type.name in BOXES || /^(?:String|Class|array)$/.test(type.name)))
  );
}

/** A type of which only the name is known. */
function isForeign({ file }: Definition, evaluator: Evaluator): boolean {
  return file.isLibrary && file !== evaluator.project.library(file.rules);
}

export function conversionFit(actual: Value, wanted: Value, evaluator: Evaluator): number {
  if (wanted.kind === 'union') return Math.max(...wanted.parts.map((part) => conversionFit(actual, part, evaluator)));
  // The type of `a ? b : c` is one that both fit.
  if (actual.kind === 'union') return Math.min(...actual.parts.map((part) => conversionFit(part, wanted, evaluator)));
  if (actual.kind === 'intersection') return combinedFit(actual.parts, wanted, evaluator);
  const callable = actual.kind === 'named' ? actual.definitions.find(({ kind }) => kind === Kind.Function) : undefined;
  if (callable) return functionFit(callable, wanted, evaluator);
  if (wanted.kind === 'named')
    return actual.kind === 'instance' && !isForeign(actual.definition, evaluator) ? Fit.No : Fit.Maybe;
  if (wanted.kind !== 'instance' || isObject(wanted.definition)) return Fit.Maybe;
  if (actual.kind === 'instance') return instanceFit(actual, wanted, evaluator);
  if (actual.kind === 'nothing') return isPrimitive(wanted.definition) ? Fit.No : Fit.Subtype;
  return actual.kind === 'external' && !wanted.definition.file.isLibrary && !hasConversions(wanted)
    ? Fit.No
    : Fit.Maybe;
}

/** The first of three parts is what the project's own operator gives, if there is one. */
function operandsOf(parts: Value[]): Value[] {
  const meant = parts.length === 3 ? (parts[0]!.kind === 'instance' ? parts.slice(0, 1) : parts.slice(1)) : parts;
  return meant.flatMap((each) => (each.kind === 'intersection' ? operandsOf(each.parts) : [each]));
}

/** The bounds of a type variable, or the operands of arithmetic, whose result has the type of the widest. */
function combinedFit(parts: Value[], wanted: Value, evaluator: Evaluator): number {
  const types = operandsOf(parts).map((each) => (each.kind === 'instance' ? each : undefined));
  const names = types.map((each) => BOXES[each?.definition.name ?? ''] ?? each?.definition.name ?? '');
  const text = types[names.indexOf('String')];
  if (text) return conversionFit(text, wanted, evaluator);
  if (names.includes('')) return Fit.Maybe;
  if (!names.every((name) => NUMBERS.includes(name)))
    return Math.max(...types.map((each) => conversionFit(each!, wanted, evaluator)));
  const widest = NUMBERS.findLast((name) => name === 'int' || names.includes(name))!;
  const result = instanceOf(evaluator, evaluator.builtin(types[0]!.definition.file.rules, widest), [], evaluator.plain);
  return conversionFit(result, wanted, evaluator);
}

function hasConversions({ definition }: Instance): boolean {
  return definition.children('@implicit').length > 0;
}

function functionFit(callable: Definition, wanted: Value, evaluator: Evaluator): number {
  if (wanted.kind !== 'named' && wanted.kind !== 'instance') return Fit.Maybe;
  const signature =
    wanted.kind === 'named' ? wanted.definitions[0] : evaluator.signatures(wanted, '@call')[0]?.definition;
  if (!signature) {
    const isOpen =
      wanted.kind === 'instance' && (wanted.definition.has(Flag.Interface) || isForeign(wanted.definition, evaluator));
    return isOpen ? Fit.Maybe : Fit.No;
  }
  const isLambda = !callable.name;
  return isLambda && !takesCount(callable, signature.list(Field.Parameters).length) ? Fit.No : Fit.Subtype;
}

function instanceFit(actual: Instance, wanted: Instance, evaluator: Evaluator): number {
  const [from, to] = [actual.definition, wanted.definition];
  if (isPrimitive(to)) return primitiveFit(from, to.name);
  if (
    isPrimitive(from) &&
    to.file.isLibrary &&
    (BOXES[to.name] === from.name || (to.name === 'Number' && from.name !== 'boolean' && from.name !== 'char'))
  )
    return BOXED;
  if (from.name === 'items' && from.file.isLibrary) return collectionFit(actual, wanted, evaluator);
  const ancestor = asAncestor(evaluator, actual, to);
  if (ancestor && argumentsClash(ancestor, wanted, evaluator)) return Fit.No;
  if (ancestor) return from === to ? Fit.Exact : Fit.Subtype + STEP * lineageOf(evaluator, wanted).types.length;
  if (hasConversions(wanted) || hasConversions(actual)) return Fit.Maybe;
  const { types, others } = lineageOf(evaluator, actual);
  if (isFinal(to) || (isFinal(from) && others.length === 0)) return Fit.No;
  if (!to.file.isLibrary)
    return !from.file.isLibrary &&
      others.includes(UNKNOWN) &&
      !types.some(({ definition }) => isForeign(definition, evaluator))
      ? Fit.Maybe
      : Fit.No;
  const isDescribed = (type: Definition): boolean => isObject(type) || !type.file.isLibrary;
  const isOpen =
    others.length > 0 || (isForeign(to, evaluator) && !types.every(({ definition }) => isDescribed(definition)));
  return isOpen ? Fit.Maybe : Fit.No;
}

/** C#'s `[a, b]` becomes any collection that can hold its items. */
function collectionFit(items: Instance, wanted: Instance, evaluator: Evaluator): number {
  if (isForeign(wanted.definition, evaluator)) return Fit.Maybe;
  const { rules } = items.definition.file;
  const { types } = lineageOf(evaluator, wanted);
  if (!types.some(({ definition }) => definition.name === 'IEnumerable') || wanted.definition.name === 'String')
    return Fit.No;
  return conversionFit(
    evaluator.operator(items, '@each', rules),
    evaluator.operator(wanted, '@each', rules),
    evaluator,
  );
}

function primitiveFit(from: Definition, to: string): number {
  const name = from.file.isLibrary ? (BOXES[from.name] ?? from.name) : '';
  const widening = NUMBERS.includes(name) && to !== 'char' ? NUMBERS.indexOf(to) - NUMBERS.indexOf(name) : -1;
  if (name !== to && widening <= 0) return Fit.No;
  // Unboxing is tried only after every conversion to a supertype, `Object` included.
  if (name !== from.name) return -STEP * (1 + Math.max(widening, 0));
  return name === to ? Fit.Exact : Fit.Subtype - STEP * widening;
}

/** `List<String>` is no `List<Cart>`. */
function argumentsClash(actual: Instance, wanted: Instance, evaluator: Evaluator): boolean {
  const { file } = wanted.definition;
  return wanted.definition.list(Field.TypeParameters).some((expr) => {
    const [given, asked] = [actual, wanted].map(({ env }) => env.bindings.get(file.definition(file.a(expr))));
    // Java's wildcards are not recorded, so either may be the wider one.
    const isApart = (a: Value, b: Value): boolean =>
      optionsOf(a).every(
        (each) =>
          each.kind === 'instance' &&
          evaluator.memo.step({ fit: 0 }, () => ({ fit: conversionFit(each, b, evaluator) })).fit === Fit.No,
      );
    return given !== undefined && asked !== undefined && isApart(given, asked) && isApart(asked, given);
  });
}
