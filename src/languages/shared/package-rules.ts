// Packages and namespaces that are named in the source.
import { groupBy, remembered } from '../../platform/collections.js';
import { packageMark } from './package-uses.js';
import { nameOf } from '../../files/paths.js';
import type { Project } from '../../graph/model/project.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { type Namespace, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { ownMembers } from '../../graph/resolve/members.js';
import { holderOf, partsOf } from '../../graph/resolve/types.js';

/** Finds a package by its dotted path, if some file is in it or below it. */
export function packageFinder(project: Project): (path: string) => Namespace | undefined {
  const known = new Map<string, Namespace | undefined>();
  return (path) =>
    remembered(known, path, () =>
      !path || project.tree.filesMentioning(packageMark(path)).length > 0 ? { kind: 'namespace', path } : undefined,
    );
}

export function packageOf({ uses }: SourceFile): Namespace {
  return { kind: 'namespace', path: uses.package ?? '' };
}

export function qualified(outer: string, name: string): string {
  return outer ? `${outer}.${name}` : name;
}

/** Programs in one repository often repeat a name, and each means its own: the one that shares most folders. */
export function closest<Rival extends { path: string }>(rivals: Rival[], from: SourceFile): Rival[] {
  const folders = from.path.split('/');
  const shared = rivals.map(({ path }) => path.split('/').findIndex((folder, at) => folder !== folders[at]) >>> 0);
  const most = Math.max(...shared);
  return rivals.filter((_, at) => shared[at] === most);
}

export function pathsByName({ tree }: Project): Map<string, string[]> {
  const paths = tree.files().map(({ path }) => path);
  return groupBy(paths, nameOf);
}

/** Finds the file whose path ends in the given folders and name; of several, the closest. */
export function fileFinder(project: Project): (ending: string, from: SourceFile) => string | undefined {
  let byName: Map<string, string[]> | undefined;
  return (ending, from) => {
    byName ??= pathsByName(project);
    const fitting = byName.get(nameOf(ending))?.filter((path) => `/${path}`.endsWith(`/${ending}`)) ?? [];
    const [only, other] = closest(
      fitting.map((path) => ({ path })),
      from,
    );
    return other ? undefined : only?.path;
  };
}

/** A name that is in no scope may still be the project's, where a closure can have a receiver that is not written. */
export function unknownIfDefined(name: string, from: SourceFile, { project }: Evaluator): Value | undefined {
  return /^[a-z_]/.test(name) && project.filesDefining(name, from.rules).length > 0 ? UNKNOWN : undefined;
}

/** A nested type that is partial or reopened has parts in every part of the type around it. */
export function nestedParts(type: Definition, evaluator: Evaluator): Definition[] {
  const holder = holderOf(evaluator, type);
  return holder ? partsOf(evaluator, holder).flatMap((part) => ownMembers(evaluator, part, type.name)) : [];
}
