import { basename, join } from 'node:path';
import type { Graph } from '../../graph/graph.js';
import { graphOf } from '../../graph/graphs.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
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
  return new GraphNavigator(file, graph, new Namesakes(file, graph.index, lines, context));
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
    const { usages, edges } = this.graph;
    const found = distinct<Finding>([
      ...definitions.map((definition) => ({ ...this.#placeOf(definition), isDefinition: true })),
      ...definitions
        .flatMap((each) => usages.references(each))
        .map((site) => ({ ...this.#placeOf(site), isDefinition: false })),
      ...definitions.flatMap((each) => edges.callers(each).possible).map(({ site, why }) => this.#guess(site, why)),
      ...definitions
        .flatMap((each) => usages.candidates(each))
        .filter((site) => usages.resolve(site).status === 'unknown')
        .map((site) => this.#guess(site, 'same name')),
    ]);
    return found.toSorted((a, b) => Number(!!a.guess) - Number(!!b.guess));
  }

  async implementations(target: Target): Promise<Finding[]> {
    const { hierarchy } = this.graph;
    const found = this.#resolveOrSay(target).flatMap((each) =>
      each.kind === Kind.Type ? hierarchy.implementations(each) : hierarchy.overrides(each),
    );
    return distinct(found.map((definition) => this.#placeOf(definition)));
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
      calls: async (direction) => (direction === 'incoming' ? this.#callers(definition) : this.#callees(definition)),
    };
  }

  #callers(definition: Definition): Call[] {
    const { calls, possible, unlikely } = this.graph.edges.callers(definition);
    const callFrom = (site: Site, guess?: string): Call => this.#call(site.enclosing ?? site.file.top, site, guess);
    if (unlikely.length > 0) {
      this.caveats.add(
        `Not listed: ${unlikely.length} calls of some "${definition.name}" that show no tie to this one.`,
      );
    }
    return [...calls.map((site) => callFrom(site)), ...possible.map(({ site, why }) => callFrom(site, why))];
  }

  #callees(definition: Definition): Call[] {
    const { calls, possible, external } = this.graph.edges.callees(definition);
    if (external.length > 0 || possible.some(({ targets }) => targets.length === 0)) {
      this.caveats.add('Calls into libraries, and those that the graph cannot resolve, are not listed.');
    }
    return [
      ...calls.map(({ site, target }) => this.#call(target, site)),
      ...possible.flatMap(({ site, why, targets }) => targets.map((target) => this.#call(target, site, why))),
    ];
  }

  #call(other: Definition, site: Site, guess?: string): Call {
    return { other: this.#callableOf(other), sites: [this.#placeOf(site).range], guess };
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

  #guess(site: Site, guess: string): Finding {
    return { ...this.#placeOf(site), isDefinition: false, guess };
  }

  #placeOf({ path, line, column, name }: Definition | Site): Place {
    return { path: join(this.file.root.path, path), range: rangeAt(Math.max(0, line - 1), column, name.length) };
  }
}
