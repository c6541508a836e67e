// Instances of types, and their ancestors.
import { uniqueBy } from '../../platform/collections.js';
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { Definition } from '../model/source-file.js';
import {
  type Env,
  holdsProject,
  type Instance,
  isKnown,
  type Lineage,
  mapOptions,
  type Named,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import { arityOf, ofArity, ofMeaning } from './choose.js';
import type { Evaluator } from './evaluator.js';
import { namespaceOf } from './scopes.js';

/** The nearest are kept. Each type lists all of its own, so a chain costs the square of its length. */
const MAX_ANCESTORS = 200;

export function typeParametersOf(evaluator: Evaluator, generic: Definition): Definition[] {
  return generic.list(Field.TypeParameters).flatMap((expr) => {
    const named = evaluator.evaluate(generic.file, expr);
    return named.kind === 'named'
      ? named.definitions.filter(({ kind }) => kind === Kind.TypeParameter).slice(0, 1)
      : [];
  });
}

/** `outer`, with the type parameters of `generic` set to `args` or to their defaults. */
export function instantiate(evaluator: Evaluator, generic: Definition, args: Value[], outer: Env): Env {
  if (!generic.get(Field.TypeParameters)) return outer;
  const bindings = new Map<Definition, Value>();
  typeParametersOf(evaluator, generic).forEach((parameter, position) => {
    const fallback = parameter.get(Field.Expected);
    const value =
      args[position] ?? (fallback ? evaluator.value(parameter.file, fallback, outer.with(bindings)) : UNKNOWN);
    if (isKnown(value)) bindings.set(parameter, value);
  });
  return outer.with(bindings);
}

/** A value of the type that `type` names. `env` holds the values of type parameters where it is written. */
export function instanceOf(evaluator: Evaluator, type: Value, args: Value[], env: Env): Value {
  return mapOptions(type, (option) => {
    if (option.kind === 'named') return instanceOfNamed(evaluator, option, args, env);
    if (option.kind === 'external') return args.some(holdsProject) ? UNKNOWN : option;
    if (option.kind === 'tuple')
      return mapOptions({ ...option, kind: 'union' }, (part) => instanceOf(evaluator, part, args, env));
    if (option.kind === 'intersection')
      return { ...option, parts: option.parts.map((part) => instanceOf(evaluator, part, args, env)) };
    // What has a construct signature stands for a class.
    const [signature] = option.kind === 'instance' ? evaluator.signatures(option, '@new') : [];
    return signature
      ? evaluator.value(signature.definition.file, signature.definition.get(Field.Type), signature.env)
      : UNKNOWN;
  });
}

function instanceOfNamed(evaluator: Evaluator, named: Named, args: Value[], env: Env): Value {
  const [definition] = ofArity(ofMeaning(named.definitions, 'type'), (named.typeArguments ?? args).length);
  if (!definition) return UNKNOWN;
  const { file, kind } = definition;
  if (kind === Kind.TypeParameter) {
    return (
      env.bindings.get(definition) ??
      evaluator.value(file, definition.get(Field.Type) || definition.get(Field.Expected), env)
    );
  }
  if (kind === Kind.Value)
    return evaluator.memo.step(UNKNOWN, () => instanceOf(evaluator, evaluator.read(named), args, env));
  const own = instantiate(evaluator, definition, named.typeArguments ?? args, named.env);
  if (kind === Kind.TypeAlias) return evaluator.value(file, definition.get(Field.Type), own);
  return { kind: 'instance', definition, env: own, role: named.isSelf ? 'self' : undefined };
}

export function classOf(value: Value): Value {
  return mapOptions(value, (option) => {
    if (option.kind !== 'instance') return option.kind === 'external' ? option : UNKNOWN;
    return { kind: 'named', definitions: [option.definition], env: option.env, isSelf: option.role === 'self' };
  });
}

/** Where a member gives `this`, it gives whatever it was reached through. */
export function forReceiver(evaluator: Evaluator, result: Value, receiver: Value | undefined): Value {
  if (!receiver) return result;
  return mapOptions(result, (option) => {
    if (option.kind === 'intersection')
      return { ...option, parts: option.parts.map((part) => forReceiver(evaluator, part, receiver)) };
    if (option.kind === 'instance' && option.role !== 'self') {
      const selves = [...option.env.bindings].filter(([, value]) => value.kind === 'instance' && value.role === 'self');
      const env = option.env.with(
        new Map(selves.map(([parameter, value]) => [parameter, forReceiver(evaluator, value, receiver)])),
      );
      return env === option.env ? option : { ...option, env };
    }
    const self = option.kind === 'named' && option.isSelf ? instanceOf(evaluator, option, [], option.env) : option;
    if (self.kind !== 'instance' || self.role !== 'self') return option;
    const actual = receiver.kind === 'named' ? instanceOf(evaluator, receiver, [], receiver.env) : receiver;
    if (actual.kind !== 'instance' || !asAncestor(evaluator, actual, self.definition)) return option;
    const instance: Instance = actual.role === 'super' ? { ...actual, role: 'self' } : actual;
    return option.kind === 'named' ? classOf(instance) : instance;
  });
}

/** All the declarations that make up a type: merged interfaces, partial and reopened classes. Itself first. */
export function partsOf(evaluator: Evaluator, type: Definition): Definition[] {
  if (type.has(Flag.Local) || type.kind !== Kind.Type) return [type];
  return evaluator.memo.once(evaluator.parts, type, [type], () => {
    const { rules } = type.file;
    const shared = type.has(Flag.Private) ? undefined : namespaceOf(evaluator, type.parent);
    const found = shared ? evaluator.member(shared, type.name, rules) : UNKNOWN;
    const twins = found.kind === 'named' ? found.definitions : type.parent.children(type.name);
    const more = evaluator.project.modulesOf(type.file).partsOf?.(type, evaluator) ?? [];
    const types = [...new Set([type, ...twins, ...more])].filter(({ kind }) => kind === Kind.Type);
    return ofArity(types, arityOf(type));
  });
}

/** The types that a type names as its bases. */
export function basesOf(evaluator: Evaluator, { definition, env }: Instance): Value[] {
  const flatten = (base: Value): Value[] =>
    base.kind === 'intersection' || base.kind === 'union' ? base.parts.flatMap(flatten) : [base];
  const blocks = evaluator.project.modulesOf(definition.file).extensionsOf?.(definition, evaluator) ?? [];
  return [...blocks, ...partsOf(evaluator, definition)].flatMap((part) =>
    evaluator.values(part.file, part.get(Field.Bases), env).flatMap(flatten),
  );
}

export function lineageOf(evaluator: Evaluator, instance: Instance): Lineage {
  const { definition, env } = instance;
  return evaluator.memo.once(env.lineages, definition, evaluator.noLineage, () => {
    const own = partsOf(evaluator, definition).map((part): Instance => ({ kind: 'instance', definition: part, env }));
    const bases = definition.kind === Kind.Type ? basesOf(evaluator, instance) : [];
    const inherited = bases.map((base) =>
      base.kind === 'instance' ? lineageOf(evaluator, base) : { types: [], others: [base] },
    );
    const chains = inherited.map(({ types }) => types);
    const ancestors = definition.file.rules.baseOrder === 'shallowest' ? byDepth(chains) : sharedLast(chains.flat());
    return { types: [...own, ...ancestors.slice(0, MAX_ANCESTORS)], others: inherited.flatMap(({ others }) => others) };
  });
}

/** A base that several share comes after all of them, as in Python's method resolution order. */
function sharedLast(types: Instance[]): Instance[] {
  return types.length < 2 ? types : uniqueBy(types.toReversed(), ({ definition }) => definition).reverse();
}

function byDepth(chains: Instance[][]): Instance[] {
  const ranked = chains.flatMap((chain) => chain.map((type, depth) => ({ type, depth })));
  const types = ranked.sort((a, b) => a.depth - b.depth).map(({ type }) => type);
  return sharedLast(types.reverse()).reverse();
}

/** The instance seen as one of its ancestors, or itself; undefined if it does not descend from it. */
export function asAncestor(evaluator: Evaluator, instance: Instance, ancestor: Definition): Instance | undefined {
  if (instance.definition === ancestor) return instance;
  return lineageOf(evaluator, instance).types.find(({ definition }) => definition === ancestor);
}

export function plainInstance(evaluator: Evaluator, definition: Definition): Instance {
  return { kind: 'instance', definition, env: evaluator.plain };
}

/** The type, or other definition, that a member belongs to. */
export function holderOf(evaluator: Evaluator, member: Definition): Definition | undefined {
  if (!member.ownerExpr) return member.parent.kind === Kind.Type ? member.parent : undefined;
  const owner = evaluator.evaluate(member.file, member.ownerExpr);
  return owner.kind === 'instance' ? owner.definition : owner.kind === 'named' ? owner.definitions[0] : undefined;
}
