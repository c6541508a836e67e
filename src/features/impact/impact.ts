// What a set of symbols touches: overrides, callers, routes, tasks, tests and distant dependents.
import { type Edge, isListed, type Spot } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { Definition } from '../../graph/model/source-file.js';
import type { CallContext } from '../../platform/call-context.js';
import { remembered, uniqueBy } from '../../platform/collections.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { hasCallGraph, languageOf } from '../../languages/all.js';
import { Pace } from '../../platform/pace.js';
import { callersOf, inReadingOrder, kinOf, type Override, overrideTree } from './callers.js';
import type { ChangedSymbol, FileSummary } from './changed-symbols.js';
import { danglingUses, inheritedInstead } from './dangling.js';
import { dependentsOf, isRoute, type Reached } from './dependents.js';
import { type RankedTest, rankTests } from './rank-tests.js';
import { inlineTests, holdsRunnableTests } from './test-files.js';

/** Further out, a route that is reached by a guess is more often wrong than right. */
const MAX_GUESSED_DEPTH = 2;

/** A symbol that was asked about by name has no `change`. */
export type Subject = Omit<ChangedSymbol, 'change' | 'kind'> & Partial<Pick<ChangedSymbol, 'change' | 'kind'>>;

export interface Effects {
  subject: Subject;
  /** The nearest member that it overrides, or that takes its place now that it is removed. */
  base?: Definition;
  overrides: Override[];
  callers: Edge[];
  /** The rest of its family, where a change to its name or parameters is in question, and the uses of those alone. */
  kin: Definition[];
  kinCallers: Edge[];
  /** Calls of its name on unknown receivers, in files that show no tie to it. */
  unlikely: Edge[];
  /** Uses of what is no longer there. */
  dangling: Edge[];
  /** Where the graph cannot follow it: the files that spell its name. */
  spelledIn?: string[];
}

/** A job that a queue's worker runs. */
export interface Task {
  name: string;
  path: string;
  line: number;
  isCertain: boolean;
}

export interface Route {
  method: string;
  pattern: string;
  path: string;
  line: number;
  /** Empty for one that is written in place. */
  handler: string;
  isCertain: boolean;
}

export interface Impact {
  effects: Effects[];
  routes: Route[];
  tasks: Task[];
  tests: RankedTest[];
  faintTests: RankedTest[];
  dependents: { symbols: number; files: number; isComplete: boolean };
}

export interface Evidence {
  files?: FileSummary[];
  /** The files of each recent commit. */
  history?: string[][];
  /** By name, the files that spell it. */
  mentions: Map<string, string[]>;
}

/** Whether the graph can tell what uses it. */
export function isLinked({ project }: Graph, { exists, definition, path }: Subject): boolean {
  const language = project.file(path)?.uses.language ?? languageOf(path) ?? '';
  return exists ? definition !== undefined : hasCallGraph(language);
}

async function effectsOf(
  graph: Graph,
  subject: Subject,
  mentions: Evidence['mentions'],
  signal: AbortSignal,
): Promise<Effects> {
  const { definition, change, exists, qualifiedName, path, previousPath } = subject;
  const pace = new Pace(signal);
  const overrides = definition ? await overrideTree(graph, definition, pace) : [];
  const callers = definition
    ? await callersOf(
        graph,
        definition,
        overrides.map((each) => each.definition),
        pace,
      )
    : [];
  const kin = definition && (!change || change === 'signature') ? await kinOf(graph, definition, signal) : [];
  const listed = new Set(callers.map(({ site }) => site));
  const ofFamily = definition && kin.length > 0 ? await callersOf(graph, definition, kin, pace) : [];
  const calls = definition ? await graph.edgesOf(definition, 'in', ['call'], pace) : [];
  const isGone = change === 'removed' && !exists;
  const left = isGone ? path : previousPath;
  return {
    subject,
    base: isGone
      ? inheritedInstead(graph, qualifiedName, path)
      : definition && graph.hierarchy.overridden(definition)[0],
    spelledIn: isLinked(graph, subject) ? undefined : mentions.get(subject.name),
    overrides,
    callers,
    kin,
    kinCallers: ofFamily.filter(({ site, to }) => to !== definition && !listed.has(site)),
    unlikely: inReadingOrder(
      graph,
      calls.filter((edge) => !isListed(edge) && edge.why !== 'passed as a value'),
    ),
    dangling: left ? inReadingOrder(graph, danglingUses(graph, qualifiedName, left)) : [],
  };
}

async function routesTo(graph: Graph, reached: Reached[], pace: Pace): Promise<Route[]> {
  const routes: Route[] = [];
  for (const { definition, name, isCertain, isLoose, depth } of reached) {
    if (!definition || isLoose || (!isCertain && depth > MAX_GUESSED_DEPTH)) continue;
    const handler = isRoute(graph, definition) ? '' : name;
    for (const { method, pattern, path, line, isTest } of await graph.keys.routes.of(definition, pace))
      if (!isTest) routes.push({ method, pattern, path, line, handler, isCertain });
  }
  const distinct = uniqueBy(routes, ({ method, pattern, path, line }) => `${path}:${line} ${method} ${pattern}`);
  return distinct.sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
}

function tasksTo({ keys }: Graph, reached: Reached[]): Task[] {
  const names = new Map(keys.tasks().map(({ name, symbol }) => [symbol, name]));
  const tasks = reached.flatMap(({ definition, isCertain, isLoose, depth }) => {
    const name = definition && !isLoose && (isCertain || depth <= MAX_GUESSED_DEPTH) && names.get(definition);
    return name ? { name, path: definition.path, line: definition.line, isCertain } : [];
  });
  return tasks.sort((a, b) => Number(b.isCertain) - Number(a.isCertain));
}

export async function impactOf(
  graph: Graph,
  subjects: Subject[],
  evidence: Evidence,
  context: CallContext,
): Promise<Impact> {
  const { signal } = context;
  const pace = new Pace(signal);
  const effects: Effects[] = [];
  for (const subject of subjects) {
    effects.push(await effectsOf(graph, subject, evidence.mentions, signal));
    if (pace.isDue) await pace.rest();
  }
  const verdicts = new Map<string, boolean>();
  const isTest = (path: string): boolean => remembered(verdicts, path, () => holdsRunnableTests(graph.index, path));
  const inline = new Map<string, SymbolFacts[]>();
  const isInTest = ({ path, line }: Spot): boolean =>
    isTest(path) ||
    remembered(inline, path, () => inlineTests(graph.index, path)).some(
      ({ startLine, endLine }) => startLine <= line && line <= endLine,
    );
  const seeds = effects.map(({ subject, callers, dangling }) => ({
    name: subject.qualifiedName,
    definition: subject.definition,
    callers: [...callers, ...dangling],
  }));
  const { reached, distant, isComplete } = await dependentsOf(graph, seeds, isInTest, signal);
  const routes = await routesTo(graph, reached, pace);
  const { tests, faint } = await rankTests({ graph, isTest, isInTest, subjects, reached, ...evidence }, context);
  const dependents = { symbols: distant.length, files: new Set(distant.map(({ path }) => path)).size, isComplete };
  return { effects, routes, tasks: tasksTo(graph, reached), tests, faintTests: faint, dependents };
}
