import { remembered } from '../../platform/collections.js';
import { Field, Kind, Op } from '../../syntax/uses/facts.js';
import { GLOBAL_USING_MARK } from './uses/definitions.js';
import { isUnder, parentPath } from '../../files/paths.js';
import { manifestAt } from '../../manifests/all.js';
import { dotnetProject } from '../../manifests/managed.js';
import { foldersUp, type Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem, WrittenName } from '../../graph/model/rules.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { namespaceOf } from '../../graph/resolve/scopes.js';
import { csharpLibrary } from './library.js';
import { codeBehind, isRazor, typeInRazor } from '../razor/scope.js';
import { managedModules } from '../shared/managed-rules.js';
import { Extensions } from '../shared/typed/extensions.js';
import { operatorCallee } from '../shared/typed/operators.js';
import { nestedParts, packageFinder, packageOf, qualified } from '../shared/package-rules.js';

function csharpModules(project: Project): ModuleSystem {
  const findNamespace = packageFinder(project);
  const manifests = project.pathsNamed(/\.csproj$|^Directory\.Build\.props$/);
  const projectFolders = new Set(manifests.filter((path) => path.endsWith('.csproj')).map(parentPath));
  const projectOf = ({ path }: SourceFile): string =>
    foldersUp(parentPath(path)).find((each) => projectFolders.has(each)) ?? '';
  const [globals, visible] = [new Map<string, Value[]>(), new Map<SourceFile, Set<string | undefined>>()];

  const globalFiles = (folder: string): SourceFile[] =>
    project.filesMentioning(GLOBAL_USING_MARK, csharp).filter((file) => projectOf(file) === folder);
  const openedIn = (scope: Definition, evaluator: Evaluator): Value[] =>
    scope.list(Field.Bases).map((expr) => evaluator.evaluate(scope.file, expr));

  /** What `global using` and the project's `<Using>` items open in every file. */
  function openedEverywhere(from: SourceFile, evaluator: Evaluator): Value[] {
    const folder = projectOf(from);
    return remembered(globals, folder, () => {
      const listed = manifests
        .filter((path) => isUnder(folder, parentPath(path)))
        .flatMap((path) => manifestAt(path, project.text(path), undefined, dotnetProject)?.usings ?? [])
        .flatMap((name) => findNamespace(name) ?? []);
      return [...listed, ...globalFiles(folder).flatMap(({ top }) => openedIn(top, evaluator))];
    });
  }

  /** The namespaces that a file is in or uses. */
  function namespacesSeenBy(file: SourceFile, evaluator: Evaluator): Set<string | undefined> {
    return remembered(visible, file, () => {
      const scopes = [file.top, ...file.definitions(Kind.Namespace)];
      const opened = [...scopes.flatMap((scope) => openedIn(scope, evaluator)), ...openedEverywhere(file, evaluator)];
      const homes = scopes.map((scope) => namespaceOf(evaluator, scope)?.path);
      return new Set([...homes, ...opened.flatMap((each) => (each.kind === 'namespace' ? each.path : []))]);
    });
  }

  const extensions = new Extensions(project, csharp, {
    isVisible: ({ parent }, { file }, evaluator) =>
      isRazor(file) || namespacesSeenBy(file, evaluator).has(namespaceOf(evaluator, parent.parent)?.path),
  });
  const shared = managedModules(csharp);
  /** A class is no value, so it has no extensions but static ones. */
  const isOnClass = ({ file, subject, env }: WrittenName, evaluator: Evaluator): boolean =>
    file.op(subject) === Op.Member &&
    extensions.exist(file.name(file.a(subject))) &&
    evaluator.value(file, file.b(subject), env).kind === 'named';

  function unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
    const homes = [...from.definitions(Kind.Namespace).reverse(), from.top].map(
      (scope) => namespaceOf(evaluator, scope)?.path ?? '',
    );
    const isProjects = (value: Value): boolean => value.kind === 'named' && !value.definitions[0]?.file.isLibrary;
    const namespace = homes.map((home) => findNamespace(qualified(home, name))).find(Boolean);
    if (namespace) return namespace;
    const alias = globalFiles(projectOf(from))
      .flatMap(({ top }) => top.children(name))
      .find(({ kind }) => kind === Kind.Alias);
    if (alias) return evaluator.named([alias]);
    return openedEverywhere(from, evaluator)
      .map((each) => evaluator.member(each, name, csharp))
      .find(isProjects);
  }

  return {
    ...shared,
    member: (found, written, evaluator) => extensions.member(found, written, evaluator),
    callee(found, written, evaluator) {
      const { file, subject } = written;
      const name = file.op(subject) === Op.Member ? file.name(file.a(subject)) : '';
      if (name.startsWith('operator '))
        return operatorCallee(project.definitionsNamed(name, csharp), written, evaluator);
      return shared.callee!(
        isOnClass(written, evaluator) ? found : extensions.callee(found, written, evaluator),
        written,
        evaluator,
      );
    },
    packageOf,
    unboundName: (name, from, evaluator) =>
      unboundName(name, from, evaluator) ?? (isRazor(from) ? typeInRazor(name, from, evaluator) : undefined),
    partsOf: (type, evaluator) => [...nestedParts(type, evaluator), ...codeBehind(type, evaluator)],
    otherNames: ({ kind }) => (kind === Kind.Type ? ['new'] : []),
    resolve: (path) => findNamespace(path) ?? EXTERNAL,
    missingMember: ({ path }, name, evaluator) =>
      findNamespace(qualified(path, name)) ?? evaluator.builtin(csharp, name),
  };
}

export const csharp: LanguageRules = {
  languages: ['csharp'],
  modules: csharpModules,
  memberScope: 'methods',
  overloads: true,
  typesByArity: true,
  library: csharpLibrary,
};
