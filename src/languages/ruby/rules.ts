import { posix } from 'node:path';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { EXTENDED } from './uses/definitions.js';
import { nameOf } from '../../files/paths.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem, WrittenCall } from '../../graph/model/rules.js';
import { type Definition, nameIn, type SourceFile } from '../../graph/model/source-file.js';
import {
  EXTERNAL,
  firstKnown,
  type Instance,
  isKnown,
  mapOptions,
  type Named,
  UNKNOWN,
  type Value,
} from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { ownMembers } from '../../graph/resolve/members.js';
import { lookUp } from '../../graph/resolve/scopes.js';
import { classOf, holderOf, instanceOf, lineageOf, partsOf, plainInstance } from '../../graph/resolve/types.js';
import { helperNamed, isView } from '../erb/helpers.js';
import { closest, fileFinder, nestedParts, packageFinder, packageOf } from '../shared/package-rules.js';

/** A class and its instances have separate methods. The parts of a reopened class count as one. */
function methodIn(evaluator: Evaluator, instance: Instance, name: string, receiver: Value): Value {
  const isStatic = receiver.kind === 'named';
  const skipped = instance.role === 'super' ? partsOf(evaluator, instance.definition) : [];
  const seen = new Set(skipped);
  for (const { definition } of lineageOf(evaluator, instance).types) {
    if (seen.has(definition)) continue;
    const parts = partsOf(evaluator, definition);
    for (const part of parts) seen.add(part);
    const definitions = parts
      .flatMap((part) => ownMembers(evaluator, part, name))
      .filter((each) => each.kind === Kind.Function && each.has(Flag.Static) === isStatic);
    if (definitions.length > 0) return { kind: 'named', definitions, env: instance.env, receiver };
    // By convention, a module's `ClassMethods` extend the classes that include it.
    const extended = isStatic
      ? parts.flatMap((part) => [...part.children(EXTENDED), ...part.children('ClassMethods')])
      : [];
    const mixedIn = firstKnown(extended.reverse(), (each) => {
      const module =
        each.kind === Kind.Type ? plainInstance(evaluator, each) : evaluator.value(each.file, each.get(Field.Type));
      return module.kind === 'instance' ? methodIn(evaluator, module, name, { ...module, role: 'exact' }) : UNKNOWN;
    });
    if (isKnown(mixedIn)) return mixedIn;
  }
  return UNKNOWN;
}

/** What Rails makes a class answer to: a model's queries, a relation's scopes, a mailer's mails. */
function modelMethod(evaluator: Evaluator, instance: Instance, name: string, isStatic: boolean): Value | undefined {
  const { definition } = instance;
  if (definition.file.isLibrary) {
    const model = definition.name === 'Relation' ? evaluator.operator(instance, '@each', ruby) : UNKNOWN;
    const [type] = model.kind === 'intersection' ? model.parts : [model];
    const scope = type?.kind === 'instance' ? methodIn(evaluator, type, name, classOf(type)) : UNKNOWN;
    return isKnown(scope) ? scope : definition.name === 'Relation' && type?.kind !== 'instance' ? UNKNOWN : undefined;
  }
  if (!isStatic) return undefined;
  if (definition.name.endsWith('Mailer'))
    return name === 'with' ? UNKNOWN : methodIn(evaluator, instance, name, instance);
  const relation = instanceOf(
    evaluator,
    evaluator.builtin(ruby, 'Relation'),
    [{ ...instance, role: undefined }],
    evaluator.plain,
  );
  const query = relation.kind === 'instance' ? methodIn(evaluator, relation, name, relation) : UNKNOWN;
  return isKnown(query) ? query : undefined;
}

function methodOf(evaluator: Evaluator, receiver: Value, name: string, isSuper: boolean): Value {
  if (receiver.kind === 'intersection')
    return firstKnown(
      receiver.parts.filter(({ kind }) => kind !== 'external'),
      (part) => methodOf(evaluator, part, name, isSuper),
    );
  const type = receiver.kind === 'named' ? receiver.definitions.find(({ kind }) => kind === Kind.Type) : undefined;
  const instance = type
    ? { ...plainInstance(evaluator, type), role: isSuper ? ('super' as const) : undefined }
    : receiver;
  if (instance.kind !== 'instance') return instance.kind === 'external' ? instance : UNKNOWN;
  const found = methodIn(evaluator, instance, name, receiver);
  if (isKnown(found)) return found;
  // A module's `self` is whatever includes it, and a base's subclasses may have the method.
  const { types, others } = lineageOf(evaluator, instance);
  const generated =
    others.length > 0 || instance.definition.file.isLibrary
      ? modelMethod(evaluator, instance, name, type !== undefined)
      : undefined;
  if (generated) return generated;
  const isLibrarys =
    types.some(({ definition }) => definition.file.isLibrary) ||
    (others.length > 0 && others.every(isKnown) && instance.role !== 'self' && !(receiver as Named).isSelf);
  return isLibrarys ? EXTERNAL : UNKNOWN;
}

