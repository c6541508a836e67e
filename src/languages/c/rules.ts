import { remembered } from '../../platform/collections.js';
import { type Expr, Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { unlisted } from './uses/macros.js';
import { GLOBAL_NAMESPACE, STANDARD_NAMESPACE } from './uses/types.js';
import { nameOf } from '../../files/paths.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem, WrittenCall } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, type Named, type Namespace, UNKNOWN, type Value } from '../../graph/model/values.js';
import { preferring } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { operatorCallee } from './operators.js';
import { Fit, fitOf } from '../../graph/resolve/fit.js';
import { Includes, isSource } from './includes.js';
import { bestFor, canCoexist, isForeign } from './platforms.js';

const GLOBAL: Namespace = { kind: 'namespace', path: '' };
const NUMBER = /^(?:int|float|char|bool)$/;

function cModules(project: Project): ModuleSystem {
  const includes = new Includes(project);
  const included = new Map<string, boolean>();
  /** Headers, and the few source files that others include. */
  const isIncluded = (path: string): boolean =>
    !isSource(path) || remembered(included, path, () => project.tree.filesMentioning(nameOf(path)).length > 0);

  function resolve(specifier: string, from: SourceFile): Value {
    if (specifier === GLOBAL_NAMESPACE) return GLOBAL;
    if (specifier === STANDARD_NAMESPACE) return { kind: 'module', path: '', file: project.library(c) };
    const [path] = includes.find(specifier, from.path);
    return path === undefined && specifier.startsWith('<') ? EXTERNAL : project.moduleAt(path);
  }

  /** A name may still be the project's: argument-dependent look-up and a header's `using namespace` are not followed. */
  function unboundName(name: string, from: SourceFile): Value | undefined {
    if (name === STANDARD_NAMESPACE) return resolve(name, from);
    if (project.library(c).top.children(name).length > 0) return undefined;

    const declared = project.definitionsNamed(name, c);
    return declared.some(
      ({ kind, parent, isMember }) => kind === Kind.Type || (parent.kind === Kind.Namespace && !isMember),
    )
      ? UNKNOWN
      : undefined;
  }

  /** What has no linkage must be included. What has needs a prototype, or is a library's namesake. */
  function visible(all: Definition[], caller: Definition): Definition[] {
    const from = caller.path;
    const isBuilt = (each: Definition): boolean =>
      (!each.has(Flag.Foreign) || caller.has(Flag.Foreign) || isForeign(from)) &&
      (!isForeign(each.path) || isForeign(from));
    const reached = all.filter((each) => includes.reaches(from, each.path));
    const declared =
      reached.length > 0 ? reached : all.filter((each) => each.has(Flag.Signature) && !isSource(each.path));
    // A header may count on what its includers have included before it.
    const seen = declared.length > 0 || isSource(from) ? declared : all.filter(({ path }) => !isSource(path));
    if (!seen.some(isBuilt)) return [];
    const isLinked = seen.some((each) => each.has(Flag.Signature));
    return all.filter((each) => seen.includes(each) || (isLinked && !each.has(Flag.Private)));
  }

  /** A body with linkage comes before the stub that a header has for builds without it. */
  function prefer(rivals: Definition[], from: SourceFile): Definition[] {
    const reached = preferring(rivals, (each) => isSource(each.path) || includes.reaches(from.path, each.path));
    const native = preferring(reached, (each) => !each.has(Flag.Foreign) || isForeign(from.path));
    const nearest = bestFor(
      preferring(native, (each) => !each.has(Flag.Private)),
      from.path,
      ({ path }) => path,
    );
    return preferring(nearest, (each) => !each.has(Flag.Optional));
  }

  /** Which specialization of a class template a receiver has is not worked out, so each one's member is a rival. */
  function withSpecializations(members: Named): Named {
    const [{ name, parent: template }] = members.definitions as [Definition];
    const isOwn = members.receiver?.kind === 'instance' && members.receiver.role === 'self';
    if (isOwn || template.kind !== Kind.Type || !template.get(Field.TypeParameters)) return members;
    const namesakes = project.definitionsNamed(template.name, c);
    const specializations = namesakes.filter((each) => each.kind === Kind.Type && each.has(Flag.Local));
    return {
      ...members,
      definitions: [...members.definitions, ...specializations.flatMap((each) => each.children(name))],
    };
  }

  function callee(found: Value, { file, subject }: WrittenCall, evaluator: Evaluator): Value {
    if (found.kind === 'external' && isOnUndeclared(file, subject, evaluator)) return UNKNOWN;
    if (found.kind !== 'named' || found.definitions.every((each) => each.file.isLibrary || each.has(Flag.Local)))
      return found;
    if (found.definitions.every((each) => each.isMember)) return withSpecializations(found);
    const definitions = visible(
      found.definitions,
      file.op(subject) === Op.Name ? file.definition(file.b(subject)) : file.top,
    );
    return definitions.length > 0 ? { ...found, definitions } : UNKNOWN;
  }

  return {
    resolve,
    unboundName,
    callee: (found, written, evaluator) =>
      operatorCallee(found, written, evaluator) ?? callee(found, written, evaluator),
    fit(actual, wanted, evaluator) {
      const fit = fitOf(evaluator, actual, wanted);
      const isConverted =
        fit === Fit.No &&
        actual.kind === 'instance' &&
        wanted.kind === 'instance' &&
        mayConvert(actual.definition, wanted.definition);
      return isConverted ? Fit.Maybe : fit;
    },
    prefer,
    prepare: ({ path }, pace) => includes.readAhead(path, pace),
    packageOf: () => GLOBAL,
    includedBy: (file) => file.specifiers().flatMap((specifier) => includes.find(specifier, file.path).slice(0, 1)),
    stemsOf: ({ path }) => [nameOf(path)],
    isIncluded: ({ path }) => isIncluded(path),
    alsoDefining: (name) => project.filesMentioning(unlisted(name), c),
    missingMember: (_holder, name) => (project.tree.filesDefining(name).length > 0 ? UNKNOWN : EXTERNAL),
    canCoexist: (a, b) => canCoexist(a.path, b.path),
    canReach: (path, definition) =>
      !definition.has(Flag.Private) || path === definition.path || isIncluded(definition.path),
  };
}

/** A variable that nothing declares is likelier a macro's work than a library's. */
function isOnUndeclared(file: SourceFile, callee: Expr, evaluator: Evaluator): boolean {
  let root = callee;
  while (file.op(root) === Op.Member) root = file.b(root);
  return root !== callee && file.op(root) === Op.Name && evaluator.evaluate(file, root).kind === 'external';
}

/** Numbers convert to each other, and a class from whatever one of its constructors takes alone. */
function mayConvert(from: Definition, to: Definition): boolean {
  if (from.allChildren().some(({ name }) => name.startsWith('operator '))) return true;
  if (!to.file.isLibrary)
    return to
      .allChildren()
      .some((each) => each.has(Flag.Constructor) && each.get(Field.Required) <= 1 && each.get(Field.Parameters) > 0);
  if (NUMBER.test(to.name)) return to.name === 'bool' || NUMBER.test(from.name) || !from.file.isLibrary;
  return to.name === 'string' ? from.name === 'text' : to.name !== 'text';
}

export const c: LanguageRules = {
  languages: ['c', 'cpp'],
  modules: cModules,
  extensions: 'project',
  memberScope: 'methods',
  overloads: true,
  prototypes: true,
  closedLibraries: true,
  operators: {
    '@deref': ['operator->()', 'operator*()'],
    '@index': ['operator[]()'],
    '@each': ['begin() @pointee'],
  },
  library: {
    'int float char bool': {},
    text: { '@index @deref': 'char' },
    'string string_view': {
      '@index @each': 'char',
      'c_str data': '() => text',
      'size length': '() => int',
      substr: '() => string',
    },
    to_string: '() => string',
    'move forward ref cref min max as_const addressof next prev exchange': '(T) => T',
    'find find_if lower_bound upper_bound min_element max_element': '(T) => T',
    'unique_ptr shared_ptr optional iterator reference_wrapper<T>': {
      '@deref': 'T',
      'get release value value_or': '() => T',
    },
    'weak_ptr<T>': { lock: '() => shared_ptr<T>' },
    'atomic<T>': { 'load exchange': '() => T' },
    'pair<A, B>': { first: 'A', second: 'B' },
    'array<T>': { '@index @each @deref': 'T', 'at front back data': '() => T' },
    'vector deque list set multiset unordered_set queue stack priority_queue span initializer_list<T>': {
      '@index @each': 'T',
      'at front back top data emplace_back': '() => T',
      'begin end rbegin rend cbegin cend find lower_bound upper_bound erase': '() => iterator<T>',
      'size count': '() => int',
    },
    'map multimap unordered_map<K, V>': {
      '@index': 'V',
      '@each': 'pair<K, V>',
      at: '() => V',
      'begin end rbegin rend cbegin cend find lower_bound upper_bound erase': '() => iterator<pair<K, V>>',
      'size count': '() => int',
    },
  },
};
