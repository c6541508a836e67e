// Types that are worked out from other types: narrowing, and TypeScript's mapped, indexed and conditional types.
import { type Expr, Field, Kind, Op } from '../../syntax/uses/facts.js';
import type { LanguageRules } from '../model/rules.js';
import type { SourceFile } from '../model/source-file.js';
import {
  type Env,
  isKnown,
  type Mapped,
  mapOptions,
  optionsOf,
  unionOf,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import type { Evaluator } from './evaluator.js';
import { Fit, fitOf } from './fit.js';
import { inferred } from './infer.js';
import { asAncestor } from './types.js';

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
  if (value.kind !== 'union' || !isKnown(type) || value === type) return value;
  const rest = value.parts.filter(
    (option) => !optionsOf(type).includes(option) && fitOf(evaluator, option, type) <= Fit.Maybe,
  );
  return rest.length > 0 ? unionOf(rest) : value;
}

/** The value's own type where that is more exact than the declared one, which keeps its type arguments otherwise. */
export function assigned(evaluator: Evaluator, declared: Value, value: Value): Value {
  if (value.kind !== 'instance' || value.definition.file.isLibrary) return declared;
  const same = optionsOf(declared).find((option) => fitOf(evaluator, value, option) === Fit.Exact);
  return same ?? (isKnown(declared) ? value : declared);
}

/** The alternatives of `value` whose member `key` can hold `literal`. */
export function discriminated(
  evaluator: Evaluator,
  value: Value,
  [key = UNKNOWN, literal = UNKNOWN]: Value[],
  rules: LanguageRules,
): Value {
  if (value.kind !== 'union') return value;
  const fitting = value.parts.filter(
    (option) => fitOf(evaluator, literal, lookedUp(evaluator, option, key, rules)) !== Fit.No,
  );
  return fitting.length > 0 ? unionOf(fitting) : value;
}

/** `target[key]`. */
export function lookedUp(evaluator: Evaluator, target: Value, key: Value, rules: LanguageRules): Value {
  return mapOptions(key, (option) =>
    option.kind === 'literal'
      ? evaluator.read(evaluator.member(target, option.text, rules))
      : evaluator.operator(target, '@index', rules),
  );
}

/** A member of a mapped type is declared where the source's is, and holds what the template says. */
export function mappedMember(evaluator: Evaluator, { key, source, template, env }: Mapped, name: string): Value {
  const { file } = key;
  const mirrored = source ? evaluator.member(source, name, file.rules) : UNKNOWN;
  if (name.startsWith('@'))
    return isKnown(mirrored) || name !== '@index' ? mirrored : evaluator.value(file, template, env);
  const literal: Value = { kind: 'literal', text: name };
  const isAbsent = source
    ? isKnown(source) && !isKnown(mirrored)
    : fitOf(evaluator, literal, evaluator.value(file, key.get(Field.Type), env)) === Fit.No;
  if (isAbsent) return UNKNOWN;
  const holds = evaluator.value(file, template, env.with(new Map([[key, literal]])));
  if (!optionsOf(mirrored).some(({ kind }) => kind === 'named')) return holds;
  return mapOptions(mirrored, (option) => (option.kind === 'named' && isKnown(holds) ? { ...option, holds } : option));
}

/** `subject extends pattern ? yes : no`, for each alternative of the subject. Both outcomes where that is not clear. */
export function conditionalType(
  evaluator: Evaluator,
  file: SourceFile,
  [subject = 0, pattern = 0, yes = 0, no = 0]: Expr[],
  env: Env,
): Value {
  const whole = evaluator.value(file, subject, env);
  const variable =
    file.op(subject) === Op.Instance && file.op(file.a(subject)) === Op.Declared
      ? file.definition(file.a(file.a(subject)))
      : undefined;
  const outcome = (actual: Value, own: Env): Value => {
    const matched = inferred(evaluator, file, [[pattern, () => actual]], own);
    const fit = fitOf(evaluator, actual, evaluator.value(file, pattern, matched));
    if (fit === Fit.No) return evaluator.value(file, no, own);
    if (fit !== Fit.Maybe) return evaluator.value(file, yes, matched);
    // A recursive type would unfold without end while its condition stays unclear.
    return evaluator.memo.unnested(`${file.path} ${pattern}`, UNKNOWN, () =>
      unionOf([evaluator.value(file, yes, matched), evaluator.value(file, no, own)]),
    );
  };
  if (whole.kind !== 'union' || variable?.kind !== Kind.TypeParameter) return outcome(whole, env);
  return mapOptions(whole, (option) => outcome(option, env.with(new Map([[variable, option]]))));
}