function callee(found: Value, { file, call, subject, env }: WrittenCall, evaluator: Evaluator): Value {
  if (file.op(call) === Op.New) {
    const type = evaluator.read(found);
    // A module has no instances, so its `new` is a method like any other.
    const isModule = type.kind === 'named' && type.definitions.every((each) => each.has(Flag.Interface));
    return isModule ? methodOf(evaluator, type, 'new', false) : type;
  }
  const name = file.name(file.a(subject));
  // Outside a class, a block may run in any object, so a name that is not found is not known to be a library's.
  if (file.op(subject) !== Op.Member)
    return found.kind === 'named' ? found : (isView(file) && helperNamed(name, file, evaluator)) || UNKNOWN;
  const target = file.b(subject);
  const self = file.op(target) === Op.ClassOf ? file.a(target) : target;
  const method = mapOptions(evaluator.value(file, target, env), (receiver) =>
    receiver.kind === 'nothing' ? receiver : methodOf(evaluator, receiver, name, file.op(self) === Op.Super),
  );
  if (isKnown(method) || (file.op(self) !== Op.This && file.op(self) !== Op.Intersection)) return method;
  // A top-level method is a private method of every object.
  const global = lookUp(evaluator, file.top, name);
  return global.kind === 'named' ? global : UNKNOWN;
}

function rubyModules(project: Project): ModuleSystem {
  const findFile = fileFinder(project);
  const findScope = packageFinder(project);
  /** Classes written as `Scope::Name`. The scope may be a library's, as in `class Minitest::Test`. */
  const reopened = (scope: string | undefined, name: string): Definition[] =>
    project
      .definitionsNamed(name, ruby)
      .filter(({ kind, file, ownerExpr }) => kind === Kind.Type && ownerExpr && nameIn(file, ownerExpr) === scope);
  return {
    unboundName: (name) => (/^[A-Z]/.test(name) ? findScope(name) : undefined),
    missingMember: ({ path }, name, evaluator) =>
      firstKnown([evaluator.named(reopened(path, name)), EXTERNAL], (each) => each),
    packageOf,
    callee,
    prefer: closest,
    stemsOf: ({ path }) => [nameOf(path).replace(/\.rb$/, '')],
    resolve(path: string, from: SourceFile) {
      if (path.startsWith('.')) return project.moduleAt(posix.join(posix.dirname(from.path), `${path}.rb`));
      const found = ['lib/', 'spec/', 'test/'].map((folder) => findFile(`${folder}${path}.rb`, from)).find(Boolean);
      return found ? project.moduleAt(found) : EXTERNAL;
    },
    partsOf(type, evaluator) {
      const holder = holderOf(evaluator, type);
      const scope = holder?.name ?? nameIn(type.file, type.ownerExpr);
      const isSame = (each: Definition): boolean => holderOf(evaluator, each)?.qualifiedName === holder?.qualifiedName;
      return scope ? [...nestedParts(type, evaluator), ...reopened(scope, type.name).filter(isSame)] : [];
    },
  };
}

export const ruby: LanguageRules = {
  languages: ['ruby'],
  modules: rubyModules,
  memberScope: 'methods',
  extensions: 'project',
  openLibraries: true,
  forwardsCalls: true,
  library: {
    'String Symbol Integer Regexp Hash Proc': {},
    'Array<T>': {
      '@each': 'T',
      '[] first last pop shift sample find detect min_by max_by': '((T) => ?) => T',
      'each each_with_index reverse_each select reject filter sort_by reverse uniq compact freeze dup':
        '((T) => ?) => Array<T>',
      'map flat_map filter_map collect any? all? none? sum count group_by index_by each_with_object': '((T) => ?) => ?',
    },
    'Relation<T>: Array<T>': {
      'all where not or order reorder limit offset includes preload eager_load joins left_joins group having distinct unscoped none merge lock to_a find_each':
        '((T) => ?) => Relation<T>',
      'find_by find_by! find_or_create_by find_or_create_by! find_or_initialize_by create create! build first! last! take sole':
        '((T) => ?) => T',
    },
    'puts print p pp warn format sprintf loop lambda proc catch throw fail sleep block_given? private protected public':
      '() => ?',
  },
};
