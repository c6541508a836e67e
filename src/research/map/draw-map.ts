// Joins the census, the packages and the graph's links into one ranked map.
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { ProjectIndex } from '../../index/project-index.js';
import { summaryOfFile, summaryOfFolder } from '../../syntax/summary.js';
import { qualifiedName } from '../../syntax/facts.js';
import { formatIdentifier } from '../../workspace/identifiers.js';
import { childPath, nameOf, parentPath } from '../../workspace/listing/entry.js';
import type { Root } from '../../workspace/location.js';
import { buildsOf, externalDependenciesOf, testsOf } from './build-and-test.js';
import { type Census, type CodeFile, linesIn, type Subject } from './census.js';
import { findEntryPoints } from './entry-points.js';
import { findLinks, type Links } from './links.js';
import { findModules, type Module, nameModules } from './modules.js';
import { findPackages, type Package } from './packages.js';
import type { RepositoryMap } from './repository-map.js';
import { groupBy, Tally } from './tally.js';

/** No budget shows more of one list than these. */
const MAX_PARTS = 150;
const MAX_CENTRAL = 60;
const TYPES_PER_MODULE = 3;

function languagesOf(sources: CodeFile[]): RepositoryMap['languages'] {
  return [...groupBy(sources, ({ language }) => language)]
    .map(([language, files]) => ({ language, files: files.length, lines: linesIn(files) }))
    .sort((a, b) => b.lines - a.lines);
}

/** For each part, how many of its files use each other part. */
function dependenciesAmong<Part extends { files: CodeFile[] }>(parts: Part[], { uses }: Links): Map<Part, Tally<Part>> {
  const partOf = new Map(parts.flatMap((part) => part.files.map((file) => [file, part])));
  return new Map(
    parts.map((part) => {
      const counts = new Tally<Part>();
      for (const file of part.files) {
        const used = new Set([...(uses.get(file) ?? [])].map((each) => partOf.get(each)));
        for (const other of used) if (other && other !== part) counts.add(other);
      }
      return [part, counts];
    }),
  );
}

/** A part matters by its size, and by how many others build on it. */
function byImportance<Part extends { files: CodeFile[] }>(dependencies: Map<Part, Tally<Part>>): Part[] {
  const [dependents, scores] = [new Tally<Part>(), new Tally<Part>()];
  for (const counts of dependencies.values()) for (const part of counts.keys()) dependents.add(part);
  for (const part of dependencies.keys()) scores.add(part, linesIn(part.files) * Math.sqrt(1 + dependents.of(part)));
  return scores.ranked();
}

function folderSummaries(index: ProjectIndex): (folder: string) => string | undefined {
  const byFolder = groupBy(index.files(), ({ path }) => parentPath(path));
  return (folder) =>
    summaryOfFolder(byFolder.get(folder)?.map(({ path }) => nameOf(path)) ?? [], (name) => {
      const file = index.file(childPath(folder, name));
      return file && index.source(file);
    });
}

function centralFilesOf({ uses }: Links, index: ProjectIndex): RepositoryMap['centralFiles'] {
  const [importers, scores] = [new Tally<CodeFile>(), new Tally<CodeFile>()];
  for (const used of uses.values()) for (const file of used) importers.add(file);
  // A file that only hands on the names of others, or holds a few helpers, is used by all and teaches little.
  for (const [file, count] of importers) scores.add(file, count * Math.sqrt(file.indexed.symbols));
  return scores
    .ranked()
    .slice(0, MAX_CENTRAL)
    .map((file) => ({
      path: file.path,
      importers: importers.of(file),
      summary: summaryOfFile(file.path, index.source(file.indexed) ?? '', index.facts(file.indexed)?.symbols),
    }));
}

/** Much used and of some substance: a one-line alias or error class explains little. */
function rankTypes({ typeUsers }: Links): Definition[] {
  const scores = new Tally<Definition>();
  for (const [type, users] of typeUsers) scores.add(type, users * Math.log2(2 + type.endLine - type.line));
  return scores.ranked();
}

function centralTypesOf(
  types: Definition[],
  links: Links,
  index: ProjectIndex,
  root: Root,
): RepositoryMap['centralTypes'] {
  return types.slice(0, MAX_CENTRAL).flatMap((type) => {
    const { path, line } = type;
    const symbols = index.facts(index.file(path)!)?.symbols ?? [];
    const at = symbols.findIndex(({ name, nameLine }) => name === type.name && nameLine === line);
    if (at < 0) return [];
    const name = qualifiedName(symbols, at);
    const users = links.typeUsers.of(type);
    return [{ name, kind: symbols[at]!.kind, path, line, identifier: formatIdentifier(root, path, name), users }];
  });
}

function typeNamesByModule(types: Definition[], modules: Module[]): Map<Module | undefined, string[]> {
  const moduleAt = new Map(modules.flatMap((module) => module.files.map(({ path }) => [path, module])));
  const groups = groupBy(types, ({ path }) => moduleAt.get(path));
  return new Map(
    [...groups].map(([module, own]) => [module, [...new Set(own.map(({ name }) => name))].slice(0, TYPES_PER_MODULE)]),
  );
}

function purposeOf(packages: Package[], { manifests }: Census, { under }: Subject): string | undefined {
  const own = [...packages.map(({ manifest }) => manifest), ...manifests].filter(({ folder }) => folder === under);
  return own.find(({ description }) => description)?.description;
}

export async function drawMap(census: Census, graph: Graph, root: Root, subject: Subject): Promise<RepositoryMap> {
  const { index, under, rootName, pace } = subject;
  const links = await findLinks(census.sources, graph, pace);
  const packages = byImportance(dependenciesAmong(findPackages(census, subject), links));
  const dependencies = dependenciesAmong(findModules(census.sources, packages), links);
  const modules = byImportance(dependencies);
  const entryPoints = await findEntryPoints(
    packages,
    modules.flatMap(({ files }) => files),
    graph,
    subject,
  );
  const tests = await testsOf(census, graph, subject);
  const types = rankTypes(links);
  const [names, typeNames] = [nameModules(modules, packages, rootName), typeNamesByModule(types, modules)];
  const summaryOf = folderSummaries(index);
  return {
    name: root.name,
    path: under,
    purpose: purposeOf(packages, census, subject) ?? summaryOf(under),
    files: census.fileCount,
    languages: languagesOf(census.sources),
    packages: packages.slice(0, MAX_PARTS).map(({ name, manifest, files }) => ({
      name,
      path: manifest.folder,
      ecosystem: manifest.kind.ecosystem,
      manifest: manifest.path,
      summary: manifest.description ?? summaryOf(manifest.folder),
      files: files.length,
    })),
    modules: modules.slice(0, MAX_PARTS).map((module) => ({
      path: module.path,
      name: names.get(module)!,
      summary: summaryOf(module.path),
      types: typeNames.get(module) ?? [],
      files: module.files.length,
      lines: module.lines,
    })),
    dependencies: [...dependencies]
      .flatMap(([from, counts]) => [...counts].map(([to, imports]) => ({ from: from.path, to: to.path, imports })))
      .sort((a, b) => b.imports - a.imports),
    entryPoints,
    centralFiles: centralFilesOf(links, index),
    centralTypes: centralTypesOf(types, links, index, root),
    externalDependencies: externalDependenciesOf(packages, census),
    build: buildsOf(census, subject),
    tests,
    totals: { packages: packages.length, modules: modules.length, entryPoints: entryPoints.length },
    ...(links.uses.size < census.sources.length && { sampledFiles: links.uses.size }),
  };
}
