import { basename, join } from 'node:path';
import {
  type Direction,
  type Edge,
  type EdgeKind,
  FLOW_KINDS,
  isListed,
  keyLabel,
  otherEnd,
  type Spot,
} from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import { graphOf } from '../../snapshot/graphs.js';
import type { Definition } from '../../graph/model/source-file.js';
import {
  type Call,
  type Callable,
  type CallableKind,
  type Description,
  distinct,
  type Finding,
  type Navigator,
  type Place,
  rangeAt,
  type Target,
} from '../../lsp/navigator.js';
import type { SourceLines } from '../../lsp/source-lines.js';
import type { CallContext } from '../../platform/call-context.js';
import { Pace } from '../../platform/pace.js';
import { Flag, Kind } from '../../syntax/uses/facts.js';
import type { Location } from '../../files/location.js';
import { Namesakes } from './namesakes.js';

export async function graphNavigator(
  file: Location,
  target: Target,
  lines: SourceLines,
  context: CallContext,
): Promise<Navigator> {
  const graph = await graphOf(file, context, target.name);
  return new GraphNavigator(file, graph, new Namesakes(file, graph.index, lines, context), new Pace(context.signal));
}

function kindOf(definition: Definition): CallableKind {
  const { kind, isMember } = definition;
  if (kind === Kind.Function) return isMember ? 'method' : 'function';
  if (kind === Kind.Type) return definition.has(Flag.Interface) ? 'interface' : 'class';
  if (kind === Kind.Value) return isMember ? 'property' : 'variable';
  return kind === Kind.File ? 'module' : 'unknown';
}

/** Answers from the call graph, and by name where that resolves nothing. */
class GraphNavigator implements Navigator {
  readonly engine = 'call graph';
  readonly caveats = new Set<string>();

  constructor(
    private readonly file: Location,
    private readonly graph: Graph,
    private readonly namesakes: Namesakes,
    private readonly pace: Pace,
  ) {}

  async definitions(target: Target): Promise<Finding[]> {
    const resolved = this.#resolve(target);
    if (resolved.length > 0) return resolved.map((definition) => this.#placeOf(definition));
    return this.#standing(target) === 'unknown' ? this.namesakes.definitions(target) : [];
  }

  async references(target: Target): Promise<Finding[]> {
    const definitions = this.#resolve(target);
    if (definitions.length === 0) {
      return this.namesakes.references(target, this.#standing(target) === 'local' ? 'file' : 'project');
    }
    const { usages } = this.graph;
    const edges = await this.#edgesOf(definitions, 'in', ['reference', 'import', 'call']);
    const found = distinct<Finding>([
      ...definitions.map((definition) => ({ ...this.#placeOf(definition), isDefinition: true })),
      ...edges.filter(({ why }) => !why).map(({ site }) => ({ ...this.#placeOf(site), isDefinition: false })),
      ...edges.filter((edge) => edge.why && isListed(edge)).map(({ site, why }) => this.#guess(site, why!)),
      ...definitions
        .flatMap((each) => usages.candidates(each))
        .filter((site) => usages.resolve(site).status === 'unknown')
        .map((site) => this.#guess(site, 'same name')),
    ]);
    return found.toSorted((a, b) => Number(!!a.guess) - Number(!!b.guess));
  }

  async implementations(target: Target): Promise<Finding[]> {
    const edges = await this.#edgesOf(this.#resolveOrSay(target), 'in', ['extends', 'overrides']);
    return distinct(edges.map(({ from }) => this.#placeOf(from)));
  }

  async describe(target: Target): Promise<Description> {
    const definitions = (await this.definitions(target)).filter(({ guess }) => !guess);
    const parts = definitions
      .flatMap((place) => this.namesakes.symbolAt(place) ?? [])
      .flatMap(({ signature, doc }) => [signature, doc]);
    return { text: parts.filter(Boolean).join('\n'), definitions };
  }

  async callable(target: Target): Promise<Callable | undefined> {
    const [definition] = this.#resolveOrSay(target);
    return definition && this.#callableOf(definition);
  }

  #callableOf(definition: Definition): Callable {
    const { path, range } = this.#placeOf(definition);
    return {
      name: definition.kind === Kind.File ? basename(path) : definition.name,
      kind: kindOf(definition),
      path,
      range,
      extent: { start: range.start, end: { line: Math.max(definition.endLine, range.end.line + 1), character: 0 } },
      calls: (direction) => this.#calls(definition, direction === 'incoming' ? 'in' : 'out'),
    };
  }

  async #calls(definition: Definition, direction: Direction): Promise<Call[]> {
    const edges = await this.#edgesOf([definition], direction, FLOW_KINDS);
    const unlisted = edges.filter((edge) => !isListed(edge) && edge.why !== 'passed as a value').length;
    if (unlisted > 0)
      this.caveats.add(`Not listed: ${unlisted} calls of some "${definition.name}" that show no tie to this one.`);
    const loose = direction === 'out' ? this.graph.calls.looseIn(definition) : undefined;
    if (loose?.external.length || loose?.unknown.length)
      this.caveats.add('Calls into libraries, and those that the graph cannot resolve, are not listed.');
    return edges.filter(isListed).map((edge) => {
      const other = otherEnd(edge, direction);
      return {
        other: this.#callableOf(other.name ? other : other.file.top),
        sites: [this.#placeOf(edge.site).range],
        guess: edge.why,
        key: keyLabel(edge) || undefined,
      };
    });
  }

  async #edgesOf(definitions: Definition[], direction: Direction, kinds: readonly EdgeKind[]): Promise<Edge[]> {
    const found: Edge[][] = [];
    for (const each of definitions) found.push(await this.graph.edgesOf(each, direction, kinds, this.pace));
    return found.flat();
  }

  #resolve({ range: { start } }: Target): Definition[] {
    return this.graph.definitionsAt(this.file.relativePath, start.line + 1, start.character);
  }

  #resolveOrSay(target: Target): Definition[] {
    const definitions = this.#resolve(target);
    if (definitions.length === 0)
      this.caveats.add(`The call graph cannot resolve ${target.name}, so the answer is unknown.`);
    return definitions;
  }

  /** Why a name has no definition in the graph. */
  #standing({ name, range: { start } }: Target): 'local' | 'external' | 'unknown' {
    const [site] = this.graph.sitesAt(this.file.relativePath, start.line + 1, start.character);
    const status = site && this.graph.usages.resolve(site).status;
    if (status !== 'local' && status !== 'external') return 'unknown';
    this.caveats.add(
      `${name} is ${status === 'local' ? 'a local name' : "a library's"}, which only a language server follows.`,
    );
    return status;
  }

  #guess(site: Spot, guess: string): Finding {
    return { ...this.#placeOf(site), isDefinition: false, guess };
  }

  #placeOf({ path, line, column, name = '' }: Spot & { name?: string }): Place {
    return { path: join(this.file.root.path, path), range: rangeAt(Math.max(0, line - 1), column, name.length) };
  }
}
