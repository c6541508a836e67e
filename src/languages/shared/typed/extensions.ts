// Members that a value has because an extension is in scope, and the receivers that a bare name may have.
import { remembered } from '../../../platform/collections.js';
import { libraryUses, type LibrarySpec } from '../../../graph/model/library.js';
import type { Project } from '../../../graph/model/project.js';
import type { LanguageRules, WrittenCall, WrittenName } from '../../../graph/model/rules.js';
import { type Definition, SourceFile } from '../../../graph/model/source-file.js';
import { EXTERNAL, firstKnown, isKnown, optionsOf, UNKNOWN, type Value } from '../../../graph/model/values.js';
import { Arguments } from '../../../graph/resolve/calls.js';
import { preferring } from '../../../graph/resolve/choose.js';
import type { Evaluator } from '../../../graph/resolve/evaluator.js';
import { Fit } from '../../../graph/resolve/fit.js';
import { inferred } from '../../../graph/resolve/infer.js';
import { subjectOf } from '../../../graph/resolve/sites.js';
import { instanceOf } from '../../../graph/resolve/types.js';
import { type Expr, Field, Flag, Kind, Op } from '../../../syntax/uses/facts.js';
import { conversionFit } from '../managed-fit.js';
import { EXTENDS } from './declarations.js';

export interface ExtensionRules {
  /** Whether code in `scope` can use it. */
  isVisible(extension: Definition, scope: Definition, evaluator: Evaluator): boolean;
  /** Whether its name alone settles a call on a receiver of unknown type, if no other member has that name. */
  isTrusted?(extension: Definition, scope: Definition, evaluator: Evaluator): boolean;
  /** The standard library's own. */
  library?: SourceFile;
}

/** A part of the standard library that only one of the languages which share `rules` sees. */
export const libraryFile = (spec: LibrarySpec, rules: LanguageRules): SourceFile =>
  new SourceFile('', libraryUses(spec), rules);

export const isMethod = (each: Definition): boolean => each.kind === Kind.Function && !each.has(Flag.Getter);

export const definitionsOf = (value: Value): Definition[] =>
  optionsOf(value).flatMap((each) => (each.kind === 'named' ? each.definitions : []));

/** The written type that it extends; undefined if it is no extension. */
function extendedBy(member: Definition): Expr | undefined {
  if (member.has(Flag.Extension)) return member.list(Field.Parameters)[0];
  if (member.has(Flag.Local | Flag.Constructor)) return undefined;
  return member.parent.kind === Kind.Extension ? member.ownerExpr : member.parent.children(EXTENDS)[0]?.get(Field.Type);
}

export function argumentsFor({ file, call, env }: WrittenCall, evaluator: Evaluator, receiver?: Value): Arguments {
  return new Arguments(evaluator, file, file.list(file.b(call)), env, Infinity, receiver);
}

/** Whether nothing is known against a call's running it. */
export function isApplicable(callable: Definition, args: Arguments, evaluator: Evaluator): boolean {
  if (callable.kind !== Kind.Function || callable.has(Flag.Getter)) return true;
  const fits = (actual: Value, at: number): boolean =>
    conversionFit(actual, evaluator.value(callable.file, args.parameterIn(callable, at)), evaluator) !== Fit.No;
  return args.suit(callable) && args.all().every(fits);
}

/** What `this` may be in a scope, innermost first. */
export function* receiversIn(scope: Definition, evaluator: Evaluator): Iterable<Value> {
  for (let each = scope; each.kind !== Kind.File; each = each.parent) {
    const self = each.kind === Kind.Type || each.get(Field.Owner) ? evaluator.selfIn(each) : UNKNOWN;
    if (isKnown(self)) yield self;
  }
}

/** The types that a receiver is known to have. An object or a class counts as its instance. */
function typesOf(receiver: Value, evaluator: Evaluator): Value[] {
  if (receiver.kind === 'union' || receiver.kind === 'intersection')
    return receiver.parts.flatMap((part) => typesOf(part, evaluator));
  const isClass = receiver.kind === 'named' && receiver.definitions.some(({ kind }) => kind !== Kind.Function);
  const type = isClass ? instanceOf(evaluator, receiver, [], evaluator.plain) : receiver;
  return isKnown(type) ? [type] : [];
}

export class Extensions {
  readonly #named = new Map<string, { extensions: Definition[]; hasRivals: boolean }>();
  readonly #scopes = new Map<SourceFile, Map<string, Map<Expr, Definition>>>();

  constructor(
    private readonly project: Project,
    private readonly languageRules: LanguageRules,
    private readonly rules: ExtensionRules,
  ) {}

  /** What `a.b` means when it is read. */
  member(found: Value, written: WrittenName, evaluator: Evaluator): Value {
    const extension = definitionsOf(found).length > 0 ? UNKNOWN : this.#onReceiverOf(written, evaluator);
    return isKnown(extension) ? extension : found;
  }

