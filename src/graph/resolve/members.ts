// Finds `value.name`.
import { Flag, Kind } from '../../syntax/uses/facts.js';
import { parentPath } from '../../files/paths.js';
import type { LanguageRules } from '../model/rules.js';
import { type Definition, nameIn } from '../model/source-file.js';
import {
  EXTERNAL,
  firstKnown,
  holdsProject,
  type Instance,
  isKnown,
  mapOptions,
  type Named,
  unionOf,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import { arityOf, ofMeaning, preferring } from './choose.js';
import { mappedMember } from './computed-types.js';
import type { Evaluator } from './evaluator.js';
import { inferred } from './infer.js';
import { followAliases, inNamespaceBlock, moduleMember } from './scopes.js';
import { holderOf, instanceOf, lineageOf, partsOf } from './types.js';

/** `rules` are those of the code that asks. */
export function memberOf(evaluator: Evaluator, value: Value, name: string, rules: LanguageRules): Value {
  switch (value.kind) {
    case 'union':
      return unionOf(value.parts.map((part) => memberOf(evaluator, part, name, rules)));
    case 'intersection': {
      const found = value.parts.map((part) => memberOf(evaluator, part, name, rules));
      return (
        found.find(holdsProject) ??
        found.find(({ kind }) => kind === 'named') ??
        (value.parts.includes(UNKNOWN) ? UNKNOWN : firstKnown(found, (each) => each))
      );
    }
    case 'mapped':
      return evaluator.memo.step(UNKNOWN, () => mappedMember(evaluator, value, name));
    case 'literal':
      return EXTERNAL;
    case 'tuple':
      return memberOf(evaluator, evaluator.sequence(value.parts, rules), name, rules);
    case 'instance':
      return instanceMember(evaluator, value, name);
    case 'named':
      return namedMember(evaluator, value, name, rules);
    case 'module':
    case 'namespace':
      return moduleMember(evaluator, value, name, rules);
    default:
      return value;
  }
}

const isField = (member: Definition): boolean => member.isPlainData && !member.has(Flag.Static);

/**
 * Only a method or a static member has its definition outside the type. Looking for one of a field such as `dev` would
 * read thousands of files. A class with methods may declare more through a macro.
 */
function mayDefineOutside(holder: Definition, declared: Definition[]): boolean {
  const isDefinedApart = (member: Definition): boolean => member.kind === Kind.Function || member.has(Flag.Static);
  return (declared.length > 0 ? declared : holder.allChildren()).some(isDefinedApart);
}

/** The members of one name that a type declares itself, in its body or attached from outside. */
export function ownMembers(evaluator: Evaluator, holder: Definition, name: string): Definition[] {
  const { file } = holder;
  const { extensions, prototypes, fieldsApart, overloads } = file.rules;
  if (name.startsWith('.')) return holder.children(name.slice(1)).filter(isField);
  const children = holder.kind === Kind.Type ? holder.children(name) : [];
  const inside = fieldsApart && !file.isLibrary ? children.filter((each) => !isField(each)) : children;
  const isComplete = inside.length > 0 && !prototypes && !(overloads && extensions);
  if (isComplete || holder.has(Flag.Local) || (prototypes && file.isLibrary)) return inside;
  if (prototypes && !mayDefineOutside(holder, inside)) return inside;
  const blocks = evaluator.project.modulesOf(file).extensionsOf?.(holder, evaluator);
  if (blocks) return [...inside, ...blocks.flatMap((block) => block.children(name))];
  const folder = extensions === 'folder' ? parentPath(file.localPath) : undefined;
  const isNear = !extensions || (file.isLibrary && extensions === 'folder');
  const files = isNear ? [file] : evaluator.project.of(file).filesDefining(name, file.rules, folder);
  // In one folder nothing is imported under another name, so most namesakes need no resolving.
  const mayBelong = ({ file: home, ownerExpr }: Definition): boolean =>
    ownerExpr !== 0 && (folder === undefined || nameIn(home, ownerExpr) === holder.name);
  const attached = files.flatMap((each) => each.definitionsNamed(name).filter(mayBelong));
  return [...inside, ...attached.filter((each) => holderOf(evaluator, each) === holder)];
}

/** A member that the type or an ancestor declares. */
export function declaredMember(
  evaluator: Evaluator,
  instance: Instance,
  name: string,
  receiver: Value = instance,
): Value {
  const skipped = instance.role === 'super' ? partsOf(evaluator, instance.definition) : [];
  const wantsStatic = receiver.kind === 'named';
  let found: { named: Named; holder: Definition } | undefined;
  for (const holder of lineageOf(evaluator, instance).types) {
    const { definition } = holder;
    // Only the other parts of one type, and a base's further overloads, add to what is found.
    const { overloads, prototypes } = definition.file.rules;
    if (found && !(overloads && !prototypes) && !partsOf(evaluator, found.holder).includes(definition)) break;
    const own = skipped.includes(definition) ? [] : ownMembers(evaluator, definition, name);
    const definitions = preferring(own, (each) => each.has(Flag.Static) === wantsStatic);
    const nearer = found?.named.definitions;
    if (nearer) nearer.push(...definitions.filter((each) => !isHidden(each, nearer)));
    else if (definitions[0]) {
      const env = envFor(evaluator, definitions[0], holder);
      found = { named: { kind: 'named', definitions: [...definitions], env, receiver }, holder: definition };
    }
  }
  return found ? followAliases(evaluator, found.named) : UNKNOWN;
}

/** Whether a nearer member overrides this one. Parameter types are compared by their written names. */
function isHidden(member: Definition, nearer: Definition[]): boolean {
  const isSameType = ({ parent }: Definition): boolean =>
    parent.name === member.parent.name && arityOf(parent) === arityOf(member.parent);
  return nearer.some((each) => !isSameType(each) && each.hasParametersOf(member));
}

/** An attached member has type parameters of its own, as in `func (q *Queue[E]) Pop() E`. */
function envFor(evaluator: Evaluator, member: Definition, holder: Instance): Instance['env'] {
  if (!member.ownerExpr || holder.env.bindings.size === 0) return holder.env;
  return inferred(evaluator, member.file, [[member.ownerExpr, () => holder]], holder.env);
}

function instanceMember(evaluator: Evaluator, instance: Instance, name: string, receiver: Value = instance): Value {
  const declared = declaredMember(evaluator, instance, name, receiver);
  if (isKnown(declared)) return declared;
  const { rules } = instance.definition.file;
  const { types, others } = lineageOf(evaluator, instance);
  const fromOthers = others.map((other) => evaluator.member(other, name, rules));
  const inherited = fromOthers.find((each) => each.kind === 'named' || holdsProject(each));
  if (inherited || name.startsWith('@')) return inherited ?? firstKnown(fromOthers, (each) => each);
  const target = rules.fieldsApart ? pointeeOf(evaluator, instance) : undefined;
  if (target) return evaluator.member(target, name, rules);
  const dynamic = spelled(evaluator, instance, '@missing');
  if (dynamic) return dynamic;
  const isFromLibrary = fromOthers.some(isKnown) || types.some(({ definition }) => definition.file.isLibrary);
  return isFromLibrary && !others.includes(UNKNOWN) ? EXTERNAL : UNKNOWN;
}

/** What a smart pointer or an iterator points to; undefined for any other instance. */
function pointeeOf(evaluator: Evaluator, instance: Instance): Value | undefined {
  const declared = declaredMember(evaluator, instance, '@deref');
  return isKnown(declared) ? evaluator.read(declared) : spelled(evaluator, instance, '@deref');
}

/** A member of a class, a function or a namespace, or of what a variable holds. */
function namedMember(evaluator: Evaluator, named: Named, name: string, rules: LanguageRules): Value {
  const blocks = named.definitions.filter(({ kind }) => kind === Kind.Namespace);
  const inBlock = firstKnown(blocks, (block) => inNamespaceBlock(evaluator, block, name));
  const [definition] = ofMeaning(named.definitions, 'value');
  if (isKnown(inBlock) || !definition) return inBlock;
  const attached = definition.kind === Kind.Type ? [] : ownMembers(evaluator, definition, name);
  if (attached.length > 0) return { kind: 'named', definitions: attached, env: named.env };

  const held = evaluator.read(named);
  if (held !== named) {
    const found = evaluator.member(held, name, rules);
    // In the place of a type, `Shape.Circle` may mean the type that shares the variable's name.
    return isKnown(found) || named.definitions.length === 1 ? found : staticMember(evaluator, named, name, rules);
  }
  if (definition.kind === Kind.Function) return name === 'bind' ? boundAgain(evaluator, named, rules) : EXTERNAL;
  return definition.kind === Kind.Namespace ? UNKNOWN : staticMember(evaluator, named, name, rules);
}

/** `f.bind(x)` is `f` again. */
function boundAgain(evaluator: Evaluator, target: Named, rules: LanguageRules): Value {
  return memberOf(
    evaluator,
    instanceOf(evaluator, evaluator.builtin(rules, 'Function'), [target], evaluator.plain),
    'bind',
    rules,
  );
}

function staticMember(evaluator: Evaluator, named: Named, name: string, rules: LanguageRules): Value {
  return mapOptions(instanceOf(evaluator, named, [], named.env), (type) => {
    if (type.kind === 'instance') return instanceMember(evaluator, type, name, named);
    return type.kind === 'named' ? UNKNOWN : memberOf(evaluator, type, name, rules);
  });
}

/** An operator that the language spells with real members; undefined if the type has none of them. */
function spelled(evaluator: Evaluator, instance: Instance, operator: string): Value | undefined {
  const { rules } = instance.definition.file;
  for (const chain of rules.operators?.[operator as '@call'] ?? []) {
    const steps = chain.split(' ');
    if (!isKnown(declaredMember(evaluator, instance, steps[0]!.replace('()', '')))) continue;
    return steps.reduce<Value>((value, step) => {
      if (step.startsWith('@')) return operatorOf(evaluator, value, step, rules);
      const member = memberOf(evaluator, value, step.replace('()', ''), rules);
      return step.endsWith('()') ? evaluator.called(member, rules) : evaluator.read(member);
    }, instance);
  }
  return undefined;
}

/** What indexing, iterating, awaiting or entering a value gives. */
export function operatorOf(evaluator: Evaluator, value: Value, operator: string, rules: LanguageRules): Value {
  return mapOptions(value, (option) => {
    if (operator === '@pointee') return (option.kind === 'instance' && pointeeOf(evaluator, option)) || option;
    if (option.kind === 'named' || option.kind === 'module') return operator === '@await' ? option : UNKNOWN;
    const declared = memberOf(evaluator, option, operator, rules);
    if (declared.kind === 'named')
      return operator === '@call' || operator === '@new' ? declared : evaluator.read(declared);
    const result =
      option.kind === 'instance'
        ? evaluator.memo.step(UNKNOWN, () => spelled(evaluator, option, operator) ?? UNKNOWN)
        : UNKNOWN;
    if (isKnown(result)) return result;
    const target = option.kind === 'instance' && rules.fieldsApart ? pointeeOf(evaluator, option) : undefined;
    if (target) return evaluator.memo.step(UNKNOWN, () => operatorOf(evaluator, target, operator, rules));
    return operator === '@await' ? option : declared;
  });
}

export function itemOf(evaluator: Evaluator, value: Value, position: number, rules: LanguageRules): Value {
  return mapOptions(value, (option) => {
    if (option.kind === 'tuple') return option.parts[position] ?? UNKNOWN;
    return firstKnown(['@index', '@each'], (operator) => operatorOf(evaluator, option, operator, rules));
  });
}
