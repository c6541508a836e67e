// The ways into a repository's code: commands, main functions, routes, tasks and what packages export.
import { posix } from 'node:path';
import type { Graph } from '../../graph/graph.js';
import { routeName } from '../../graph/keys/route.js';
import { groupBy, uniqueBy } from '../../platform/collections.js';
import { nameOf, parentPath } from '../../files/paths.js';
import type { CodeFile, Subject } from './census.js';
import type { Entry } from '../../manifests/manifest.js';
import { type Package, pythonName, topPythonPackages } from './packages.js';
import type { MappedEntryPoint } from './repository-map.js';

/** Where a function called `main` starts a program. Cargo's manifests already name Rust's. */
const STARTS_AT_MAIN = new Set([
  'c',
  'cpp',
  'csharp',
  'dart',
  'go',
  'haskell',
  'java',
  'kotlin',
  'scala',
  'swift',
  'zig',
]);

const stemOf = (path: string): string => nameOf(path).replace(/\.[^.]+$/, '');

/** A manifest often names a file that the build makes, whose source then has the same stem. */
function sourceOf({ file, specifier }: Entry, { manifest, files }: Package, { project }: Graph): string | undefined {
  if (specifier) {
    const from = project.load(files[0]!.indexed);
    const module = from && project.modulesOf(from).resolve(specifier, from);
    return module?.kind === 'module' && module.file && !module.file.isLibrary ? module.path : undefined;
  }
  if (file === undefined) return undefined;
  const path = posix.join(manifest.folder, file).replace(/^\.$|\/$/, '');
  if (project.has(path) || project.hasFolder(path)) return path;
  const namesakes = files.filter((each) => stemOf(each.path) === stemOf(path));
  return namesakes.sort((a, b) => a.path.length - b.path.length)[0]?.path;
}

function declaredBy(owner: Package, graph: Graph, subject: Subject): MappedEntryPoint[] {
  const { commands = [], exports = [], path: manifest } = owner.manifest;
  const exported = exports.flatMap((entry) => {
    const path = sourceOf(entry, owner, graph) ?? (entry.specifier ? undefined : manifest);
    return path === undefined || /\.d\.[cm]?ts$/.test(path) ? [] : [{ name: entry.name, path }];
  });
  const imported = topPythonPackages(owner.files).map(({ path }) => ({
    name: pythonName(parentPath(path), subject),
    path,
  }));
  return [
    ...commands.map((entry) => ({
      kind: 'command' as const,
      name: entry.name,
      path: sourceOf(entry, owner, graph) ?? manifest,
    })),
    ...[...exported, ...imported].map((entry) => ({ kind: 'export' as const, ...entry })),
  ];
}

/** Commands that a file's place makes: `bin/` and Python's `__main__.py`. */
function commandsByPlace(sources: CodeFile[], subject: Subject): MappedEntryPoint[] {
  return sources.flatMap(({ path, indexed }): MappedEntryPoint[] => {
    if (nameOf(path) === '__main__.py')
      return [{ kind: 'command', name: `python -m ${pythonName(parentPath(path), subject)}`, path }];
    const isScript =
      /(?:^|\/)(?:bin|exe)\/[^/]+$|(?:^|\/)manage\.py$/.test(path) && subject.index.text(indexed)?.startsWith('#!');
    return isScript ? [{ kind: 'command', name: nameOf(path), path }] : [];
  });
}

function mainFunctions(
  byPath: Map<string, CodeFile>,
  { project }: Graph,
  { index, rootName }: Subject,
): MappedEntryPoint[] {
  const files = ['main', 'Main']
    .flatMap((name) => index.filesDefining(name))
    .flatMap(({ path }) => byPath.get(path) ?? []);
  return files.flatMap(({ path, language, indexed }): MappedEntryPoint[] => {
    const wanted = language === 'csharp' ? 'Main' : 'main';
    const main =
      STARTS_AT_MAIN.has(language) &&
      index.facts(indexed)?.symbols.find(({ name, kind }) => name === wanted && /function|method/.test(kind));
    if (!main || /(?:bench(?:mark)?|example|demo|sample)s?$/i.test(stemOf(path))) return [];
    if (language !== 'go') return [{ kind: 'main', name: stemOf(path), path, line: main.nameLine }];
    // A generator that `go run` starts is left out of every build.
    const { package: name, condition = '' } = project.load(indexed)?.uses ?? {};
    if (name !== 'main' || condition.includes('ignore')) return [];
    return [{ kind: 'command', name: nameOf(parentPath(path)) || rootName, path, line: main.nameLine }];
  });
}

/** Those of the files with the most come first. */
async function routesIn(
  byPath: Map<string, CodeFile>,
  { keys }: Graph,
  { pace }: Subject,
): Promise<MappedEntryPoint[]> {
  const routes = (await keys.routes.all(pace)).filter(({ path, isTest }) => !isTest && byPath.has(path));
  return largestFirst(
    routes.map((route) => ({ kind: 'route', name: routeName(route), path: route.path, line: route.line })),
  );
}

/** What a queue's worker runs. */
function tasksIn(byPath: Map<string, CodeFile>, { keys }: Graph): MappedEntryPoint[] {
  const tasks = keys.tasks().filter(({ symbol }) => byPath.has(symbol.path));
  return largestFirst(tasks.map(({ name, symbol: { path, line } }) => ({ kind: 'task', name, path, line: line || 1 })));
}

function largestFirst(entries: MappedEntryPoint[]): MappedEntryPoint[] {
  return [...groupBy(entries, ({ path }) => path).values()].sort((a, b) => b.length - a.length).flat();
}

/** `packages` and `sources` come with the most important first. */
export async function findEntryPoints(
  packages: Package[],
  sources: CodeFile[],
  graph: Graph,
  subject: Subject,
): Promise<MappedEntryPoint[]> {
  const declared: MappedEntryPoint[] = [];
  for (const owner of packages) {
    if (subject.pace.isDue) await subject.pace.rest();
    declared.push(...declaredBy(owner, graph, subject));
  }
  const { pace } = subject;
  const byPath = await pace.step(() => new Map(sources.map((file) => [file.path, file])));
  const rank = await pace.step(() => new Map(sources.map(({ path }, at) => [path, at])));
  const placed = await pace.step(() => commandsByPlace(sources, subject));
  const mains = await pace.step(() => mainFunctions(byPath, graph, subject));
  const started = new Set(declared.filter(({ kind }) => kind === 'command').map(({ path }) => path));
  const found = [...placed, ...mains]
    .filter(({ path }) => !started.has(path))
    // A program deep in the tree is mostly a helper of the code around it.
    .sort((a, b) => a.path.split('/').length - b.path.split('/').length || rank.get(a.path)! - rank.get(b.path)!);
  const all = [...declared, ...found, ...(await routesIn(byPath, graph, subject)), ...tasksIn(byPath, graph)];
  return uniqueBy(all, ({ kind, name, path }) => `${kind} ${name} ${path}`);
}