  /** What `a.b(c)` runs. A member that takes the arguments wins. */
  callee(found: Value, written: WrittenCall, evaluator: Evaluator): Value {
    const { file, subject } = written;
    if (file.op(subject) !== Op.Member || !this.exist(file.name(file.a(subject)))) return found;
    const isOwn = optionsOf(found).some((each) => each.kind === 'named' && each.receiver);
    const own = isOwn ? definitionsOf(found).filter((each) => !each.has(Flag.Extension)) : [];
    const args = argumentsFor(written, evaluator);
    if (own.some((each) => isMethod(each) && isApplicable(each, args, evaluator))) return found;
    const extension = this.#onReceiverOf(written, evaluator, written);
    if (isKnown(extension) || isOwn || found.kind !== 'named') return isKnown(extension) ? extension : found;
    // What a read of the name finds does not take these arguments.
    const given = argumentsFor(written, evaluator, found.firstArgument);
    return found.definitions.some((each) => !isMethod(each) || given.suit(each)) ? found : EXTERNAL;
  }

  /** What `b(c)` runs on the innermost `this` that has a member or an extension for it. */
  onImplicitReceiver(written: WrittenCall, evaluator: Evaluator): Value {
    const { file, subject } = written;
    const [name, scope] = [file.name(file.a(subject)), file.definition(file.b(subject))];
    const args = argumentsFor(written, evaluator);
    const receivers = [...receiversIn(scope, evaluator)];
    for (const receiver of receivers) {
      const own = evaluator.member(receiver, name, file.rules);
      const isMeant = (each: Definition): boolean =>
        isMethod(each) && !each.has(Flag.Constructor | Flag.Extension) && isApplicable(each, args, evaluator);
      if (own.kind === 'named' && own.definitions.some(isMeant))
        return { ...own, definitions: own.definitions.filter((each) => !each.has(Flag.Extension)) };
      const extension = this.#on(receiver, name, scope, evaluator, written, true);
      if (isKnown(extension)) return extension;
    }
    return firstKnown(receivers, (receiver) => this.#on(receiver, name, scope, evaluator, written));
  }

  exist(name: string): boolean {
    return this.#lookUp(name).extensions.length > 0;
  }

  #lookUp(name: string): { extensions: Definition[]; hasRivals: boolean } {
    return remembered(this.#named, name, () => {
      const all = this.project.definitionsNamed(name, this.languageRules);
      const library = this.rules.library?.top.children(name) ?? [];
      const isRival = (each: Definition): boolean => each.isMember && extendedBy(each) === undefined;
      return {
        extensions: [...all, ...library].filter((each) => extendedBy(each) !== undefined),
        hasRivals: all.some(isRival),
      };
    });
  }

  #onReceiverOf({ file, subject, env }: WrittenName, evaluator: Evaluator, call?: WrittenCall): Value {
    const name = file.name(file.a(subject));
    if (!this.exist(name)) return UNKNOWN;
    const receiver = evaluator.value(file, file.b(subject), env);
    if (receiver.kind === 'namespace' || receiver.kind === 'module') return UNKNOWN;
    return this.#on(receiver, name, this.#scopeOf(file, subject, name), evaluator, call);
  }

  #on(
    receiver: Value,
    name: string,
    scope: Definition,
    evaluator: Evaluator,
    call?: WrittenCall,
    mustFit = false,
  ): Value {
    const { extensions, hasRivals } = this.#lookUp(name);
    const types = typesOf(receiver, evaluator);
    const isDescribed = this.project.library(this.languageRules).mentions(name);
    const isLibrarys = isDescribed || extensions.some(({ file }) => file.isLibrary);
    const scored = extensions.flatMap((extension) => {
      if (!extension.file.isLibrary && !this.rules.isVisible(extension, scope, evaluator)) return [];
      const wanted = evaluator.value(extension.file, extendedBy(extension)!);
      const fit = Math.max(...types.map((type) => conversionFit(type, wanted, evaluator)));
      // Where the receiver's type does not speak for an extension, its name must.
      const isPlausible = extension.file.isLibrary
        ? !isKnown(wanted) && (types.length > 0 || !hasRivals)
        : types.length > 0
          ? !isLibrarys || !isKnown(wanted)
          : !hasRivals && !isLibrarys && this.rules.isTrusted?.(extension, scope, evaluator);
      if (fit === Fit.No || (fit <= Fit.Maybe && (!isPlausible || (mustFit && isKnown(wanted))))) return [];
      const first = extension.has(Flag.Extension) ? (types.length === 1 ? types[0] : receiver) : undefined;
      return !call ||
        extension.file.isLibrary ||
        isApplicable(extension, argumentsFor(call, evaluator, first), evaluator)
        ? [{ extension, fit, first }]
        : [];
    });
    const most = Math.max(...scored.map(({ fit }) => fit));
    const best = preferring(
      scored.filter(({ fit }) => fit === most),
      ({ extension }) => !extension.file.isLibrary,
    );
    if (!best[0]) return UNKNOWN;
    const { extension, first } = best[0];
    const env = inferred(evaluator, extension.file, [[extendedBy(extension)!, () => receiver]], evaluator.plain);
    return { kind: 'named', definitions: best.map((each) => each.extension), env, firstArgument: first };
  }

  /** The declaration that a member is written in. */
  #scopeOf(file: SourceFile, subject: Expr, name: string): Definition {
    const byName = remembered(this.#scopes, file, () => new Map<string, Map<Expr, Definition>>());
    const scopes = remembered(
      byName,
      name,
      () => new Map(file.sitesNamed(name).map((site) => [subjectOf(site), site.container])),
    );
    return scopes.get(subject) ?? file.top;
  }
}
