// What Scala adds to the rules that it shares with Java.
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, WrittenCall } from '../../graph/model/rules.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { instantiate } from '../../graph/resolve/types.js';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { isInScope, type JvmDialect, runWhenRead } from '../java/dialect.js';
import {
  argumentsFor,
  definitionsOf,
  Extensions,
  isApplicable,
  isMethod,
  libraryFile,
} from '../shared/typed/extensions.js';
import { scalaLibrary } from './library.js';

export function scalaDialect(project: Project, rules: LanguageRules): JvmDialect {
  const library = libraryFile(scalaLibrary, rules);
  // Companions and givens bring extensions that no import names.
  const extensions = new Extensions(project, rules, { isVisible: () => true, isTrusted: isInScope, library });

  /** `Cart(1)` runs the `apply` of the object `Cart`, if it has one for these arguments. */
  function applied(found: Value, written: WrittenCall, evaluator: Evaluator): Value {
    const isObject = definitionsOf(found).some((each) => each.kind === Kind.Type && !each.file.isLibrary);
    const apply =
      isObject && written.file.op(written.call) === Op.Call ? evaluator.member(found, 'apply', rules) : found;
    if (apply === found || apply.kind !== 'named') return found;
    const args = argumentsFor(written, evaluator);
    const isOwn = (each: Definition): boolean => each.has(Flag.Static) || !definitionsOf(found).includes(each.parent);
    const definitions = apply.definitions.filter(
      (each) => !each.file.isLibrary && isOwn(each) && isApplicable(each, args, evaluator),
    );
    return definitions.length > 0 ? { ...apply, definitions } : found;
  }

  return {
    library,
    member(found, written, evaluator) {
      const member = extensions.member(found, written, evaluator);
      // A method with an empty parameter list may be called without it.
      const takesNone = (each: Definition): boolean =>
        isMethod(each) && each.get(Field.Required) === 0 && !each.has(Flag.Extension);
      return member.kind === 'named' && member.definitions.every(takesNone)
        ? runWhenRead(member, rules, evaluator)
        : member;
    },
    callee(found, written, evaluator) {
      const { file, call, env } = written;
      // `empty[Cart]` is a whole call of a method that has no parameter list.
      const getter = definitionsOf(found).find((each) => each.has(Flag.Getter));
      if (getter && found.kind === 'named' && file.op(file.a(call)) === Op.Apply && file.b(call) === 0)
        return {
          ...found,
          isRun: true,
          env: instantiate(evaluator, getter, evaluator.values(file, file.b(file.a(call)), env), found.env),
        };
      const plain = found.kind === 'named' && found.isRun ? { ...found, isRun: false, holds: undefined } : found;
      return applied(extensions.callee(plain, written, evaluator), written, evaluator);
    },
  };
}
