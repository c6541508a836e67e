// Ranks test files by adding up what ties each to a change. The strongest tie is given as the reason.
import type { Graph } from '../../graph/graph.js';
import { remembered } from '../../graph/model/remembered.js';
import { Use } from '../../syntax/uses/facts.js';
import { nameOf } from '../../workspace/listing/entry.js';
import type { Caller } from './callers.js';
import type { Reached } from './dependents.js';
import { isInlineTest } from './test-files.js';

const WEIGHTS = {
  /** Above any sum of the others. */
  changed: 1000,
  namedAfter: 1,
  imports: 0.3,
  mentions: 0.4,
  requests: 1,
  /** A guessed call, against a certain one. */
  guess: 0.5,
};
/** Below this share of the best score, a test is only counted. */
const FAINT_SHARE = 0.02;

export interface RankedTest {
  path: string;
  why: string;
}

export class TestRanking {
  readonly #ties = new Map<string, { why: string; weight: number }[]>();

  constructor(
    private readonly graph: Graph,
    private readonly isTest: (path: string) => boolean,
  ) {}

  addChanged(path: string): void {
    this.#add(path, 'changed in this diff', WEIGHTS.changed);
  }

  /** Tests that are named after a changed file, or import it. */
  addFile(path: string): void {
    const related = this.graph.imports.tests(path).filter((test) => this.isTest(test.path));
    for (const test of related) {
      if (test.why.includes('named')) this.#add(test.path, `named after ${nameOf(path)}`, WEIGHTS.namedAfter);
      if (test.why.includes('imports'))
        this.#add(test.path, `imports ${nameOf(path)}`, WEIGHTS.imports / Math.sqrt(related.length));
    }
  }

  /** Files that spell a name where the graph sees no use of it. */
  addMentions(name: string, paths: string[]): void {
    const tests = paths.filter(this.isTest);
    for (const path of tests) this.#add(path, `mentions ${name}`, WEIGHTS.mentions / Math.sqrt(tests.length));
  }

  addRequests(route: string, paths: string[]): void {
    const tests = paths.filter(this.isTest);
    for (const path of tests) this.#add(path, `requests ${route}`, WEIGHTS.requests / Math.sqrt(tests.length));
  }

  addReached(reached: Reached): void {
    const byFile = new Map<string, Caller[]>();
    for (const caller of reached.callers) {
      const { path, line } = caller.site;
      if (this.isTest(path) || isInlineTest(this.graph.index, path, line))
        remembered(byFile, path, () => []).push(caller);
    }
    for (const [path, callers] of byFile) {
      const count = callers.reduce((sum, { why }) => sum + (why ? WEIGHTS.guess : 1), 0);
      // What every test uses, as it would a helper, singles out none.
      const weight = (reached.strength * Math.log2(1 + count)) / Math.sqrt(byFile.size);
      this.#add(path, reasonOf(reached, callers[0]!), weight);
    }
  }

  /** Likeliest first, and how many more have only a faint tie. */
  result(): { tests: RankedTest[]; faint: number } {
    const all = [...this.#ties].map(([path, ties]) => {
      const sorted = ties.toSorted((a, b) => b.weight - a.weight);
      // Many weak ties must not outweigh one strong one.
      const score = sorted.reduce((sum, { weight }, at) => sum + weight / (at + 1), 0);
      const why = (sorted.find(({ why }) => /^(?:changed|calls|uses|requests)/.test(why)) ?? sorted[0]!).why;
      return { path, why, score };
    });
    all.sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
    const best = all.find(({ score }) => score < WEIGHTS.changed)?.score ?? 0;
    const tests = all.filter(({ score }) => score >= best * FAINT_SHARE).map(({ path, why }) => ({ path, why }));
    return { tests, faint: all.length - tests.length };
  }

  #add(path: string, why: string, weight: number): void {
    remembered(this.#ties, path, () => []).push({ why, weight });
  }
}

function reasonOf({ name, origin, depth, isCertain, isLoose }: Reached, { site, why }: Caller): string {
  const verb = site.use === Use.Call && !isLoose ? 'call' : 'use';
  if (depth === 0) return `${why ? `may ${verb}` : `${verb}s`} ${name} at line ${site.line}`;
  if (isLoose && depth === 1) return `${why ? 'may use' : 'uses'} ${name}, the type of ${origin}`;
  return `${isCertain && !why ? 'reaches' : 'may reach'} ${origin} through ${name}`;
}
