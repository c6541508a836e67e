// What a set of symbols touches: overrides, callers, routes, tests and distant dependents.
import { type EntryPoint, EntryPoints } from '../../graph/entry-points.js';
import type { Graph } from '../../graph/graph.js';
import { remembered } from '../../graph/model/remembered.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { CallContext } from '../../platform/call-context.js';
import { Pace } from '../../workspace/listing/pace.js';
import { type Caller, callersOf, inReadingOrder, type Override, overrideTree } from './callers.js';
import type { ChangedSymbol, FileSummary } from './changed-symbols.js';
import { danglingUses } from './dangling.js';
import { dependentsOf, type Reached } from './dependents.js';
import { type RankedTest, TestRanking } from './rank-tests.js';
import { isRunnableTest } from './test-files.js';

/** A symbol that was asked about by name has no `change`. */
export type Subject = Omit<ChangedSymbol, 'change' | 'kind'> & Partial<Pick<ChangedSymbol, 'change' | 'kind'>>;

export interface Effects {
  subject: Subject;
  /** The members that it overrides, nearest first. */
  bases: Definition[];
  overrides: Override[];
  callers: Caller[];
  /** Uses of what is no longer there. */
  dangling: Caller[];
}

export interface Route extends EntryPoint {
  /** Empty for an anonymous one. */
  handler: string;
  isCertain: boolean;
}

export interface Impact {
  effects: Effects[];
  routes: Route[];
  tests: RankedTest[];
  faintTests: number;
  dependents: { symbols: number; files: number; isComplete: boolean };
}

export interface Evidence {
  files?: FileSummary[];
  /** By name, the files that spell it. */
  mentions: Map<string, string[]>;
}

function effectsOf(graph: Graph, subject: Subject): Effects {
  const { definition, change, exists, qualifiedName, path, previousPath } = subject;
  const overrides = definition ? overrideTree(graph, definition) : [];
  const left = change === 'removed' && !exists ? path : previousPath;
  return {
    subject,
    bases: definition ? graph.hierarchy.overridden(definition) : [],
    overrides,
    callers: definition ? callersOf(graph, definition, overrides) : [],
    dangling: left ? inReadingOrder(danglingUses(graph, qualifiedName, left)) : [],
  };
}

function routesTo(entryPoints: EntryPoints, reached: Reached[]): Route[] {
  const routes = new Map<string, Route>();
  const add = (found: EntryPoint[], handler: string, isCertain: boolean): void => {
    for (const route of found) {
      const key = `${route.path}:${route.line} ${route.method}`;
      if (!routes.has(key)) routes.set(key, { ...route, handler, isCertain });
    }
  };
  for (const { definition, name, isCertain, isLoose, callers } of reached) {
    if (isLoose) continue;
    if (definition) add(entryPoints.of(definition), name, isCertain);
    for (const { site, why } of callers) add(entryPoints.inlineAround(site), '', isCertain && !why);
  }
  return [...routes.values()];
}

export async function impactOf(
  graph: Graph,
  subjects: Subject[],
  { files = [], mentions }: Evidence,
  { signal }: CallContext,
): Promise<Impact> {
  const pace = new Pace(signal);
  const effects: Effects[] = [];
  for (const subject of subjects) {
    effects.push(effectsOf(graph, subject));
    if (pace.isDue) await pace.rest();
  }
  const verdicts = new Map<string, boolean>();
  const isTest = (path: string): boolean => remembered(verdicts, path, () => isRunnableTest(graph.index, path));
  const seeds = effects.map(({ subject, callers, dangling }) => ({
    name: subject.qualifiedName,
    definition: subject.definition,
    callers: [...callers, ...dangling],
  }));
  const { reached, distant, isComplete } = await dependentsOf(graph, seeds, isTest, signal);
  const entryPoints = new EntryPoints(graph);
  const routes = routesTo(entryPoints, reached).filter(({ path }) => !isTest(path));

  const ranking = new TestRanking(graph, isTest);
  for (const { path, areTestsChanged } of files) if (areTestsChanged || isTest(path)) ranking.addChanged(path);
  const withCode = files.filter(({ note }) => note === 'top-level code' || note === 'test' || !note);
  for (const path of new Set([...subjects, ...withCode].map((each) => each.path))) {
    if (!isTest(path)) ranking.addFile(path);
    if (pace.isDue) await pace.rest();
  }
  for (const each of reached) ranking.addReached(each);
  for (const route of routes) ranking.addRequests(`${route.method} ${route.pattern}`, entryPoints.requesters(route));
  for (const [name, paths] of mentions) ranking.addMentions(name, paths);
  const { tests, faint } = ranking.result();
  const dependents = { symbols: distant.length, files: new Set(distant.map(({ path }) => path)).size, isComplete };
  return { effects, routes, tests, faintTests: faint, dependents };
}
