// Finds a name in the scopes around a use, in a module or in a namespace.
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import type { LanguageRules } from '../model/rules.js';
import type { Definition } from '../model/source-file.js';
import {
  EXTERNAL,
  firstKnown,
  isKnown,
  type Module,
  type Named,
  type Namespace,
  UNKNOWN,
  type Value,
} from '../model/values.js';
import { isTypeLike } from './choose.js';
import type { Evaluator } from './evaluator.js';

/** Replaces imports and re-exports by what they stand for. */
export function followAliases(evaluator: Evaluator, named: Named): Value {
  const aliases = named.definitions.filter(({ kind }) => kind === Kind.Alias);
  if (aliases.length === 0) return named;
  const targets = aliases.map((alias) => evaluator.evaluate(alias.file, alias.get(Field.Type), named.env));
  if (named.definitions.length === 1) return targets[0] ?? UNKNOWN;
  // `try: import x; except ImportError: x = None` leaves a stand-in that says nothing.
  const own = named.definitions.filter((each) => each.kind !== Kind.Alias && !isPlaceholder(evaluator, each));
  const definitions = [
    ...new Set([...own, ...targets.flatMap((each) => (each.kind === 'named' ? each.definitions : []))]),
  ];
  return definitions.length > 0 ? { ...named, definitions } : firstKnown(targets, (target) => target);
}

function isPlaceholder(evaluator: Evaluator, definition: Definition): boolean {
  return definition.kind === Kind.Value && !isKnown(evaluator.value(definition.file, definition.get(Field.Type)));
}

/** A bare name, written directly in `scope`. */
export function lookUp(evaluator: Evaluator, scope: Definition, name: string, isType = false): Value {
  if (scope.kind === Kind.File) return evaluator.lookUpOnce(scope, name, () => inFile(evaluator, scope, name));
  const isBody = scope.file.rules.memberScope === 'body' && scope.kind === Kind.Type;
  const own = isBody ? evaluator.named(scope.children(name).filter((each) => each.kind !== Kind.Value)) : UNKNOWN;
  for (let each = scope, found = own; ; each = each.parent) {
    if (each.kind === Kind.File && !isKnown(found)) found = lookUp(evaluator, each, name);
    else if (!isKnown(found)) found = inScope(evaluator, each, name, isType);
    if (isKnown(found) || each.kind === Kind.File) return found;
  }
}

function inScope(evaluator: Evaluator, scope: Definition, name: string, wantsType: boolean): Value {
  const { file } = scope;
  if (scope.kind === Kind.Namespace) return inNamespaceBlock(evaluator, scope, name);
  const isType = scope.kind === Kind.Type || scope.kind === Kind.Extension;
  if (file.rules.memberScope === 'methods' && (isType || scope.get(Field.Owner))) {
    const member = evaluator.ownMember(scope, name);
    // A constructor has the name of its class, and does not hide it.
    const hides = (each: Definition): boolean => (wantsType ? isTypeLike(each) : !each.has(Flag.Constructor));
    if (member.kind === 'named' && member.definitions.some(hides)) return member;
  }
  return isType ? UNKNOWN : inOpened(evaluator, scope, name);
}

function inFile(evaluator: Evaluator, top: Definition, name: string): Value {
  const { file } = top;
  const { rules } = file;
  const modules = evaluator.project.modulesOf(file);
  const own = top.children(name).filter((each) => !each.has(Flag.ExportOnly) && !each.isMember);
  const isShared =
    (rules.prototypes ?? rules.overloads) && own.every((each) => !each.has(Flag.Private) && each.kind !== Kind.Alias);
  const home = modules.packageOf?.(file);
  if (own.length > 0 && !(isShared && home)) return evaluator.named(own);
  const found = firstKnown(
    [() => (home ? inNamespace(evaluator, home, name, rules) : UNKNOWN), () => inOpened(evaluator, top, name)],
    (find) => find(),
  );
  if (isKnown(found)) return found;
  return own.length > 0
    ? evaluator.named(own)
    : (modules.unboundName?.(name, file, evaluator) ?? evaluator.builtin(rules, name));
}

