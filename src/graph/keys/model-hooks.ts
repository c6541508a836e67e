// Edges from a write to a model, such as `note.save()`, to the hooks that it fires. The write names no hook, so it is
// found among the graph's calls, by the type of its receiver.
import { groupBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { type Expr, Kind, Op } from '../../syntax/uses/facts.js';
import type { Edge, SymbolRef } from '../edge.js';
import type { Graph } from '../graph.js';
import type { Site, SourceFile } from '../model/source-file.js';
import { optionsOf } from '../model/values.js';
import { subjectOf } from '../resolve/sites.js';
import type { KeyPlace, Keys } from './keys.js';

/** A hook that more writes fire than this is counted, not listed. */
const MANY_WRITES = 100;

export class ModelHooks {
  #byMethod?: Map<string, { method: string; hook: KeyPlace }[]>;

  constructor(
    private readonly graph: Graph,
    private readonly keys: Keys,
  ) {}

  firedIn(symbol: SymbolRef): Edge[] {
    const { keys } = this;
    this.#byMethod ??= groupBy(
      keys
        .pathsWith('hook', 'provides')
        .flatMap((path) => keys.inFile(path))
        .flatMap((hook) => hook.fact.firedBy?.map((method) => ({ method, hook })) ?? []),
      ({ method }) => method,
    );
    if (this.#byMethod.size === 0) return [];
    return symbol
      .sites()
      .flatMap((site) => this.#byMethod!.get(site.name)?.flatMap(({ hook }) => this.#edge(site, hook)) ?? []);
  }

  async firing(hook: KeyPlace, pace: Pace): Promise<Edge[]> {
    const rules = this.graph.project.file(hook.path)?.rules;
    const edges: Edge[] = [];
    for (const method of rules ? (hook.fact.firedBy ?? []) : []) {
      for (const file of this.graph.project.indexedMentioning(method)) {
        const source = this.graph.project.load(file);
        if (source?.rules === rules)
          edges.push(...source!.sitesNamed(method).flatMap((site) => this.#edge(site, hook)));
        if (pace.isDue) await pace.rest();
      }
    }
    return edges.length > MANY_WRITES
      ? edges.map((edge) => ({ ...edge, certainty: 'unlikely', why: 'ambiguous' }))
      : edges;
  }

  #edge(site: Site, hook: KeyPlace): Edge[] {
    const model = hook.fact.of && this.keys.references.definition(hook.path, hook.fact.of);
    if (!model || !site.isWrittenAsCall) return [];
    const isWritten = this.#typesWritten(site).some(
      (type) => type === model || this.graph.hierarchy.isSubtype(type, model),
    );
    const to = this.keys.symbolOf(hook);
    if (!isWritten || to === site.owner) return [];
    // `save` creates a row or updates it, and a hook for one of these runs only then.
    const isEither = /^save/.test(site.name) && /create|update|insert|persist/i.test(hook.name.replace(/.*\./, ''));
    return [
      {
        kind: 'hook',
        from: site.owner,
        to,
        site,
        certainty: isEither ? 'possible' : 'certain',
        why: isEither ? 'ambiguous' : undefined,
        key: hook.name,
      },
    ];
  }

  /** The receiver's, through a manager such as `Note.objects`; or, as for a repository, the first argument's. */
  #typesWritten(site: Site): SymbolRef[] {
    const { file } = site;
    const subject = subjectOf(site);
    let receiver = file.op(subject) === Op.Member ? file.b(subject) : 0;
    if (file.op(receiver) === Op.Member && file.name(file.a(receiver)) === 'objects') receiver = file.b(receiver);
    // A library's type such as `Repository<Note>` says what it writes by its argument.
    const typeArguments = file.op(receiver) === Op.Instance ? file.list(file.b(receiver)) : [];
    const direct = this.#typesOf(file, receiver);
    const own = direct.length > 0 ? direct : typeArguments.flatMap((each) => this.#typesOf(file, each));
    const isRepository =
      /^(?:save|remove|delete|persist)$/.test(site.name) && this.graph.usages.resolve(site).targets.length === 0;
    return isRepository ? [...own, ...this.#typesOf(file, file.list(file.b(site.expr))[0] ?? 0)] : own;
  }

  #typesOf(file: SourceFile, expr: Expr): SymbolRef[] {
    const values = optionsOf(this.graph.evaluator.value(file, expr));
    const definitions = values.flatMap((value) =>
      value.kind === 'instance' ? [value.definition] : value.kind === 'named' ? value.definitions : [],
    );
    return definitions.filter(({ kind }) => kind === Kind.Type);
  }
}
