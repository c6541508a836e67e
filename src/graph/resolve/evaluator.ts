// Works out what an expression stands for. It is a small type checker that gives up, with `UNKNOWN`, rather than guess.
import { type Expr, Field, Flag, Kind, Op, type Operator } from '../../syntax/uses/facts.js';
import type { Project } from '../model/project.js';
import type { LanguageRules } from '../model/rules.js';
import type { Definition, SourceFile } from '../model/source-file.js';
import {
  Env,
  EXTERNAL,
  firstKnown,
  type Instance,
  type Lineage,
  mapOptions,
  type Named,
  NOTHING,
  unionOf,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import {
  argumentType,
  callResult,
  guardedType,
  parameterType,
  receiverType,
  resultOfCalling,
  type Signature,
  signaturesOf,
} from './calls.js';
import { fieldsFirst, nearest, ofMeaning, preferring } from './choose.js';
import { assigned, conditionalType, discriminated, excluded, lookedUp, narrowed } from './computed-types.js';
import { declaredMember, itemOf, memberOf, operatorOf } from './members.js';
import { Memo } from './memo.js';
import { followAliases, inNamespaceBlock, lookUp } from './scopes.js';
import { classOf, forReceiver, instanceOf } from './types.js';

export class Evaluator {
  /** No type parameter has a value. */
  readonly plain = new Env();
  readonly memo = new Memo();
  /** Look-ups by name, in each scope, module or namespace. */
  readonly #lookUps = new Map<object | string, Map<string, Value | number>>();
  readonly parts = new Map<Definition, Definition[] | number>();
  readonly noLineage: Lineage = { types: [], others: [] };

  constructor(readonly project: Project) {}

  /** What an expression names, before any variable in it is read. */
  evaluate(file: SourceFile, expr: Expr, env: Env = this.plain): Value {
    if (file.op(expr) === Op.Unknown) return UNKNOWN;
    return this.memo.once(env.memoOf(file), expr, UNKNOWN, () => this.#evaluate(file, expr, env));
  }

  /** What an expression holds. */
  value(file: SourceFile, expr: Expr, env: Env = this.plain): Value {
    const named = this.evaluate(file, expr, env);
    if (named.kind !== 'named' && named.kind !== 'union') return named;
    return this.memo.once(env.memoOf(file), ~expr, UNKNOWN, () => this.read(named));
  }

  values(file: SourceFile, list: number, env: Env): Value[] {
    return file.list(list).map((expr) => this.value(file, expr, env));
  }

  /** Replaces variables, fields and getters by what they hold. */
  read(value: Value): Value {
    return mapOptions(value, (option) => (option.kind === 'named' ? this.#readNamed(option) : option));
  }

  /** Remembers a look-up of `name` in some scope. */
  lookUpOnce(scope: object | string, name: string, find: () => Value): Value {
    let names = this.#lookUps.get(scope);
    if (!names) this.#lookUps.set(scope, (names = new Map()));
    return this.memo.once(names, name, UNKNOWN, find);
  }

  named(definitions: Definition[], env: Env = this.plain): Value {
    return definitions.length === 0 ? UNKNOWN : followAliases(this, { kind: 'named', definitions, env });
  }

  builtin(rules: LanguageRules, name: string): Value {
    const definitions = this.project.library(rules).top.children(name);
    if (definitions.length > 0) return this.named(definitions);
    const foreign = this.project.modules(rules).foreignType?.(name);
    return foreign ? this.named([foreign]) : EXTERNAL;
  }

  // The look-ups call each other in a circle, which closes here rather than between their modules.

  member(value: Value, name: string, rules: LanguageRules): Value {
    return this.memo.step(UNKNOWN, () => memberOf(this, value, name, rules));
  }

  /** A member of `this`, for code in a type or in a member that is attached to one. */
  ownMember(scope: Definition, name: string): Value {
    return this.lookUpOnce(scope, name, () => {
      const self = this.selfIn(scope);
      if (self.kind !== 'instance') return UNKNOWN;
      const isNamespace = self.definition.kind === Kind.Namespace;
      return isNamespace ? inNamespaceBlock(this, self.definition, name) : declaredMember(this, self, name);
    });
  }

  /** What `this` is in a type, or in code that is attached to one. */
  selfIn(scope: Definition): Value {
    return this.#self(scope, this.plain, 'self');
  }

  /** What calling a module runs: `module.exports`, which may be another module in turn. Anything else is itself. */
  exported(value: Value): Value {
    if (value.kind !== 'module' || !value.file) return value;
    const { rules } = value.file;
    return this.memo.step(UNKNOWN, () => this.exported(memberOf(this, value, '@exports', rules)));
  }

  operator(value: Value, operator: Operator, rules: LanguageRules): Value {
    return operatorOf(this, value, operator, rules);
  }

  signatures(instance: Instance, operator: '@call' | '@new'): Signature[] {
    return signaturesOf(this, instance, operator, instance.definition.file.rules);
  }

  /** What a call with no known arguments gives. */
  called(callee: Value, rules: LanguageRules): Value {
    return this.memo.step(UNKNOWN, () => resultOfCalling(this, callee, rules));
  }

  item(value: Value, position: number, rules: LanguageRules): Value {
    return itemOf(this, value, position, rules);
  }

  /** A tuple as a collection. */
  sequence(items: Value[], rules: LanguageRules): Value {
    return instanceOf(this, this.builtin(rules, rules.sequence ?? ''), [unionOf(items)], this.plain);
  }

  #readNamed(named: Named): Value {
    if (named.holds) return named.holds;
    const definitions = fieldsFirst(ofMeaning(named.definitions, 'value'));
    const isRead = (each: Definition): boolean => each.kind === Kind.Value || each.has(Flag.Getter);
    if (!definitions.every(isRead) && !definitions.some((each) => each.has(Flag.Getter))) return named;
    const declared =
      definitions.find((each) => each.has(Flag.Getter)) ?? definitions.find((each) => each.has(Flag.Annotated));
    const held = (declared ? [declared] : definitions).map((each) =>
      this.value(each.file, each.get(Field.Type), named.env),
    );
    const isField = named.receiver?.kind === 'instance' && definitions[0]?.kind === Kind.Value;
    return forReceiver(this, unionOf(isField ? held.map((each) => this.#described(each)) : held), named.receiver);
  }

  /** Of a descriptor's overloads, the last is the one for an instance. */
  #described(held: Value): Value {
    const name = held.kind === 'instance' ? held.definition.file.rules.descriptor : undefined;
    const getter = name && held.kind === 'instance' ? declaredMember(this, held, name) : UNKNOWN;
    if (getter.kind !== 'named') return held;
    const last = preferring(getter.definitions, (each) => each.has(Flag.Signature)).at(-1)!;
    return this.value(last.file, last.get(Field.Type), getter.env);
  }

  #evaluate(file: SourceFile, expr: Expr, env: Env): Value {
    const [op, a, b] = [file.op(expr), file.a(expr), file.b(expr)];
    const value = (operand: Expr): Value => this.value(file, operand, env);
    switch (op) {
      case Op.Unknown:
        return UNKNOWN;
      case Op.Nothing:
        return NOTHING;
      case Op.Name:
      case Op.TypeName:
        return lookUp(this, file.definition(b), file.name(a), op === Op.TypeName);
      case Op.Member: {
        const name = file.name(a);
        if (name.startsWith('@')) return operatorOf(this, value(b), name, file.rules);
        const found = memberOf(this, this.evaluate(file, b, env), name, file.rules);
        return this.project.modulesOf(file).member?.(found, { file, subject: expr, env }, this) ?? found;
      }
      case Op.Declared:
        return this.named([file.definition(a)], env);
      case Op.Module:
        return this.project.modulesOf(file).resolve(file.name(a), file);
      case Op.Builtin:
        return this.builtin(file.rules, file.name(a));
      case Op.Call:
      case Op.New:
        return callResult(this, file, expr, env);
      case Op.Apply:
        return this.#applied(file, value(a), b, env);
      case Op.Instance:
        return instanceOf(this, this.#seenFrom(file, this.evaluate(file, a, env)), this.values(file, b, env), env);
      case Op.This:
        return this.#self(file.definition(a), env, 'self');
      case Op.Super: {
        const from = value(b);
        return from.kind === 'instance' ? { ...from, role: 'super' } : this.#self(file.definition(a), env, 'super');
      }
      case Op.ClassOf:
        return classOf(value(a));
      case Op.Tuple:
        return { kind: 'tuple', parts: this.values(file, a, env) };
      case Op.Item:
        return itemOf(this, value(a), b, file.rules);
      case Op.Union:
        return unionOf(this.values(file, a, env));
      case Op.Intersection:
        return { kind: 'intersection', parts: this.values(file, a, env) };
      case Op.FirstKnown:
        return firstKnown(file.list(a), (each) => this.evaluate(file, each, env));
      case Op.Parameter:
        return parameterType(this, value(a), b, file.rules);
      case Op.Argument:
        return argumentType(this, file, a, b, env);
      case Op.Narrowed:
        return narrowed(this, value(a), value(b));
      case Op.Excluded:
        return excluded(this, value(a), value(b));
      case Op.Guarded:
        return guardedType(this, file, a, env);
      case Op.Expecting: {
        const callee = value(a);
        return callee.kind === 'named' ? { ...callee, expectedResult: () => value(b) } : callee;
      }
      case Op.Assigned:
        return assigned(this, value(a), value(b));
      case Op.Labelled:
      case Op.Defaulted:
      case Op.Repeated:
        return value(b);
      case Op.Receiver:
        return receiverType(this, value(a), file.rules);
      case Op.Literal:
        return { kind: 'literal', text: file.name(a) };
      case Op.Lookup:
        return lookedUp(this, value(a), value(b), file.rules);
      case Op.Mapped: {
        const [source = 0, template = 0] = file.list(b);
        return { kind: 'mapped', key: file.definition(a), source: source ? value(source) : undefined, template, env };
      }
      case Op.Discriminated:
        return discriminated(this, value(a), this.values(file, b, env), file.rules);
      case Op.Conditional:
        return conditionalType(this, file, file.list(a), env);
    }
  }

  /** Several headers may each have a type of one name. */
  #seenFrom(file: SourceFile, type: Value): Value {
    if (!file.rules.prototypes || type.kind !== 'named' || type.definitions.length < 2) return type;
    return { ...type, definitions: nearest(this.project, ofMeaning(type.definitions, 'type'), file) };
  }

  /** `f<T>`. On a collection it can only be indexing, which Go's grammar cannot tell from it. */
  #applied(file: SourceFile, target: Value, list: number, env: Env): Value {
    if (target.kind === 'named') return { ...target, typeArguments: this.values(file, list, env) };
    if (target.kind === 'external' && !file.rules.closedLibraries) return UNKNOWN;
    return file.rules.converts ? operatorOf(this, target, '@index', file.rules) : target;
  }

  #self(type: Definition, env: Env, role: 'self' | 'super'): Value {
    if (type.kind === Kind.Type) return { kind: 'instance', definition: type, env, role };
    const owner = this.value(type.file, type.get(Field.Owner), env);
    return owner.kind === 'instance' ? { ...owner, role } : owner;
  }
}
