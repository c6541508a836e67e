// Java, Kotlin and Scala share packages and call each other.
import { Flag } from '../../syntax/uses/facts.js';
import type { Project } from '../model/project.js';
import type { LanguageRules, ModuleSystem } from '../model/rules.js';
import { EXTERNAL, UNKNOWN } from '../model/values.js';
import { lookUp } from '../resolve/scopes.js';
import { jvmLibrary } from './jvm-library.js';
import { type ExtensionFinder, managedModules } from './managed.js';
import { packageFinder, packageOf, qualified } from './packages.js';

/** Kotlin's extensions are in scope like any other function. */
const extensionsInScope: ExtensionFinder = (name, file, evaluator) => {
  const found = file.uses.language === 'kotlin' ? lookUp(evaluator, file.top, name) : UNKNOWN;
  return found.kind === 'named' ? found.definitions.filter((each) => each.has(Flag.Extension)) : [];
};

function jvmModules(project: Project): ModuleSystem {
  const findPackage = packageFinder(project);
  const library = { kind: 'module', path: '', file: project.library(jvm) } as const;
  return {
    ...managedModules(jvm, extensionsInScope),
    packageOf,
    // A library's package that is imported whole must not hide the project's names, so it gives none.
    resolve: (path) =>
      path.endsWith('.*') ? (findPackage(path.slice(0, -2)) ?? EXTERNAL) : (findPackage(path) ?? library),
    missingMember({ path }, name, evaluator) {
      const inner = qualified(path, name);
      const isStandard = /^java\.[a-z.]+$/.test(inner);
      return isStandard ? { kind: 'namespace', path: inner } : (findPackage(inner) ?? evaluator.builtin(jvm, name));
    },
    unboundName: (name) => findPackage(name) ?? (name === 'java' ? { kind: 'namespace', path: name } : undefined),
  };
}

export const jvm: LanguageRules = {
  languages: ['java', 'kotlin', 'scala'],
  modules: jvmModules,
  memberScope: 'methods',
  overloads: true,
  library: jvmLibrary,
};
