// What the rules of Java and C# have in common: methods are looked up apart from fields, and overloads are told
// apart by the types of their arguments.
import { remembered } from '../../platform/collections.js';
import { type Expr, Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { libraryUses } from '../../graph/model/library.js';
import type { LanguageRules, ModuleSystem, WrittenCall } from '../../graph/model/rules.js';
import { type Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, mapOptions, type Value } from '../../graph/model/values.js';
import { preferring } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Fit, takesCount } from '../../graph/resolve/fit.js';
import { lookUp } from '../../graph/resolve/scopes.js';
import { conversionFit } from './managed-fit.js';
import { closest } from './package-rules.js';
import { isMethod } from './typed/extensions.js';

/** Capitals alone are a constant. */
const TYPE_NAME = /^[A-Z]\w*[a-z]\w*$|^UR[IL]$|^UUID$/;

/** Whether a written type has a type parameter in it. */
function mentions(file: SourceFile, type: Expr, variable: number): boolean {
  const [op, a, b] = [file.op(type), file.a(type), file.b(type)];
  const inAny = (types: Expr[]): boolean => types.some((each) => mentions(file, each, variable));
  if (op === Op.Instance) return inAny([a, ...file.list(b)]);
  if (op === Op.Union || op === Op.Tuple) return inAny(file.list(a));
  if (op !== Op.Declared) return false;
  const declared = file.definition(a);
  return (
    a === variable || (isMethod(declared) && inAny([declared.get(Field.Type), ...declared.list(Field.Parameters)]))
  );
}

/** In C# a call gives all the type arguments, or none if the arguments reveal them. Java infers them from anywhere. */
function takesTypeArguments(callable: Definition, { file, call }: WrittenCall): boolean {
  const variables = callable.list(Field.TypeParameters);
  const callee = file.a(call);
  if (file.op(callee) === Op.Apply) return variables.length === file.list(file.b(callee)).length;
  if (file.uses.language !== 'csharp') return true;
  const parameters = callable.list(Field.Parameters);
  return variables.every((each) => parameters.some((type) => mentions(callable.file, type, callable.file.a(each))));
}

/** Of the members that share a name, those that a call can mean. */
function methodsFirst(found: Value, written: WrittenCall): Value {
  return mapOptions(found, (option) => {
    if (option.kind !== 'named') return option;
    // An explicit implementation of an interface's method is reached only through the interface.
    const methods = preferring(
      preferring(option.definitions, (each) => !each.has(Flag.Private)),
      isMethod,
    );
    return { ...option, definitions: preferring(methods, (each) => takesTypeArguments(each, written)) };
  });
}

/** Stand-ins for types of which only the name is known. */
export function foreignTypes(rules: LanguageRules): ModuleSystem['foreignType'] {
  const known = new Map<string, Definition | undefined>();
  // Type arguments pass through its base, so that `Box<Cart>` is not taken to hold nothing of the project.
  const describe = (name: string): Definition | undefined =>
    new SourceFile('', libraryUses({ [`${name}<A, B, C>: external<A, B, C>`]: {} }), rules).top.children(name)[0];
  return (name) => (TYPE_NAME.test(name) ? remembered(known, name, () => describe(name)) : undefined);
}

/** A field of an inner class does not hide a method of the class around it. */
function beyondFields(found: Value, { file, subject }: WrittenCall, evaluator: Evaluator): Value {
  if (file.uses.language !== 'java' || file.op(subject) !== Op.Name) return found;
  const isField = (value: Value): boolean => value.kind === 'named' && !value.definitions.some(isMethod);
  for (let scope = file.definition(file.b(subject)); scope.kind !== Kind.File && isField(found); scope = scope.parent) {
    found = lookUp(evaluator, scope.parent, file.name(file.a(subject)));
  }
  return found;
}

/** Where none of the project's overloads takes that many arguments, the call is of one that a library's base declares. */
function takesNone(found: Value, { file, call }: WrittenCall): boolean {
  if (found.kind !== 'named' || found.firstArgument || found.isRun || file.uses.language === 'scala') return false;
  const count = file.list(file.b(call)).length;
  return found.definitions.every((each) => isMethod(each) && each.isMember && !takesCount(each, count));
}

/** Java turns to a variadic method only if no other suits. */
function fixedFirst(found: Value, { file, call, env }: WrittenCall, evaluator: Evaluator): Value {
  if (found.kind !== 'named' || file.uses.language !== 'java' || found.definitions.length < 2) return found;
  const fixed = found.definitions.filter((each) => !each.has(Flag.Variadic));
  if (fixed.length === found.definitions.length) return found;
  const args = evaluator.values(file, file.b(call), env);
  const isSettled =
    args.every(({ kind }) => kind === 'instance') && fixed.some((each) => accepts(each, args, evaluator));
  return isSettled ? { ...found, definitions: fixed } : found;
}

function accepts(callable: Definition, args: Value[], evaluator: Evaluator): boolean {
  const parameters = callable.list(Field.Parameters).slice(0, args.length);
  const fits = parameters.map((type, at) => conversionFit(args[at]!, evaluator.value(callable.file, type), evaluator));
  return takesCount(callable, args.length) && !fits.includes(Fit.No);
}

export function managedModules(
  rules: LanguageRules,
): Pick<ModuleSystem, 'foreignType' | 'callee' | 'fit' | 'prefer' | 'stemsOf'> {
  return {
    foreignType: foreignTypes(rules),
    callee(found, written, evaluator) {
      const methods = methodsFirst(beyondFields(found, written, evaluator), written);
      return takesNone(methods, written) ? EXTERNAL : fixedFirst(methods, written, evaluator);
    },
    fit: conversionFit,
    prefer: (rivals, from) =>
      new Set(rivals.map(({ qualifiedName }) => qualifiedName)).size > 1 ? rivals : closest(rivals, from),
    stemsOf: () => [],
  };
}
