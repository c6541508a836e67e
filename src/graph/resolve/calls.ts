// What a call runs and gives: overloads, constructors and generic results.
import { type Expr, Field, Flag, Kind, Op, TRAILING } from '../../syntax/uses/facts.js';
import type { LanguageRules } from '../model/rules.js';
import type { Definition, SourceFile } from '../model/source-file.js';
import {
  type Env,
  firstKnown,
  holdsProject,
  type Instance,
  mapOptions,
  type Named,
  optionsOf,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import { nearest, ofArity, ofMeaning, preferring } from './choose.js';
import type { Evaluator } from './evaluator.js';
import { Fit, fitOf, takesCount } from './fit.js';
import { inferred, type Match } from './infer.js';
import { labelOf, positionsFor, takesLabels } from './labels.js';
import { declaredMember, operatorOf } from './members.js';
import { forReceiver, instanceOf, instantiate, lineageOf } from './types.js';

/** Of overloads that suit equally well, the one that fills in the fewest defaults wins. */
const DEFAULT_COST = 1 / 1024;

export interface Signature {
  definition: Definition;
  env: Env;
}

/** The arguments of one call, evaluated only when they matter. */
export class Arguments {
  /** 1 if a receiver stands before the written arguments. */
  readonly offset: number;

  constructor(
    private readonly evaluator: Evaluator,
    readonly file: SourceFile | undefined,
    private readonly exprs: Expr[],
    private readonly env: Env,
    /** Function literals from this written one on count as unknown: their types are what is being asked. */
    private readonly firstPending = Infinity,
    private readonly receiver?: Value,
  ) {
    this.offset = Number(receiver !== undefined);
  }

  static of(evaluator: Evaluator, file: SourceFile, call: Expr, env: Env, firstPending = Infinity): Arguments {
    const callee = ownCallee(evaluator, file, call, env);
    const receiver = callee?.kind === 'named' ? callee.firstArgument : undefined;
    return new Arguments(evaluator, file, file.list(file.b(call)), env, firstPending, receiver);
  }

  get count(): number {
    return this.offset + this.exprs.length;
  }

  at(position: number): Value {
    if (position < this.offset) return this.receiver!;
    return this.file ? this.evaluator.value(this.file, this.exprs[position - this.offset] ?? 0, this.env) : UNKNOWN;
  }

  /** Whether a function takes so many arguments, of these names. */
  suit(callable: Definition): boolean {
    return takesLabels(callable) ? this.#positionsIn(callable) !== undefined : takesCount(callable, this.count);
  }

  /** The type of the parameter that an argument goes to. */
  parameterIn(callable: Definition, position: number): Expr {
    const isTrailing = this.file && labelOf(this.file, this.exprs[position - this.offset] ?? 0) === TRAILING;
    if (isTrailing && callable.file.isLibrary) return callable.list(Field.Parameters).at(-1) ?? 0;
    return parameterAt(
      callable,
      (takesLabels(callable) ? this.#positionsIn(callable)?.[position] : undefined) ?? position,
    );
  }

  #positionsIn(callable: Definition): number[] | undefined {
    const labels = this.exprs.map((each) => labelOf(this.file!, each));
    return positionsFor(callable, this.offset ? ['', ...labels] : labels);
  }

  /** For inference, which looks into an argument. */
  settledAt(position: number): Value {
    const value = this.at(position);
    const literal =
      value.kind === 'named' ? value.definitions[0] : value.kind === 'instance' ? value.definition : undefined;
    return position - this.offset >= this.firstPending && literal?.get(Field.Expected) ? UNKNOWN : value;
  }

  /** Whether a library that is given these could hand a project value back. */
  get holdProject(): boolean {
    return this.all().some((_, position) => holdsProject(this.settledAt(position)));
  }

  all(): Value[] {
    return Array.from({ length: this.count }, (_, position) => this.at(position));
  }
}

function withoutTypeArguments(file: SourceFile, callee: Expr): Expr {
  return file.op(callee) === Op.Apply ? file.a(callee) : callee;
}

/** What a call names; undefined unless its language looks calls up in a way of its own. */
export function ownCallee(evaluator: Evaluator, file: SourceFile, call: Expr, env: Env): Value | undefined {
  const { callee } = evaluator.project.modulesOf(file);
  if (!callee) return undefined;
  const subject = withoutTypeArguments(file, file.a(call));
  // Whole numbers are taken: they key what an expression names and what it holds.
  return evaluator.memo.once(env.memoOf(file), call + 0.5, UNKNOWN, () =>
    callee(evaluator.evaluate(file, subject, env), { file, call, subject, env }, evaluator),
  );
}

function calleeOf(evaluator: Evaluator, file: SourceFile, call: Expr, env: Env): Value {
  const written = file.a(call);
  const own = ownCallee(evaluator, file, call, env);
  if (file.op(written) !== Op.Apply) return own ?? evaluator.value(file, written, env);
  if (own?.kind !== 'named') return evaluator.value(file, written, env);
  return { ...own, typeArguments: evaluator.values(file, file.b(written), env) };
}

function parameterAt(callable: Definition, position: number): Expr {
  const parameters = callable.list(Field.Parameters);
  return (
    parameters[position] ?? (callable.has(Flag.Variadic) && !callable.file.isLibrary ? (parameters.at(-1) ?? 0) : 0)
  );
}

/** The overloads that suit the arguments best. A body goes with its prototype, which alone has the default arguments. */
export function bestOverloads(evaluator: Evaluator, overloads: Definition[], env: Env, args: Arguments): Definition[] {
  const best = bestFitting(evaluator, overloads, env, args);
  const prototypes = best.filter((each) => each.file.rules.prototypes && each.has(Flag.Signature));
  const fitting = new Set(best);
  return overloads.filter((each) => fitting.has(each) || prototypes.some((one) => one.hasParametersOf(each)));
}

function bestFitting(evaluator: Evaluator, overloads: Definition[], env: Env, args: Arguments): Definition[] {
  const counted = preferring(overloads, (each) => each.kind !== Kind.Function || args.suit(each));
  if (counted.length < 2) return counted;
  const scores = counted.map((each) => {
    const { fit } = evaluator.project.modulesOf(each.file);
    const fits = args.all().map((actual, at) => {
      const wanted = evaluator.value(each.file, args.parameterIn(each, at), env);
      return fit?.(actual, wanted, evaluator) ?? fitOf(evaluator, actual, wanted);
    });
    if (fits.includes(Fit.No)) return -1;
    // Where overloads are only signatures of one function, the first that fits wins.
    if (!each.file.rules.overloads) return 0;
    const unused = takesLabels(each) ? Math.max(0, each.list(Field.Parameters).length - args.count) : 0;
    return fits.reduce((sum, fit) => sum + 2 * fit, each.has(Flag.Variadic) ? 0 : 1) - unused * DEFAULT_COST;
  });
  const most = scores.reduce((a, b) => Math.max(a, b));
  return counted.filter((_, at) => scores[at] === most);
}

export function constructorsOf(evaluator: Evaluator, instance: Instance): Signature[] {
  for (const { definition, env } of lineageOf(evaluator, instance).types) {
    const blocks = evaluator.project.modulesOf(definition.file).extensionsOf?.(definition, evaluator) ?? [];
    const own = [definition, ...blocks]
      .flatMap((each) => each.allChildren())
      .filter((each) => each.has(Flag.Constructor) && !each.has(Flag.Static));
    const all = own[0] && definition.file.rules.prototypes ? declaredMember(evaluator, instance, own[0].name) : UNKNOWN;
    if (own.length > 0)
      return (all.kind === 'named' ? all.definitions : own).map((each) => ({ definition: each, env }));
  }
  return [];
}

/** A function, or a class, that calling `callee` runs; otherwise `callee` as read. */
function callableOf(evaluator: Evaluator, callee: Value, operator: '@call' | '@new', rules: LanguageRules): Value {
  return mapOptions(evaluator.read(callee), (option) => {
    if (option.kind === 'module') return evaluator.read(evaluator.exported(option));
    if (option.kind !== 'instance' && option.kind !== 'intersection') return option;
    const parts = option.kind === 'instance' ? lineageOf(evaluator, option).others : option.parts;
    const declared = operatorOf(evaluator, option, operator, rules);
    return declared.kind === 'named' ? declared : (parts.find(({ kind }) => kind === 'named') ?? declared);
  });
}

export function signaturesOf(
  evaluator: Evaluator,
  callee: Value,
  operator: '@call' | '@new',
  rules: LanguageRules,
): Signature[] {
  return optionsOf(callableOf(evaluator, callee, operator, rules)).flatMap((option) =>
    option.kind === 'named'
      ? option.definitions
          .filter(({ kind }) => kind === Kind.Function)
          .map((definition) => ({ definition, env: option.env }))
      : [],
  );
}

/** The overload that a call runs, with its type parameters filled in. */
function select(
  evaluator: Evaluator,
  overloads: Definition[],
  callee: Pick<Named, 'env' | 'typeArguments' | 'expectedResult'>,
  args: Arguments,
): Signature | undefined {
  const { rules } = overloads[0]?.file ?? {};
  const isSignature = (each: Definition): boolean => each.has(Flag.Signature);
  const visible = rules?.overloads ? overloads : preferring(overloads, isSignature);
  const best = bestOverloads(evaluator, visible, callee.env, args);
  const [definition] = args.file && !best.every(isSignature) ? nearest(evaluator.project, best, args.file) : best;
  if (!definition) return undefined;
  const { file } = definition;
  const given = callee.typeArguments
    ? instantiate(evaluator, definition, callee.typeArguments, callee.env)
    : callee.env;
  const isGeneric =
    definition.get(Field.TypeParameters) ||
    definition.has(Flag.Constructor) ||
    file.isLibrary ||
    file.rules.freeTypeVariables;
  const matches = Array.from({ length: isGeneric ? args.count : 0 }, (_, at): Match => [
    args.parameterIn(definition, at),
    () => args.settledAt(at),
  ]);
  if (isGeneric && callee.expectedResult) matches.push([definition.get(Field.Type), callee.expectedResult]);
  return { definition, env: inferred(evaluator, file, matches, given) };
}

/** The function or constructor that a call of `callable` runs. */
function signatureFor(evaluator: Evaluator, callable: Named, args: Arguments): Signature | undefined {
  const definitions = ofMeaning(callable.definitions, 'value');
  const functions = definitions.filter(({ kind }) => kind === Kind.Function);
  if (functions.length > 0) return select(evaluator, functions, callable, args);
  const [type] = ofArity(definitions, callable.typeArguments?.length ?? 0);
  if (type?.kind !== Kind.Type) return undefined;
  const env = callable.typeArguments
    ? instantiate(evaluator, type, callable.typeArguments, callable.env)
    : callable.env;
  const constructors = constructorsOf(evaluator, { kind: 'instance', definition: type, env });
  const overloads = constructors.map(({ definition }) => definition);
  return constructors[0] && select(evaluator, overloads, constructors[0], args);
}

function resultOf(evaluator: Evaluator, callee: Value, args: Arguments, rules: LanguageRules, isNew: boolean): Value {
  return mapOptions(callableOf(evaluator, callee, isNew ? '@new' : '@call', rules), (callable) => {
    if (callable.kind === 'external')
      return isNew || rules.closedLibraries || !(rules.openLibraries || args.holdProject) ? callable : UNKNOWN;
    if (callable.kind !== 'named') return callable.kind === 'nothing' ? callable : UNKNOWN;
    const definitions = ofArity(ofMeaning(callable.definitions, 'value'), callable.typeArguments?.length ?? 0);
    const [first] = definitions;
    if (!first) return UNKNOWN;
    if (!definitions.some(({ kind }) => kind === Kind.Function) || (isNew && first.name !== '@new')) {
      return constructed(evaluator, { ...callable, definitions }, args);
    }
    const signature = signatureFor(evaluator, callable, args);
    if (!signature) return UNKNOWN;
    const { definition, env } = signature;
    return forReceiver(evaluator, evaluator.value(definition.file, definition.get(Field.Type), env), callable.receiver);
  });
}

function constructed(evaluator: Evaluator, type: Named, args: Arguments): Value {
  const isInferred = type.definitions[0]?.get(Field.TypeParameters) && !type.typeArguments;
  const env = (isInferred ? signatureFor(evaluator, type, args)?.env : undefined) ?? type.env;
  const instance =
    env === type.env
      ? instanceOf(evaluator, type, [], env)
      : { kind: 'instance' as const, definition: type.definitions[0]!, env };
  const isExact = instance.kind === 'instance' && !instance.role && !instance.definition.has(Flag.Interface);
  return isExact ? { ...instance, role: 'exact' } : instance;
}

export function callResult(evaluator: Evaluator, file: SourceFile, call: Expr, env: Env): Value {
  const args = Arguments.of(evaluator, file, call, env);
  const named = ownCallee(evaluator, file, call, env) ?? evaluator.evaluate(file, file.a(call), env);
  if (named.kind === 'named' && named.isRun) return evaluator.read(named);
  return resultOf(evaluator, calleeOf(evaluator, file, call, env), args, file.rules, file.op(call) === Op.New);
}

export function resultOfCalling(evaluator: Evaluator, callee: Value, rules: LanguageRules): Value {
  const args = new Arguments(evaluator, undefined, [], evaluator.plain);
  return resultOf(evaluator, callee, args, rules, false);
}

/** Reads one field of the signature that a call runs. */
function fromSignature(
  evaluator: Evaluator,
  file: SourceFile,
  call: Expr,
  args: Arguments,
  env: Env,
  read: (callable: Definition) => Expr,
): Value {
  const callee = callableOf(
    evaluator,
    calleeOf(evaluator, file, call, env),
    file.op(call) === Op.New ? '@new' : '@call',
    file.rules,
  );
  return firstKnown(optionsOf(callee), (callable) => {
    if (callable.kind === 'external') return args.holdProject ? UNKNOWN : callable;
    const signature = callable.kind === 'named' ? signatureFor(evaluator, callable, args) : undefined;
    if (!signature || callable.kind !== 'named') return UNKNOWN;
    return forReceiver(
      evaluator,
      evaluator.value(signature.definition.file, read(signature.definition), signature.env),
      callable.receiver,
    );
  });
}

export function argumentType(evaluator: Evaluator, file: SourceFile, call: Expr, position: number, env: Env): Value {
  const args = Arguments.of(evaluator, file, call, env, position);
  return fromSignature(evaluator, file, call, args, env, (callable) =>
    args.parameterIn(callable, position + args.offset),
  );
}

export function guardedType(evaluator: Evaluator, file: SourceFile, call: Expr, env: Env): Value {
  const type = fromSignature(evaluator, file, call, Arguments.of(evaluator, file, call, env), env, (callable) =>
    callable.get(Field.Guards),
  );
  return type.kind === 'external' ? UNKNOWN : type;
}

/** What `this` is in a function of type `callable`. */
export function receiverType(evaluator: Evaluator, callable: Value, rules: LanguageRules): Value {
  return firstKnown(signaturesOf(evaluator, callable, '@call', rules), ({ definition, env }) =>
    evaluator.value(definition.file, definition.get(Field.Owner), env),
  );
}

/** What a function of type `callable` is given at a position. */
export function parameterType(evaluator: Evaluator, callable: Value, position: number, rules: LanguageRules): Value {
  if (callable.kind === 'external') return callable;
  return firstKnown(signaturesOf(evaluator, callable, '@call', rules), ({ definition, env }) =>
    evaluator.value(definition.file, parameterAt(definition, position), env),
  );
}
