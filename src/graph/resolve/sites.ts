// What one use of a name refers to.
import { type Expr, Flag, Kind, Op, Use } from '../../syntax/uses/facts.js';
import type { Definition, Site } from '../model/source-file.js';
import { isKnown, type Named, optionsOf, type Value } from '../model/values.js';
import { Arguments, bestOverloads, constructorsOf, ownCallee } from './calls.js';
import { distinct, fieldsFirst, isTypeLike, nearest, ofArity, ofMeaning, preferring } from './choose.js';
import type { Evaluator } from './evaluator.js';
import { holderOf, plainInstance } from './types.js';

export interface Resolution {
  /** `local` is a variable, a module or anything else with no definition to point at. */
  status: 'resolved' | 'ambiguous' | 'external' | 'unknown' | 'local';
  /** Several, when the receiver may be of several types. For a construction: the class, then its constructor. */
  targets: Definition[];
  /** Definitions that it may mean instead: other overloads, or other builds' variants. */
  rivals: Definition[];
  /** Whether the site runs its target. A conversion does not, and the read of a getter does. */
  isCall: boolean;
  /** The types that the name was looked up in, where a subtype may stand for them. */
  receivers: Definition[];
}

const runs = (use: Use): boolean => use === Use.Call || use === Use.Implied;

/** The name or member that a site is about. */
export function subjectOf({ file, use, expr }: Site): Expr {
  let subject = runs(use) ? file.a(expr) : expr;
  while (file.op(subject) === Op.Apply || file.op(subject) === Op.Expecting) subject = file.a(subject);
  return subject;
}

export function resolveSite(evaluator: Evaluator, site: Site): Resolution {
  const { file, use } = site;
  const subject = subjectOf(site);
  const callee = runs(use) ? ownCallee(evaluator, file, site.expr, evaluator.plain) : undefined;
  const options = optionsOf(callee ?? evaluator.evaluate(file, subject)).map((option) =>
    runs(use) ? evaluator.exported(option) : option,
  );
  const named = options.filter((option) => option.kind === 'named');
  const choices = named.map((option) => choose(evaluator, site, option));
  const inProject = (all: Definition[]): Definition[] =>
    [...new Set(all)].filter((each) => !each.file.isLibrary && each.name);
  const targets = inProject(choices.flatMap(({ chosen }) => chosen));
  const rivals = inProject(choices.flatMap(({ rivals }) => rivals)).filter((each) => !targets.includes(each));
  // In its own class body, as in `@size.setter`, a property is an object and its getter does not run.
  const isRead = use !== Use.Import && !(file.rules.memberScope === 'body' && file.op(subject) === Op.Name);
  const runsWhenRead = targets[0]?.has(Flag.Getter) === true || named.some(({ isRun }) => isRun);
  const isCall = runs(use) ? !isConversion(site, targets[0]) : isRead && runsWhenRead;
  if (targets.length + rivals.length > 0) {
    const receivers = named.flatMap(({ receiver }) => (receiver && openTypeOf(receiver)) ?? []);
    return { status: targets.length > 0 ? 'resolved' : 'ambiguous', targets, rivals, isCall, receivers };
  }
  const isExternal =
    options.some(({ kind }) => kind === 'external') || named.some(({ definitions }) => definitions[0]?.file.isLibrary);
  const isName = file.op(subject) === Op.Name || file.op(subject) === Op.Member;
  const isUnknown = isName && options.some((option) => !isKnown(option));
  return { status: isUnknown ? 'unknown' : isExternal ? 'external' : 'local', targets, rivals, isCall, receivers: [] };
}

function openTypeOf(receiver: Value): Definition | undefined {
  if (receiver.kind === 'named') return receiver.isSelf ? receiver.definitions[0] : undefined;
  return receiver.kind === 'instance' && (receiver.role ?? 'self') === 'self' ? receiver.definition : undefined;
}

/** `T(x)`; `handlers[i](x)`, which reads like a generic call; or `count_(0)`, which reads like a base's construction. */
function isConversion({ file, expr }: Site, target: Definition | undefined): boolean {
  if (file.rules.prototypes && file.op(expr) === Op.New) return target?.isPlainData === true;
  if (!file.rules.converts || !target) return false;
  return isTypeLike(target) || (target.kind === Kind.Value && file.op(file.a(expr)) === Op.Apply);
}

function typeArgumentCount({ file, expr }: Site): number {
  const callee = file.a(expr);
  return file.op(callee) === Op.Apply ? file.list(file.b(callee)).length : 0;
}

function choose(evaluator: Evaluator, site: Site, named: Named): { chosen: Definition[]; rivals: Definition[] } {
  const { file, use } = site;
  if (use === Use.Import) {
    const meanings = [ofMeaning(named.definitions, 'value'), ofMeaning(named.definitions, 'type')];
    return { chosen: meanings.flatMap(distinct), rivals: [] };
  }
  const suiting = (overloads: Definition[]): Definition[] =>
    runs(use) && file.rules.overloads
      ? bestOverloads(evaluator, overloads, named.env, Arguments.of(evaluator, file, site.expr, evaluator.plain))
      : overloads;
  const all = ofMeaning(named.definitions, use === Use.Type ? 'type' : 'value');
  const meant = runs(use) ? ofArity(all, typeArgumentCount(site)) : all;
  // Type arguments, even none, mark a reference to a method.
  const isMethod = file.op(site.expr) === Op.Apply;
  const fitting = suiting(isMethod ? preferring(meant, ({ kind }) => kind === Kind.Function) : fieldsFirst(meant));
  const best = nearest(evaluator.project, fitting, file);
  const [only] = best;
  // The parts of one type are not rivals.
  if (!only || (best.length > 1 && !best.every(isTypeLike))) return { chosen: [], rivals: best };
  const isVariant = (each: Definition): boolean =>
    only.file !== file || (each.file === file && each.has(Flag.Optional));
  const others = distinct(fitting.filter((each) => !each.has(Flag.Signature))).filter(isVariant);
  const rivals = others.filter(
    (each) => each !== only && (evaluator.project.modulesOf(file).canCoexist?.(each.file, file) ?? true),
  );
  const built = runs(use) && file.rules.namedConstructors && only.has(Flag.Constructor) && holderOf(evaluator, only);
  if (built) return { chosen: [built, only], rivals };
  if (!runs(use) || only.kind !== Kind.Type || file.rules.converts) return { chosen: [only], rivals };
  const overloads = constructorsOf(evaluator, plainInstance(evaluator, only)).map(({ definition }) => definition);
  // Where labels name a constructor, a call with others is of one that is generated or inherited from a library.
  const isNamed = (each: Definition): boolean =>
    !file.rules.orderedLabels || Arguments.of(evaluator, file, site.expr, evaluator.plain).suit(each);
  const constructors = nearest(evaluator.project, suiting(overloads.filter(isNamed)), file);
  return constructors.length > 1
    ? { chosen: [only], rivals: [...rivals, ...constructors] }
    : { chosen: [only, ...constructors], rivals };
}
