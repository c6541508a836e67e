// What the graph says of how the source files use one another.
import type { Graph } from '../../graph/graph.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { isType } from '../../syntax/facts.js';
import { Kind, Op } from '../../syntax/uses/facts.js';
import { remembered, sumOf } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import type { CodeFile } from './census.js';
import { spread, Tally } from './tally.js';

/** Of more source than this, an even sample is followed. */
const MAX_FOLLOWED_BYTES = 16 * 2 ** 20;
/** In more source than this, a name has so many namesakes that resolving even the sample's would take minutes. */
const MAX_RESOLVED_BYTES = 200 * 2 ** 20;
/** There, the types of a larger header are not looked for: it is mostly a table of constants. */
const MAX_TYPED_BYTES = 512 * 2 ** 10;

export interface Links {
  /** For each file that was followed, the source files that it imports or takes names from. */
  uses: Map<CodeFile, Set<CodeFile>>;
  /** How many other files name each type. */
  typeUsers: Tally<Definition>;
  /** How many files import each specifier. */
  specifiers: Tally<string>;
}

const isTypeDefinition = ({ kind }: Definition): boolean => kind === Kind.Type || kind === Kind.TypeAlias;

/** The first use of a name in a file stands for all, and leads through re-exports to the definition. */
async function definitionsUsedBy(
  file: SourceFile,
  names: Set<string>,
  graph: Graph,
  pace: Pace,
): Promise<Definition[]> {
  const sites = file.uses.names.flatMap((name) => (names.has(name) && file.sitesNamed(name)[0]) || []);
  const targets = await pace.map(sites, (site) => graph.usages.resolve(site).targets);
  return targets
    .flatMap((each) => each.find(isTypeDefinition) ?? each.find(({ isMember }) => !isMember) ?? [])
    .map((each) => mainPartOf(each, graph));
}

/** C#'s `Cart.Async.cs` holds a part of what `Cart.cs` does. */
function mainPartOf(definition: Definition, { project }: Graph): Definition {
  const main = definition.path.endsWith('.cs') ? project.file(definition.path.replace(/\.[^/]+$/, '.cs')) : undefined;
  return main?.definitionsNamed(definition.name).find(isTypeDefinition) ?? definition;
}

/**
 * Undefined where imports say little. In Rust every module that a path passes through is one. Where a package spans
 * files, the graph works them out from every use of every name, at several times the cost of the first uses.
 */
function tellingImports(file: SourceFile, { project, imports }: Graph): SourceFile[] | undefined {
  if (file.uses.language === 'rust' || project.modulesOf(file).packageOf) return undefined;
  return imports.imports(file).files.map((each) => each.file);
}

/** The paths that C's `#include` and Ruby's `require` lead to. */
function pathsIncludedBy(file: SourceFile, { evaluator, project }: Graph): string[] {
  const included = project.modulesOf(file).includedBy?.(file);
  if (included) return included;
  const written = file.uses.language === 'rust' ? [] : file.expressions(Op.Module);
  const modules = written.map((expr) => evaluator.evaluate(file, expr));
  return modules.flatMap((module) => (module.kind === 'module' && module.file?.path) || []);
}

/** The types at the top of a file. */
function typesIn({ indexed }: CodeFile, { project }: Graph): Definition[] {
  const file = indexed.size > MAX_TYPED_BYTES ? undefined : project.load(indexed);
  return file?.top.allChildren().filter(isTypeDefinition) ?? [];
}

export async function findLinks(sources: CodeFile[], graph: Graph, pace: Pace): Promise<Links> {
  const byPath = new Map(sources.map((file) => [file.path, file]));
  const bytes = sumOf(sources, ({ indexed }) => indexed.size);
  const resolvable = bytes > MAX_RESOLVED_BYTES ? [] : sources;
  const [typeNames, allNames] = [new Set<string>(), new Set<string>()];
  for (const { indexed } of resolvable) {
    if (pace.isDue) await pace.rest();
    for (const { kind, name } of graph.index.facts(indexed)?.symbols ?? []) {
      if (isType(kind)) typeNames.add(name);
      if (isType(kind) || kind === 'function') allNames.add(name);
    }
  }
  const declared = new Map<CodeFile, Definition[]>();
  const typesOf = (source: CodeFile): Definition[] => remembered(declared, source, () => typesIn(source, graph));
  const links: Links = { uses: new Map(), typeUsers: new Tally(), specifiers: new Tally() };
  const sample =
    bytes > MAX_FOLLOWED_BYTES ? spread(sources, Math.ceil((sources.length * MAX_FOLLOWED_BYTES) / bytes)) : sources;
  for (const source of sample) {
    if (pace.isDue) await pace.rest();
    const uses = new Set<CodeFile>();
    links.uses.set(source, uses);
    const file = graph.project.load(source.indexed);
    if (!file) continue;
    for (const specifier of new Set(file.specifiers())) links.specifiers.add(specifier);
    const imported = tellingImports(file, graph);
    const paths = imported?.map(({ path }) => path) ?? pathsIncludedBy(file, graph);
    const written = paths.flatMap((path) => (path !== file.path && byPath.get(path)) || []);
    const named =
      bytes > MAX_RESOLVED_BYTES
        ? (await pace.map(written, typesOf)).flat().filter(({ name }) => file.mentions(name))
        : await definitionsUsedBy(file, imported ? typeNames : allNames, graph, pace);
    const isOther = ({ path }: { path: string }): boolean => path !== file.path && byPath.has(path);
    for (const type of new Set(named.filter(isOther).filter(isTypeDefinition))) links.typeUsers.add(type);
    for (const { path } of [...written, ...named.filter(isOther)]) uses.add(byPath.get(path)!);
  }
  return links;
}
