import type { WrittenCall } from '../../graph/model/rules.js';
import type { Definition } from '../../graph/model/source-file.js';
import { holdsProject, isKnown, NOTHING, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Fit, fitOf } from '../../graph/resolve/fit.js';
import { Op } from '../../syntax/uses/facts.js';
import { argumentsFor, definitionsOf } from '../shared/typed/extensions.js';

/**
 * What `a + b` runs: a member of `a`, or a function of both. The language's own is no definition and has no result, so
 * the operand's type can stand for it. Undefined for any other call.
 */
export function operatorCallee(found: Value, written: WrittenCall, evaluator: Evaluator): Value | undefined {
  const { file, subject, env } = written;
  const name = file.op(subject) === Op.Member ? file.name(file.a(subject)) : '';
  if (!/^operator\W/.test(name)) return undefined;
  const own = argumentsFor(written, evaluator);
  if (definitionsOf(found).some((each) => each.isMember && own.suit(each))) return found;
  const declared = evaluator.project.definitionsNamed(name, file.rules);
  if (declared.length === 0) return NOTHING;
  const left = evaluator.value(file, file.b(subject), env);
  const args = argumentsFor(written, evaluator, left);
  const isMeant = (each: Definition): boolean => {
    const fits = args.all().map((actual, at) => {
      const fit = fitOf(evaluator, actual, evaluator.value(each.file, args.parameterIn(each, at)));
      return holdsProject(actual) ? fit : Fit.Maybe;
    });
    return !fits.includes(Fit.No) && fits.some((fit) => fit > Fit.Maybe);
  };
  const definitions = args.all().some(holdsProject) ? declared.filter((each) => args.suit(each) && isMeant(each)) : [];
  if (definitions.length > 0) return { kind: 'named', definitions, env: evaluator.plain, firstArgument: left };
  return isKnown(left) ? NOTHING : UNKNOWN;
}
