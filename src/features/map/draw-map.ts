// Joins the census, the packages and the graph's links into one ranked map.
import { Cycles } from '../../graph/cycles.js';
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { Snapshot } from '../../model/snapshot.js';
import { groupBy, tally } from '../../platform/collections.js';
import { summaryOfFolder } from '../../syntax/summary.js';
import type { Root } from '../../files/location.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { buildsOf, externalDependenciesOf, testsOf } from './build-and-test.js';
import { type Census, type CodeFile, linesIn, type Subject } from './census.js';
import { centralCodeOf, rankTypes } from './central-code.js';
import { findEntryPoints } from './entry-points.js';
import { findLinks, type Links } from './links.js';
import { manifestKindOf } from '../../manifests/all.js';
import { findModules, type Module, nameModules } from './modules.js';
import { findPackages, type Package, topPythonPackages } from './packages.js';
import type { RepositoryMap } from './repository-map.js';
import { Tally } from './tally.js';

/** No budget shows more of one list than this. */
const MAX_PARTS = 150;
/** A shorter description only restates the name. */
const MIN_PURPOSE_CHARS = 25;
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

function folderSummaries(index: Snapshot): (folder: string) => string | undefined {
  // The manifests have been parsed already, and their descriptions come first.
  const namesIn = (folder: string): string[] =>
    index.listing
      .children(folder)
      .flatMap(({ path, name }) => (index.file(path) && !manifestKindOf(name) ? name : []))
      .sort();
  return (folder) =>
    summaryOfFolder(namesIn(folder), (name) => {
      const file = index.file(childPath(folder, name));
      return file && index.text(file);
    });
}

function typeNamesByModule(types: Definition[], modules: Module[]): Map<Module | undefined, string[]> {
  const moduleAt = new Map(modules.flatMap((module) => module.files.map(({ path }) => [path, module])));
  const groups = groupBy(types, ({ path }) => moduleAt.get(path));
  return new Map(
    [...groups].map(([module, own]) => [module, [...new Set(own.map(({ name }) => name))].slice(0, TYPES_PER_MODULE)]),
  );
}

/** A README may open with a sponsor or a notice, so its sentence counts most when it names the project. */
function purposeOf(
  [main]: Package[],
  { manifests }: Census,
  { under, rootName }: Subject,
  summaryOf: (folder: string) => string | undefined,
): string | undefined {
  const declared = manifests.find(({ folder, description }) => folder === under && description)?.description;
  if (declared && declared.length >= MIN_PURPOSE_CHARS) return declared;
  const stated = summaryOf(under);
  const own = main?.manifest.folder === under ? main : undefined;
  const name = (own?.name ?? (nameOf(under) || rootName)).toLowerCase();
  if (stated?.toLowerCase().includes(name) && stated.length > name.length) return stated;
  const [marker] = topPythonPackages(own?.files ?? []);
  return declared ?? (marker && summaryOf(parentPath(marker.path))) ?? stated;
}

export async function drawMap(census: Census, graph: Graph, root: Root, subject: Subject): Promise<RepositoryMap> {
  const { index, under, rootName, pace } = subject;
  const links = await findLinks(census.sources, graph, pace);
  const found = await pace.step(() => findPackages(census, subject));
  const packages = await pace.step(() => byImportance(dependenciesAmong(found, links)));
  const folders = await pace.step(() => findModules(census.sources, packages));
  const dependencies = await pace.step(() => dependenciesAmong(folders, links));
  const modules = await pace.step(() => byImportance(dependencies));
  const entryPoints = await findEntryPoints(
    packages,
    modules.flatMap(({ files }) => files),
    graph,
    subject,
  );
  const tests = await testsOf(census, graph, subject);
  const followed = graph.project.loadAll([...links.uses.keys()].map(({ indexed }) => indexed));
  const cycles = await new Cycles(graph).among(followed, pace);
  const types = rankTypes(links);
  const names = nameModules(modules, packages, rootName);
  const typeNames = await pace.step(() => typeNamesByModule(types, modules));
  const summaryOf = folderSummaries(index);
  const purpose = purposeOf(packages, census, subject, summaryOf);
  const about = (folder: string): string | undefined => (folder === under ? purpose : summaryOf(folder));
  return {
    name: root.name,
    path: under,
    purpose,
    files: census.fileCount,
    languages: languagesOf(census.sources),
    packages: await pace.map(packages.slice(0, MAX_PARTS), ({ name, manifest, files }) => ({
      name,
      path: manifest.folder,
      ecosystem: manifest.kind.ecosystem,
      manifest: manifest.path,
      summary: manifest.description ?? about(manifest.folder),
      files: files.length,
    })),
    modules: await pace.map(modules.slice(0, MAX_PARTS), (module) => ({
      path: module.path,
      name: names.get(module)!,
      summary: about(module.path),
      types: typeNames.get(module) ?? [],
      files: module.files.length,
      lines: module.lines,
    })),
    dependencies: [...dependencies]
      .flatMap(([from, counts]) => [...counts].map(([to, imports]) => ({ from: from.path, to: to.path, imports })))
      .sort((a, b) => b.imports - a.imports),
    entryPoints,
    ...(await centralCodeOf(census.sources, links, subject, root)),
    externalDependencies: await pace.step(() => externalDependenciesOf(packages, census, links)),
    build: await pace.step(() => buildsOf(census, subject)),
    tests,
    cycles: cycles.slice(0, MAX_PARTS),
    totals: {
      packages: packages.length,
      modules: modules.length,
      entryPoints: entryPoints.length,
      cycles: Object.fromEntries(tally(cycles.map(({ kind }) => kind))),
    },
    ...(links.uses.size < census.sources.length && { sampledFiles: links.uses.size }),
  };
}
