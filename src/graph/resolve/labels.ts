// Which parameter each argument of a call goes to, where arguments have names.
import { type Expr, Field, hasLabel, Op, TRAILING } from '../../syntax/uses/facts.js';
import type { Definition, SourceFile } from '../model/source-file.js';

export const labelOf = (file: SourceFile, expr: Expr): string =>
  hasLabel(file.op(expr)) ? file.name(file.a(expr)) : '';

export const takesLabels = (callable: Definition): boolean =>
  callable.list(Field.Parameters).some((each) => hasLabel(callable.file.op(each)));

/** For each argument, the position of its parameter. Undefined if one has none, or a required one is left out. */
export function positionsFor(callable: Definition, labels: string[]): number[] | undefined {
  const { file } = callable;
  const parameters = callable.list(Field.Parameters);
  const isRequired = (each: Expr): boolean => file.op(each) !== Op.Defaulted && file.op(each) !== Op.Repeated;
  const firstFrom = (start: number, test: (each: Expr) => boolean): number =>
    parameters.findIndex((each, at) => at >= start && test(each));
  const positions: number[] = [];
  let next = 0;

  function positionFor(label: string): number {
    const last = positions.at(-1);
    if (!label && last !== undefined && file.op(parameters[last]!) === Op.Repeated) return last;
    const isNamed = (each: Expr): boolean => labelOf(file, each) === label;
    if (!file.rules.orderedLabels)
      return label === TRAILING ? parameters.length - 1 : label ? firstFrom(0, isNamed) : next;
    if (label !== TRAILING) return firstFrom(next, isNamed);
    const required = firstFrom(next, isRequired);
    const closure = firstFrom(next, (each) => file.op(file.b(each)) === Op.Declared);
    return required >= 0 ? required : closure >= 0 ? closure : Math.max(next, parameters.length - 1);
  }

  for (const label of labels) {
    const position = positionFor(label);
    if (parameters[position] === undefined) return undefined;
    if (positions.includes(position) && file.op(parameters[position]) !== Op.Repeated) return undefined;
    positions.push(position);
    next = position + 1;
  }
  return parameters.every((each, at) => positions.includes(at) || !isRequired(each)) ? positions : undefined;
}
