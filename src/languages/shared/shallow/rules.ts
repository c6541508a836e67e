// The rules of the languages that are followed by scope, imports and unambiguous names. Kotlin and Scala share Java's.
import { posix } from 'node:path';
import { roleOfPath } from '../../../files/roles.js';
import { Flag } from '../../../syntax/uses/facts.js';
import { childPath, nameOf, parentPath } from '../../../files/paths.js';
import type { Project } from '../../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../../graph/model/rules.js';
import type { SourceFile } from '../../../graph/model/source-file.js';
import { EXTERNAL, UNKNOWN, type Value } from '../../../graph/model/values.js';
import { distinct } from '../../../graph/resolve/choose.js';
import type { Evaluator } from '../../../graph/resolve/evaluator.js';
import { foreignTypes, methodsFirst } from '../managed-rules.js';
import { closest, fileFinder, packageFinder, packageOf, qualified, unknownIfDefined } from '../package-rules.js';

function language(
  id: string,
  modules: (project: Project, rules: LanguageRules) => Partial<ModuleSystem>,
  more: Partial<LanguageRules> = {},
): LanguageRules {
  const defaults: ModuleSystem = { resolve: () => EXTERNAL, stemsOf: () => [], unboundName: unknownIfDefined };
  const rules: LanguageRules = {
    languages: [id],
    library: {},
    modules: (project) => ({ ...defaults, ...modules(project, rules) }),
    ...more,
  };
  return rules;
}

const fileName = ({ path }: SourceFile): string[] => [nameOf(path)];
const beside = (from: SourceFile, path: string): string => posix.join(posix.dirname(from.path), path);

/** Where all files share their global functions, a name means the only one that has it. A test's stub is none. */
function onlyGlobal(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
  const files = evaluator.project.filesDefining(name, from.rules);
  const globals = files
    .filter(({ path }) => roleOfPath(path) !== 'test' || roleOfPath(from.path) === 'test')
    .flatMap(({ top }) => distinct(top.children(name).filter((each) => !each.has(Flag.Private) && !each.isMember)));
  return globals.length === 0 ? undefined : globals.length === 1 ? evaluator.named(globals) : UNKNOWN;
}

/** Imports that name a file by the end of its path. */
function byPathEnding(project: Project, endings: (specifier: string) => string[]): ModuleSystem['resolve'] {
  const findFile = fileFinder(project);
  return (specifier, from) => {
    const path = endings(specifier)
      .map((ending) => findFile(ending, from))
      .find(Boolean);
    return path ? project.moduleAt(path) : EXTERNAL;
  };
}

const php = language('php', (project, rules) => {
  const findNamespace = packageFinder(project);
  return {
    packageOf,
    prefer: closest,
    resolve: (path) => findNamespace(path) ?? EXTERNAL,
    missingMember: ({ path }, name) => findNamespace(qualified(path, name)) ?? EXTERNAL,
    // A function that its namespace lacks is the global one.
    unboundName: (name, { uses }, evaluator) =>
      findNamespace(qualified(uses.package ?? '', name)) ??
      evaluator.member({ kind: 'namespace', path: '' }, name, rules),
  };
});

const swift = language(
  'swift',
  (_project, rules) => ({ packageOf, foreignType: foreignTypes(rules), callee: methodsFirst }),
  { memberScope: 'methods', extensions: 'project', overloads: true },
);

const dart = language(
  'dart',
  (project) => {
    const nameIn = (path: string): string | undefined => /^name:\s*(\w+)/m.exec(project.text(path) ?? '')?.[1];
    const packages = new Map(project.pathsNamed(/^pubspec\.yaml$/).map((path) => [nameIn(path), parentPath(path)]));
    return {
      stemsOf: fileName,
      resolve(uri, from) {
        if (!uri.includes(':')) return project.moduleAt(beside(from, uri));
        const [, name, path] = /^package:(\w+)\/(.*)/.exec(uri) ?? [];
        const folder = name && packages.get(name);
        return folder === undefined ? EXTERNAL : project.moduleAt(childPath(folder, `lib/${path}`));
      },
    };
  },
  { memberScope: 'methods', extensions: 'project' },
);

const elixir = language('elixir', (project) => {
  const findModule = packageFinder(project);
  return { packageOf, resolve: (path) => findModule(path) ?? EXTERNAL };
});

const lua = language('lua', (project, rules) => ({
  unboundName: onlyGlobal,
  stemsOf: ({ path }) => [nameOf(path) === 'init.lua' ? nameOf(parentPath(path)) : nameOf(path).replace(/\.lua$/, '')],
  resolve: byPathEnding(project, (name) => ['.lua', '/init.lua'].map((end) => name.replaceAll('.', '/') + end)),
  missingMember(module, name, evaluator) {
    const exported = module.kind === 'module' ? (module.file?.top.children('@exports') ?? []) : [];
    return evaluator.member(evaluator.named(exported), name, rules);
  },
}));

const bash = language('bash', (project) => ({
  unboundName: onlyGlobal,
  stemsOf: fileName,
  resolve: byPathEnding(project, (path) => [path.replace(/^(?:.*\.\.?\/)/, '')]),
}));

const haskell = language('haskell', (project) => ({
  stemsOf: ({ path }) => [nameOf(path).replace(/\.hs$/, '')],
  resolve: byPathEnding(project, (name) => [`${name.replaceAll('.', '/')}.hs`]),
  // Every import is written, so a name that none brings is a library's.
  unboundName: undefined,
}));

const zig = language(
  'zig',
  (project) => {
    const findFile = fileFinder(project);
    return {
      stemsOf: fileName,
      resolve(path, from) {
        if (!path || path.endsWith('.zig')) return project.moduleAt(path ? beside(from, path) : from.path);
        // The build script names modules, mostly after their root files.
        const root = path === 'std' ? undefined : findFile(`${path}.zig`, from);
        return root ? project.moduleAt(root) : EXTERNAL;
      },
    };
  },
  { memberScope: 'methods' },
);

export const shallowRules: LanguageRules[] = [php, swift, dart, elixir, lua, bash, haskell, zig];
