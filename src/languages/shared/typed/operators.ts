// Operators that are functions of all their operands, and may be declared with any of them.
import type { WrittenCall } from '../../../graph/model/rules.js';
import type { Definition } from '../../../graph/model/source-file.js';
import { EXTERNAL, isKnown, UNKNOWN, type Value } from '../../../graph/model/values.js';
import type { Evaluator } from '../../../graph/resolve/evaluator.js';
import { Fit } from '../../../graph/resolve/fit.js';
import { conversionFit } from '../managed-fit.js';
import { argumentsFor, isApplicable } from './extensions.js';

/** Of `declared`, those that the operands' types speak for. If the project made the symbol up, any that fits will do. */
export function operatorCallee(
  declared: Definition[],
  written: WrittenCall,
  evaluator: Evaluator,
  isMadeUp = false,
): Value {
  if (declared.length === 0) return EXTERNAL;
  const args = argumentsFor(written, evaluator);
  const operands = args.all();
  const applicable = declared.filter((each) => isApplicable(each, args, evaluator));
  const fitsOf = (each: Definition): { fit: number; wanted: Value }[] =>
    operands.map((actual, at) => {
      const wanted = evaluator.value(each.file, args.parameterIn(each, at));
      return { fit: actual.kind === 'nothing' ? Fit.Maybe : conversionFit(actual, wanted, evaluator), wanted };
    });
  const isMeant = (each: Definition): boolean => {
    const fits = fitsOf(each);
    const isProjects = ({ fit, wanted }: (typeof fits)[number]): boolean =>
      fit > Fit.Maybe && wanted.kind === 'instance' && !wanted.definition.file.isLibrary;
    return isMadeUp || fits.some(isProjects) || fits.every(({ fit }) => fit === Fit.Exact);
  };
  const definitions = applicable.filter(isMeant);
  if (definitions.length > 0) return { kind: 'named', definitions, env: evaluator.plain };
  return applicable.length > 0 && !operands.some(isKnown) ? UNKNOWN : EXTERNAL;
}
