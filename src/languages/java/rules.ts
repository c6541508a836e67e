// Java, Kotlin and Scala share packages and call each other.
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { Env, EXTERNAL, type Value } from '../../graph/model/values.js';
import { isTypeLike } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { Field, Flag, Kind } from '../../syntax/uses/facts.js';
import { kotlinDialect } from '../kotlin/rules.js';
import { scalaDialect } from '../scala/rules.js';
import { managedModules } from '../shared/managed-rules.js';
import { javaReach } from './reach.js';
import { packageFinder, packageOf, qualified, unknownIfDefined } from '../shared/package-rules.js';
import { definitionsOf, isMethod } from '../shared/typed/extensions.js';
import type { JvmDialect } from './dialect.js';
import { capitalised, propertyOf } from './names.js';
import { jvmLibrary } from './library.js';

const isKotlinProperty = (each: Definition): boolean =>
  each.file.uses.language === 'kotlin' && (each.kind === Kind.Value || each.has(Flag.Getter));

/** Java sees accessors in place of Kotlin's properties, and an object through its `INSTANCE`. */
const java: JvmDialect = {
  callee: (found) => found,
  member(found, { file, subject, env }, evaluator) {
    const name = file.name(file.a(subject));
    const property = propertyOf(name);
    if (definitionsOf(found).length > 0 || !(property || name === 'INSTANCE')) return found;
    const receiver = evaluator.value(file, file.b(subject), env);
    if (!property) return receiver.kind === 'named' ? receiver : found;
    const held = evaluator.member(receiver, property, jvm);
    return held.kind === 'named' && held.definitions.every(isKotlinProperty) ? { ...held, isRun: true } : found;
  },
};

function jvmModules(project: Project): ModuleSystem {
  const findPackage = packageFinder(project);
  const library = { kind: 'module', path: '', file: project.library(jvm) } as const;
  const shared = managedModules(jvm);
  const dialects: Record<string, JvmDialect> = {
    kotlin: kotlinDialect(project, jvm),
    scala: scalaDialect(project, jvm),
  };
  const dialectOf = ({ uses }: SourceFile): JvmDialect => dialects[uses.language] ?? java;
  const isMixed = project.pathsNamed(/\.java$/).length > 0 && project.pathsNamed(/\.kt$/).length > 0;

  /** Java finds the top-level functions of `Cart.kt` in a class `CartKt`. */
  const facade = (path: string, name: string): Value | undefined =>
    isMixed && /.Kt$/.test(name) ? findPackage(path) : undefined;

  /** A package below the file's own, or below one around that. */
  function packageNear(path: string, { uses }: SourceFile): Value | undefined {
    const outer = (uses.package ?? '').split('.').map((_, at, all) => all.slice(0, all.length - at).join('.'));
    return outer.map((each) => findPackage(qualified(each, path))).find(Boolean);
  }

  /** Scala also imports from a path below the file's own package, and from an object whose name is in lower case. */
  function scalaHolder(path: string, from: SourceFile): Value | undefined {
    const paths = [path, qualified(from.uses.package ?? '', path)];
    const objects = project
      .definitionsNamed(path.split('.').at(-1)!, jvm)
      .filter(
        (each) =>
          each.kind !== Kind.Alias && paths.includes(qualified(each.file.uses.package ?? '', each.qualifiedName)),
      );
    return (
      packageNear(path, from) ??
      (objects.length > 0 ? { kind: 'named', definitions: objects, env: new Env() } : undefined)
    );
  }

  function unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    const own =
      dialectOf(from)
        .library?.top.children(name)
        .filter((each) => !each.has(Flag.Extension)) ?? [];
    const open =
      from.uses.language === 'java' ? facade(from.uses.package ?? '', name) : unknownIfDefined(name, from, evaluator);
    return own.length > 0
      ? evaluator.named(own)
      : ((from.uses.language === 'scala' ? packageNear(name, from) : undefined) ?? open ?? findPackage(name));
  }

  return {
    ...shared,
    packageOf,
    unboundName,
    foreignType: (name) =>
      Object.values(dialects)
        .flatMap((each) => each.library?.top.children(name) ?? [])
        .find(isTypeLike) ?? shared.foreignType!(name),
    member: (found, written, evaluator) => dialectOf(written.file).member(found, written, evaluator),
    callee: (found, written, evaluator) =>
      shared.callee!(dialectOf(written.file).callee(found, written, evaluator), written, evaluator),
    otherNames(definition) {
      const { name, parent } = definition;
      if (name === 'invoke' || name === 'apply') return definition.has(Flag.Static) && parent.name ? [parent.name] : [];
      if (!isMixed) return [];
      if (isKotlinProperty(definition)) return ['get', 'set'].map((verb) => verb + capitalised(name));
      const property = isMethod(definition) && definition.get(Field.Required) === 0 && propertyOf(name);
      return property ? [property] : [];
    },
    // A library's package that is imported whole must not hide the project's names, so it gives none.
    resolve(specifier, from) {
      const path = specifier.replace(/\.\*$/, '');
      return (
        findPackage(path) ??
        (from.uses.language === 'scala' ? scalaHolder(path, from) : undefined) ??
        (path === specifier ? library : EXTERNAL)
      );
    },
    missingMember: ({ path }, name, evaluator) =>
      findPackage(qualified(path, name)) ?? facade(path, name) ?? evaluator.builtin(jvm, name),
  };
}

export const jvm: LanguageRules = {
  languages: ['java', 'kotlin', 'scala'],
  modules: jvmModules,
  reach: javaReach,
  memberScope: 'methods',
  overloads: true,
  sequence: 'array',
  operators: { '@call': ['invoke', 'apply'], '@each': ['iterator() next()'], '@enter': ['getValue()'] },
  library: jvmLibrary,
};
