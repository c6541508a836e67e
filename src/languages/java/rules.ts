// Java, Kotlin and Scala share packages and call each other.
import { Flag, Op } from '../../syntax/uses/facts.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import { EXTERNAL, UNKNOWN } from '../../graph/model/values.js';
import { lookUp } from '../../graph/resolve/scopes.js';
import { javaReach } from './reach.js';
import { jvmLibrary } from './library.js';
import { type ExtensionFinder, managedModules } from '../shared/managed-rules.js';
import { packageFinder, packageOf, qualified, unknownIfDefined } from '../shared/package-rules.js';

/** Kotlin's extensions are in scope like any other function. */
const extensionsInScope: ExtensionFinder = (name, file, evaluator) => {
  const found = file.uses.language === 'kotlin' ? lookUp(evaluator, file.top, name) : UNKNOWN;
  return found.kind === 'named' ? found.definitions.filter((each) => each.has(Flag.Extension)) : [];
};

function jvmModules(project: Project): ModuleSystem {
  const findPackage = packageFinder(project);
  const library = { kind: 'module', path: '', file: project.library(jvm) } as const;
  const shared = managedModules(jvm, extensionsInScope);
  const hasExtension = (name: string): boolean =>
    project
      .filesDefining(name, jvm)
      .some((file) => file.definitionsNamed(name).some((each) => each.has(Flag.Extension)));
  return {
    ...shared,
    // An extension that is a member of a class is in scope wherever that class is a receiver, which is not followed.
    callee(found, written, evaluator) {
      const { file, subject } = written;
      const callee = shared.callee!(found, written, evaluator);
      const isOpen = callee.kind === 'external' && file.uses.language === 'kotlin' && file.op(subject) === Op.Member;
      return isOpen && hasExtension(file.name(file.a(subject))) ? UNKNOWN : callee;
    },
    packageOf,
    // A library's package that is imported whole must not hide the project's names, so it gives none.
    resolve: (path) =>
      path.endsWith('.*') ? (findPackage(path.slice(0, -2)) ?? EXTERNAL) : (findPackage(path) ?? library),
    missingMember: ({ path }, name, evaluator) => findPackage(qualified(path, name)) ?? evaluator.builtin(jvm, name),
    unboundName: (name, from, evaluator) =>
      findPackage(name) ?? (from.uses.language === 'java' ? undefined : unknownIfDefined(name, from, evaluator)),
  };
}

export const jvm: LanguageRules = {
  languages: ['java', 'kotlin', 'scala'],
  modules: jvmModules,
  reach: javaReach,
  memberScope: 'methods',
  overloads: true,
  library: jvmLibrary,
};
