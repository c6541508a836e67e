// Import cycles, shortest first. Those that hold while files load come before those that a type or a late import closes.
import { escapeRegex } from '../files/bounded-regex.js';
import { groupBy, remembered, uniqueBy } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { type Expr, Field, Flag, type ImportTiming, Kind, Op, Use } from '../syntax/uses/facts.js';
import type { Graph } from './graph.js';
import type { Definition, SourceFile } from './model/source-file.js';
import { moduleOf } from './model/module-of.js';
import type { Value } from './model/values.js';
import { follow, trailOf } from './walk.js';

/** `runtime` holds while its files load. `deferred` needs an import that runs later, and `type-only` one that never runs. */
export type CycleKind = 'runtime' | ImportTiming;

const KINDS: CycleKind[] = ['runtime', 'deferred', 'type-only'];
const MAX_SEARCHED_FILES = 3000;

export interface Cycle {
  kind: CycleKind;
  /** Each imports the next at that line, and the last imports the first. */
  files: { path: string; line: number; kind: CycleKind }[];
}

interface Link {
  from: SourceFile;
  to: SourceFile;
  line: number;
  kind: CycleKind;
}

const rank = ({ kind }: { kind: CycleKind }): number => KINDS.indexOf(kind);
const shortestFirst = (a: Cycle, b: Cycle): number => rank(a) - rank(b) || a.files.length - b.files.length;
const keyOf = ({ files }: Cycle): string =>
  files
    .map(({ path }) => path)
    .sort()
    .join('\0');

export class Cycles {
  readonly #links = new Map<SourceFile, Link[]>();

  constructor(private readonly graph: Graph) {}

  /** Up to `most` of each kind. It is complete unless the search met its limit before it had found them. */
  async through(
    file: SourceFile,
    most: number,
    signal: AbortSignal,
  ): Promise<{ cycles: Cycle[]; isComplete: boolean }> {
    const found: Cycle[] = [];
    let isComplete = true;
    // Each kind's search takes in the links of those before it, so the widest shows whether there is any cycle.
    for (const kind of KINDS.toReversed()) {
      const search = await this.#search(file, (link) => rank(link) <= rank({ kind }), most, signal);
      isComplete &&= search.isComplete;
      found.unshift(...search.cycles);
      if (search.cycles.length === 0) break;
    }
    return { cycles: uniqueBy(found.sort(shortestFirst), keyOf), isComplete };
  }

  /** The shortest through each of some files that is in one, each once. */
  async among(files: SourceFile[], pace: Pace): Promise<Cycle[]> {
    const found: Cycle[] = [];
    const settled = new Set<SourceFile>();
    for (const kind of KINDS) {
      const knots = await this.#knots(files, (link) => rank(link) <= rank({ kind }), pace);
      for (const file of files) {
        const knot = knots.get(file);
        const isWanted = (link: Link): boolean => rank(link) <= rank({ kind }) && knots.get(link.to) === knot;
        const [cycle] = settled.has(file) || knot!.length < 2 ? [] : (await this.#search(file, isWanted, 1)).cycles;
        if (cycle && settled.add(file)) found.push(cycle);
        if (pace.isDue) await pace.rest();
      }
    }
    return uniqueBy(found.sort(shortestFirst), keyOf);
  }

  /** For each file, those that it both reaches and is reached by. This is Kosaraju's algorithm. */
  async #knots(
    files: SourceFile[],
    isWanted: (link: Link) => boolean,
    pace: Pace,
  ): Promise<Map<SourceFile, SourceFile[]>> {
    const unseen = new Set(files);
    const links = await pace.map(files, (file) =>
      this.#linksOf(file).filter((link) => isWanted(link) && unseen.has(link.to)),
    );
    const [outward, inward] = [groupBy(links.flat(), ({ from }) => from), groupBy(links.flat(), ({ to }) => to)];
    const finished: SourceFile[] = [];
    for (const start of files) {
      for (const path = unseen.delete(start) ? [start] : []; path.length > 0;) {
        const next = outward.get(path.at(-1)!)?.pop()?.to;
        if (!next) finished.push(path.pop()!);
        else if (unseen.delete(next)) path.push(next);
      }
    }
    const knots = new Map<SourceFile, SourceFile[]>();
    for (const start of finished.reverse()) {
      const knot = knots.has(start) ? [] : [start];
      for (const file of knot) {
        knots.set(file, knot);
        for (const { from } of inward.get(file) ?? []) {
          if (!knots.has(from)) knot.push(from);
          knots.set(from, knots.get(from) ?? knot);
        }
      }
    }
    return knots;
  }

