// Finds the values of type parameters by matching written types against actual values.
import { type Expr, Field, Kind, Op } from '../../syntax/uses/facts.js';
import type { Definition, SourceFile } from '../model/source-file.js';
import { type Env, isKnown, optionsOf, unionOf, UNKNOWN, type Value } from '../model/values.js';
import { ofMeaning } from './choose.js';
import type { Evaluator } from './evaluator.js';
import { asAncestor, instanceOf, typeParametersOf } from './types.js';

/** A written type, and the value that stands in its place. The value is worked out only if it is needed. */
export type Match = [pattern: Expr, actual: () => Value];

const MAX_NESTING = 6;

/** `env`, with what the matches tell of the type parameters that it leaves open. */
export function inferred(evaluator: Evaluator, file: SourceFile, matches: Match[], env: Env): Env {
  const inference = new Inference(evaluator, env);
  for (const [pattern, actual] of matches) inference.match(file, pattern, actual, 0);
  return env.with(inference.bindings);
}

function lazy(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

class Inference {
  readonly bindings = new Map<Definition, Value>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly env: Env,
  ) {}

  match(file: SourceFile, pattern: Expr, actual: () => Value, depth: number): void {
    if (depth > MAX_NESTING) return;
    const { evaluator } = this;
    const a = file.a(pattern);
    const inner = (expr: Expr, compute: () => Value): void => this.match(file, expr, lazy(compute), depth + 1);
    switch (file.op(pattern)) {
      case Op.Instance:
        return this.#matchNamed(file, pattern, actual, depth);
      case Op.Labelled:
      case Op.Defaulted:
      case Op.Repeated:
        return this.match(file, file.b(pattern), actual, depth);
      case Op.Declared:
        return inner(file.definition(a).get(Field.Type), () => evaluator.called(actual(), file.rules));
      case Op.ClassOf:
        return inner(a, () => instanceOf(evaluator, actual(), [], evaluator.plain));
      case Op.Tuple:
        return file.list(a).forEach((item, at) => inner(item, () => evaluator.item(actual(), at, file.rules)));
      case Op.Conditional:
        return file
          .list(a)
          .slice(2)
          .forEach((outcome) => inner(outcome, actual));
      case Op.Union:
      case Op.Intersection: {
        // In `T | Promise<T>` the bare variable would match anything, so it comes last.
        const parts = file.list(a).sort((x, y) => Number(this.#isBare(file, x)) - Number(this.#isBare(file, y)));
        return parts.forEach((part) => inner(part, actual));
      }
    }
  }

  #isBare(file: SourceFile, pattern: Expr): boolean {
    return file.op(pattern) === Op.Instance && file.b(pattern) === 0;
  }

  #matchNamed(file: SourceFile, pattern: Expr, actual: () => Value, depth: number): void {
    const named = this.evaluator.evaluate(file, file.a(pattern));
    const [definition] = named.kind === 'named' ? ofMeaning(named.definitions, 'type') : [];
    if (definition?.kind === Kind.TypeParameter) {
      const isOpen = !this.env.bindings.has(definition) && !this.bindings.has(definition);
      if (isOpen && isKnown(actual())) this.bindings.set(definition, actual());
    } else if (definition && !definition.name) {
      this.#matchMembers(definition, actual, depth);
    } else if (definition) {
      let args: Value[] | undefined;
      file.list(file.b(pattern)).forEach((argument, at) => {
        const value = (): Value => (args ??= this.#typeArguments(definition, actual(), depth))[at] ?? UNKNOWN;
        this.match(file, argument, value, depth + 1);
      });
    }
  }

  #matchMembers(shape: Definition, actual: () => Value, depth: number): void {
    const { evaluator } = this;
    const { rules } = shape.file;
    for (const member of shape.allChildren()) {
      const value = (): Value => {
        if (member.name === '@new') return instanceOf(evaluator, actual(), [], evaluator.plain);
        const found = member.name === '@call' ? actual() : evaluator.member(actual(), member.name, rules);
        return member.kind === Kind.Function ? evaluator.called(found, rules) : evaluator.read(found);
      };
      this.match(shape.file, member.get(Field.Type), lazy(value), depth + 1);
    }
  }

  /** The type arguments with which `generic` describes `value`. */
  #typeArguments(generic: Definition, value: Value, depth: number): Value[] {
    const { evaluator } = this;
    const { file } = generic;
    const parameters = typeParametersOf(evaluator, generic);
    const sources = optionsOf(value).flatMap((option) => (option.kind === 'intersection' ? option.parts : [option]));
    const found = sources.map((source): ReadonlyMap<Definition, Value> => {
      const whole = source.kind === 'tuple' ? evaluator.sequence(source.parts, file.rules) : source;
      const ancestor = whole.kind === 'instance' ? asAncestor(evaluator, whole, generic) : undefined;
      if (ancestor) return ancestor.env.bindings;
      const nested = new Inference(evaluator, evaluator.plain);
      if (generic.kind === Kind.TypeAlias) nested.match(file, generic.get(Field.Type), () => whole, depth + 1);
      else if (!file.isLibrary) nested.#matchMembers(generic, () => whole, depth + 2);
      else if (parameters.length === 1 && /^Itera/.test(generic.name)) {
        nested.bindings.set(parameters[0]!, evaluator.operator(whole, '@each', file.rules));
      }
      return nested.bindings;
    });
    return parameters.map((parameter) => unionOf(found.flatMap((bindings) => bindings.get(parameter) ?? [])));
  }
}
