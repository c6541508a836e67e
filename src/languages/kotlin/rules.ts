// What Kotlin adds to the rules that it shares with Java.
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, WrittenCall } from '../../graph/model/rules.js';
import type { Definition } from '../../graph/model/source-file.js';
import { EXTERNAL, isKnown, UNKNOWN, type Value } from '../../graph/model/values.js';
import { isTypeLike, preferring } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { instanceOf } from '../../graph/resolve/types.js';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { capitalised } from '../java/names.js';
import { isInScope, type JvmDialect, runWhenRead, topLevel } from '../java/dialect.js';
import {
  argumentsFor,
  definitionsOf,
  Extensions,
  isApplicable,
  isMethod,
  libraryFile,
} from '../shared/typed/extensions.js';
import { kotlinLibrary } from './library.js';

/** Java's `getName()` and `setName(a)` are Kotlin's `name`. */
function javaAccessor(receiver: Value, name: string, rules: LanguageRules, evaluator: Evaluator): Value {
  const getter = evaluator.member(receiver, `get${capitalised(name)}`, rules);
  if (getter.kind !== 'named') return UNKNOWN;
  const definitions = getter.definitions.filter((each) => isMethod(each) && each.get(Field.Required) === 0);
  return definitions.length > 0 ? runWhenRead({ ...getter, definitions }, rules, evaluator) : UNKNOWN;
}

/** `Cart.of()` does not reach the companion of a superclass. */
function ofOwnCompanion(found: Value): Value {
  if (found.kind !== 'named' || found.receiver?.kind !== 'named') return found;
  const { definitions: types } = found.receiver;
  return {
    ...found,
    definitions: preferring(found.definitions, (each) => each.has(Flag.Static) && types.includes(each.parent)),
  };
}

export function kotlinDialect(project: Project, rules: LanguageRules): JvmDialect {
  const library = libraryFile(kotlinLibrary, rules);
  const extensions = new Extensions(project, rules, { isVisible: isInScope, isTrusted: () => true, library });

  /** The first level of scope that has something for these arguments: a function, or a class to construct. */
  function bareCallee(found: Value, written: WrittenCall, evaluator: Evaluator): Value {
    const { file, subject } = written;
    const name = file.name(file.a(subject));
    const all = definitionsOf(found);
    const args = argumentsFor(written, evaluator);
    const isMeant = (each: Definition): boolean =>
      isMethod(each) && !each.has(Flag.Extension) && (each.file.isLibrary || isApplicable(each, args, evaluator));
    const type =
      found.kind === 'named' && all.some(isTypeLike) ? { ...found, definitions: all.filter(isTypeLike) } : undefined;
    const onReceiver = type ? UNKNOWN : extensions.onImplicitReceiver(written, evaluator);
    // Unlike its members, a receiver's extensions from the library say nothing against a function of the project.
    if (definitionsOf(onReceiver).some((each) => !each.file.isLibrary || each.isMember)) return onReceiver;
    for (const level of topLevel(file, name, evaluator)) {
      if (level.kind === 'named' && level.definitions.some(isMeant) && !level.definitions[0]!.file.isLibrary)
        return {
          ...level,
          definitions: level.definitions.filter((each) => isMethod(each) && !each.has(Flag.Extension)),
        };
    }
    if (type) return invoked(type, written, evaluator);
    if (isKnown(onReceiver)) return onReceiver;
    // An extension whose receiver is not known here may still be meant.
    const isOpen = all.some((each) => each.has(Flag.Extension) && !each.file.isLibrary);
    return isOpen
      ? UNKNOWN
      : all.length > 0 && all.every((each) => isMethod(each) && !args.suit(each))
        ? EXTERNAL
        : found;
  }

  /** `Cart(1)` runs a companion's `invoke` if no constructor takes the arguments. */
  function invoked(type: Value, written: WrittenCall, evaluator: Evaluator): Value {
    const [definition] = definitionsOf(type);
    if (!definition?.children('invoke').length) return type;
    const args = argumentsFor(written, evaluator);
    const suits = (each: Definition): boolean => isApplicable(each, args, evaluator);
    const constructs = definition.allChildren().some((each) => each.has(Flag.Constructor) && suits(each));
    return !constructs && definition.children('invoke').some(suits) ? evaluator.member(type, 'invoke', rules) : type;
  }

  return {
    library,
    member(found, written, evaluator) {
      const { file, subject, env } = written;
      const own = definitionsOf(found);
      // Kotlin reads some methods of Java's library as properties.
      if (own[0]?.file.isLibrary && /^(?:values|size|length|name|ordinal)$/.test(own[0].name) && isMethod(own[0]))
        return runWhenRead(found, rules, evaluator);
      const isField = (each: Definition): boolean => each.kind === Kind.Value && each.file.uses.language === 'java';
      if (own.length > 0 && !own.every(isField) && !own.every((each) => each.has(Flag.Extension))) return found;
      const [name, receiver] = [file.name(file.a(subject)), evaluator.value(file, file.b(subject), env)];
      const accessor = receiver.kind === 'instance' ? javaAccessor(receiver, name, rules, evaluator) : UNKNOWN;
      if (isKnown(accessor)) return accessor;
      if (own.length > 0 && receiver.kind !== 'instance') return found;
      const companion =
        receiver.kind === 'named' && own.length === 0
          ? evaluator.read(evaluator.member(instanceOf(evaluator, receiver, [], env), '@companion', rules))
          : UNKNOWN;
      if (companion.kind === 'instance') return evaluator.member(companion, name, rules);
      return own.every((each) => each.has(Flag.Extension))
        ? extensions.member(own.length > 0 ? UNKNOWN : found, written, evaluator)
        : found;
    },
    callee(found, written, evaluator) {
      const { file, subject } = written;
      const isBare = file.op(subject) === Op.Name;
      return isBare
        ? bareCallee(found, written, evaluator)
        : extensions.callee(ofOwnCompanion(found), written, evaluator);
    },
  };
}