/** In what `scope` takes in wholesale. Whether a dependency has the name is not known, so those are passed over. */
function inOpened(evaluator: Evaluator, scope: Definition, name: string): Value {
  const { file } = scope;
  return firstKnown(scope.list(Field.Bases), (expr) => {
    const opened = evaluator.evaluate(file, expr);
    if (opened.kind === 'namespace') return inNamespace(evaluator, opened, name, file.rules);
    const found =
      opened.kind === 'module' ? declaredIn(evaluator, opened, name) : evaluator.member(opened, name, file.rules);
    return found.kind === 'external' && opened.kind !== 'module' ? UNKNOWN : found;
  });
}

/** What a module declares or passes on. */
export function declaredIn(evaluator: Evaluator, { file }: Module, name: string): Value {
  if (!file) return UNKNOWN;
  return evaluator.lookUpOnce(file, name, () => {
    const own = file.top.children(name).filter((each) => !each.has(Flag.Private) && !each.isMember);
    const found = evaluator.named(own);
    return isKnown(found) || name === 'default' ? found : inOpened(evaluator, file.top, name);
  });
}

export function moduleMember(
  evaluator: Evaluator,
  holder: Module | Namespace,
  name: string,
  rules: LanguageRules,
): Value {
  if (holder.kind === 'module' && holder.file?.isLibrary) return evaluator.builtin(rules, name);
  const found =
    holder.kind === 'module' ? declaredIn(evaluator, holder, name) : inNamespace(evaluator, holder, name, rules);
  if (isKnown(found)) return found;
  const other = evaluator.project.of(holder).modules(rules).missingMember?.(holder, name, evaluator) ?? UNKNOWN;
  if (isKnown(other) || holder.kind !== 'module' || !holder.file) return other;
  const { file } = holder;
  return file.top.list(Field.Bases).some((expr) => evaluator.evaluate(file, expr).kind === 'external')
    ? EXTERNAL
    : UNKNOWN;
}

/** The namespace that a file or a namespace block adds to; undefined where each file keeps its names to itself. */
export function namespaceOf(evaluator: Evaluator, scope: Definition): Namespace | undefined {
  if (scope.kind === Kind.File) return evaluator.project.modulesOf(scope.file).packageOf?.(scope.file);
  const outer = scope.kind === Kind.Namespace ? namespaceOf(evaluator, scope.parent) : undefined;
  return outer && { ...outer, path: [outer.path, scope.name].filter(Boolean).join('.') };
}

function inNamespace(evaluator: Evaluator, namespace: Namespace, name: string, rules: LanguageRules): Value {
  const { path, folder } = namespace;
  return evaluator.lookUpOnce(`${rules.languages[0]} ${path}`, name, () => {
    const project = evaluator.project.of(namespace);
    const modules = project.modules(rules);
    const isInside = (each: Definition): boolean =>
      !each.has(Flag.Local) &&
      (!each.has(Flag.Private) || modules.isIncluded?.(each.file) === true) &&
      homeOf(evaluator, each)?.path === path;
    const defining = project.filesDefining(name, rules, folder);
    const files = new Set([...defining, ...(modules.alsoDefining?.(name) ?? [])]);
    return evaluator.named([...files].flatMap((file) => file.definitionsNamed(name).filter(isInside)));
  });
}

/** The namespace that a definition is in. In C++, `void net::close() {}` is written like a member. */
function homeOf(evaluator: Evaluator, definition: Definition): Namespace | undefined {
  if (!definition.isMember) return namespaceOf(evaluator, definition.parent);
  const isAttached = definition.file.rules.prototypes && definition.ownerExpr;
  const owner = isAttached ? evaluator.evaluate(definition.file, definition.ownerExpr) : UNKNOWN;
  return owner.kind === 'instance' ? namespaceOf(evaluator, owner.definition) : undefined;
}

/** What a namespace block declares or takes in. */
export function inNamespaceBlock(evaluator: Evaluator, block: Definition, name: string): Value {
  return evaluator.lookUpOnce(block, name, () => {
    const own = namespaceChild(evaluator, block, name);
    return isKnown(own) ? own : inOpened(evaluator, block, name);
  });
}

/** A member of a namespace block, or of any other block of that namespace. */
function namespaceChild(evaluator: Evaluator, block: Definition, name: string): Value {
  const shared = namespaceOf(evaluator, block);
  const own = block.children(name).filter((each) => !each.isMember);
  const { file } = block;
  const isPrivate = own.some((each) => each.has(Flag.Private)) && !evaluator.project.modulesOf(file).isIncluded?.(file);
  const found = shared && !isPrivate ? inNamespace(evaluator, shared, name, file.rules) : UNKNOWN;
  return isKnown(found) ? found : evaluator.named(own);
}