  async #search(
    start: SourceFile,
    isWanted: (link: Link) => boolean,
    most: number,
    signal?: AbortSignal,
  ): Promise<{ cycles: Cycle[]; isComplete: boolean }> {
    const cycles: Cycle[] = [];
    const { unread } = await follow<SourceFile, Link>([start], {
      edgesOf: (step) => {
        const links = cycles.length < most ? this.#linksOf(step.symbol).filter(isWanted) : [];
        const back = links.find(({ to }) => to === start);
        const files = back && [...trailOf(step), back].map(({ from, line, kind }) => ({ path: from.path, line, kind }));
        if (files) cycles.push({ kind: KINDS[Math.max(...files.map(rank))]!, files });
        // A longer way through this file would only repeat the cycle.
        return back ? [] : links;
      },
      onward: ({ to }) => [to],
      weigh: () => Number(cycles.length < most),
      maxDepth: Infinity,
      maxVisits: MAX_SEARCHED_FILES,
      signal,
    });
    return { cycles, isComplete: unread.length === 0 || cycles.length >= most };
  }

  /** One to each file that it imports, by the import that runs soonest. */
  #linksOf(from: SourceFile): Link[] {
    return remembered(this.#links, from, () => {
      if (from.rules.cyclesAreNormal) return [];
      const aliases = from.definitions(Kind.Alias);
      const links = from.expressions(Op.Module).flatMap((expr) => {
        const bound = aliases.filter((alias) => moduleOf(from, alias.get(Field.Type)) === expr);
        const kind = this.#isElided(from, bound) ? 'type-only' : (from.uses.importTimings?.[expr] ?? 'runtime');
        return this.#targetsOf(from, expr, bound).map((to): Link => ({ from, to, line: from.b(expr), kind }));
      });
      return uniqueBy(
        links.sort((a, b) => rank(a) - rank(b)).filter(({ to }) => to !== from),
        ({ to }) => to,
      );
    });
  }

  /** `from package import module` needs the module, and none of the package's own names. */
  #targetsOf(from: SourceFile, expr: Expr, bound: Definition[]): SourceFile[] {
    const { evaluator } = this.graph;
    const fileOf = (value: Value): SourceFile | undefined =>
      value.kind === 'module' && !value.file?.isLibrary ? value.file : undefined;
    const module = fileOf(evaluator.evaluate(from, expr));
    const hasSubmodules = from.rules.reach?.modules?.loadsFolderFile && bound.length > 0;
    const files = hasSubmodules ? bound.map((alias) => fileOf(evaluator.named([alias])) ?? module) : [module];
    return files.filter((file) => file !== undefined);
  }

  /** Whether the compiler drops an import because all that it brings in is used as a type. */
  #isElided(from: SourceFile, bound: Definition[]): boolean {
    const { evaluator, project } = this.graph;
    const isType = (alias: Definition): boolean => {
      const target = evaluator.named([alias]);
      if (target.kind !== 'named') return false;
      if (target.definitions.every((each) => each.kind === Kind.TypeAlias || each.has(Flag.Interface))) return true;
      const uses = from.sitesNamed(alias.name).filter(({ line }) => line !== alias.line);
      if (!alias.has(Flag.Private) || uses.length === 0 || uses.some(({ use }) => use !== Use.Type)) return false;
      // These name a class as a type, and need it while the code runs.
      return !new RegExp(`\\b(?:extends|instanceof)\\s+${escapeRegex(alias.name)}\\b`).test(
        project.text(from.path) ?? '',
      );
    };
    return from.rules.elidesImports === true && bound.length > 0 && bound.every(isType);
  }
}
