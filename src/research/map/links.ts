// What the graph says of how the source files use one another.
import type { Graph } from '../../graph/graph.js';
import type { Definition, SourceFile } from '../../graph/model/source-file.js';
import { Kind } from '../../syntax/uses/facts.js';
import type { Pace } from '../../workspace/listing/pace.js';
import type { CodeFile } from './census.js';
import { spread, Tally } from './tally.js';

/** Of more source than this, an even sample is followed. */
const MAX_FOLLOWED_BYTES = 16 * 2 ** 20;

export interface Links {
  /** For each file that was followed, the source files that it imports or takes types from. */
  uses: Map<CodeFile, Set<CodeFile>>;
  /** How many other files name each type. */
  typeUsers: Tally<Definition>;
}

/** The first use of a name in a file stands for all, and leads through re-exports to the definition. */
function typesUsedBy(file: SourceFile, typeNames: Set<string>, graph: Graph): Set<Definition> {
  const types = new Set<Definition>();
  for (const name of file.uses.names) {
    const [site] = typeNames.has(name) ? file.sitesNamed(name) : [];
    const type =
      site && graph.usages.resolve(site).targets.find(({ kind }) => kind === Kind.Type || kind === Kind.TypeAlias);
    if (type && type.file !== file) types.add(type);
  }
  return types;
}

export async function findLinks(sources: CodeFile[], graph: Graph, pace: Pace): Promise<Links> {
  const byPath = new Map(sources.map((file) => [file.path, file]));
  const typeNames = new Set(sources.flatMap(({ types }) => types));
  const bytes = sources.reduce((sum, { indexed }) => sum + indexed.size, 0);
  const links: Links = { uses: new Map(), typeUsers: new Tally() };
  for (const source of spread(sources, Math.ceil((sources.length * MAX_FOLLOWED_BYTES) / (bytes + 1)))) {
    if (pace.isDue) await pace.rest();
    const file = graph.project.load(source.indexed);
    const types = file ? [...typesUsedBy(file, typeNames, graph)].filter(({ path }) => byPath.has(path)) : [];
    const imported = file ? graph.imports.imports(file).files.map((each) => each.file) : [];
    for (const type of types) links.typeUsers.add(type);
    links.uses.set(source, new Set([...imported, ...types].flatMap(({ path }) => byPath.get(path) ?? [])));
  }
  return links;
}
