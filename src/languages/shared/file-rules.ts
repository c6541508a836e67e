// What the rules of languages whose imports name files have in common.
import { posix } from 'node:path';
import { nameOf } from '../../files/paths.js';
import type { Project } from '../../graph/model/project.js';
import type { LanguageRules, ModuleSystem } from '../../graph/model/rules.js';
import type { SourceFile } from '../../graph/model/source-file.js';
import { EXTERNAL, UNKNOWN, type Value } from '../../graph/model/values.js';
import { distinct } from '../../graph/resolve/choose.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { roleOfPath } from '../../files/roles.js';
import { Flag } from '../../syntax/uses/facts.js';
import { fileFinder, unknownIfDefined } from './package-rules.js';

/** One language's rules, from the parts in which it differs from the defaults. */
export function rulesFor(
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

export const fileName = ({ path }: SourceFile): string[] => [nameOf(path)];
export const beside = (from: SourceFile, path: string): string => posix.join(posix.dirname(from.path), path);

/** Where all files share their global functions, a name means the only one that has it. A test's stub is none. */
export function onlyGlobal(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
  const files = evaluator.project.filesDefining(name, from.rules);
  const globals = files
    .filter(({ path }) => roleOfPath(path) !== 'test' || roleOfPath(from.path) === 'test')
    .flatMap(({ top }) => distinct(top.children(name).filter((each) => !each.has(Flag.Private) && !each.isMember)));
  return globals.length === 0 ? undefined : globals.length === 1 ? evaluator.named(globals) : UNKNOWN;
}

/** Imports that name a file by the end of its path. */
export function byPathEnding(project: Project, endings: (specifier: string) => string[]): ModuleSystem['resolve'] {
  const findFile = fileFinder(project);
  return (specifier, from) => {
    const path = endings(specifier)
      .map((ending) => findFile(ending, from))
      .find(Boolean);
    return path ? project.moduleAt(path) : EXTERNAL;
  };
}
