// Ranks test files by adding up what ties each to a change. The most telling tie is given as the reason.
import type { Graph } from '../../graph/graph.js';
import type { Edge, Spot } from '../../graph/edge.js';
import type { CallContext } from '../../platform/call-context.js';
import { groupBy, sumOf } from '../../platform/collections.js';
import { Pace } from '../../platform/pace.js';
import { nameOf, parentPath } from '../../files/paths.js';
import { subjectOfTest } from '../../files/roles.js';
import { splitWords } from '../../syntax/terms/words.js';
import { companionsOf } from './companions.js';
import type { Reached } from './dependents.js';
import type { Evidence, Subject } from './impact.js';
import { IN_PATH, IN_TEXT, similarTests } from './similar-tests.js';

/** What each kind of tie counts for, at its strongest. */
const WEIGHTS = {
  /** Above any sum of the others. */
  changed: 1000,
  calls: 0.5,
  reaches: 0.35,
  requests: 0.7,
  named: 0.6,
  imports: 0.3,
  mentions: 0.4,
  history: 2.4,
  sameParts: 0.6,
  samePath: 0.7,
  sameWords: 1.1,
};
/** A guessed call, against a certain one. */
const GUESS_SHARE = 0.5;
/** Below this share of the best score, a test is only counted, unless it is certain to reach the change. */
const FAINT_SHARE = 0.2;
/** Below this, a test whose ties are all vague is listed only for want of any other. */
const MIN_VAGUE_SCORE = 0.4;
/** Added to the number of a file's commits, so that one or two prove little. */
const HISTORY_DOUBT = 2;

export interface RankedTest {
  path: string;
  why: string;
  /** Whether the diff itself changes it. */
  isChanged?: boolean;
}

interface Tie extends RankedTest {
  kind: keyof typeof WEIGHTS;
  /** About 1 at most. */
  strength: number;
  /** Whether resolved calls lead from the test to the change. */
  isCertain?: boolean;
  /** Whether it may be chance, as shared words or one shared commit may. */
  isVague?: boolean;
}

interface Findings extends Evidence {
  graph: Graph;
  isTest: (path: string) => boolean;
  isInTest: (site: Spot) => boolean;
  subjects: Subject[];
  reached: Reached[];
}

/** What many tests have in common, as they would a helper, singles out none. */
function shared(paths: string[], kind: Tie['kind'], why: string, strength = 1): Tie[] {
  return paths.map((path) => ({ path, kind, why, strength: strength / Math.sqrt(paths.length) }));
}

function byFile({ graph, isTest }: Findings, source: string): Tie[] {
  const related = graph.imports.tests(source).filter(({ path }) => isTest(path));
  const those = (tie: 'isNamedAfter' | 'isImporter'): string[] =>
    related.flatMap((test) => (test[tie] ? test.path : []));
  return [
    ...shared(those('isNamedAfter'), 'named', `named after ${nameOf(source)}`),
    ...shared(those('isImporter'), 'imports', `imports ${nameOf(source)}`),
  ];
}

function byHistory({ history = [], isTest }: Findings, source: string): Tie[] {
  return companionsOf(source, history, Infinity)
    .filter(({ path }) => isTest(path))
    .map(({ path, together, commits }) => ({
      path,
      kind: 'history',
      why: `changed in ${together} of the last ${commits} commits to ${nameOf(source)}`,
      strength: together / (commits + HISTORY_DOUBT),
      isVague: together === 1,
    }));
}

function byCalls({ isInTest }: Findings, reached: Reached): Tie[] {
  const testCallers = reached.callers.filter(({ site }) => isInTest(site));
  const inTests = groupBy(testCallers, ({ site }) => site.path);
  return [...inTests].map(([path, callers]) => {
    const count = sumOf(callers, ({ why }) => (why ? GUESS_SHARE : 1));
    const strength = (reached.strength * Math.log2(1 + count)) / Math.sqrt(inTests.size);
    const kind = callers[0]!.kind === 'http' ? 'requests' : reached.depth === 0 ? 'calls' : 'reaches';
    const isCertain = reached.isCertain && !callers[0]!.why;
    return { path, kind, why: reasonOf(reached, callers[0]!), strength, isCertain };
  });
}

function reasonOf({ name, origin, depth, isCertain, isLoose }: Reached, { kind, key, site, why }: Edge): string {
  if (kind === 'http') return `${why ? 'may request' : 'requests'} ${key}`;
  const verb = kind === 'call' ? 'call' : 'use';
  if (depth === 0) return `${why ? `may ${verb}` : `${verb}s`} ${name} at line ${site.line}`;
  if (isLoose && depth === 1) return `${why ? 'may use' : 'uses'} ${name}, which has ${origin}`;
  return `${isCertain && !why ? 'reaches' : 'may reach'} ${origin} through ${name}`;
}

async function byWords({ graph, isTest, subjects, files = [] }: Findings): Promise<Tie[]> {
  const terms = await graph.index.terms();
  const tiesOf = (kind: Tie['kind'], words: string[], measure = IN_TEXT): Tie[] =>
    similarTests(terms, words, measure)
      .filter(({ path }) => isTest(path))
      .map(({ path, words, share }) => ({
        path,
        kind,
        why: `shares words (${words.join(', ')})`,
        strength: share,
        isVague: true,
      }));
  const names = subjects.flatMap(({ qualifiedName }) => qualifiedName.split('.'));
  const sources = [...subjects, ...files.filter(({ note }) => note === 'top-level code')];
  const places = sources.flatMap(({ path }) => [subjectOfTest(path), nameOf(parentPath(path))]);
  const parts = [...names, ...places].flatMap(splitWords);
  return [
    ...tiesOf('sameParts', parts),
    ...tiesOf('samePath', parts, IN_PATH),
    ...tiesOf(
      'sameWords',
      files.flatMap((file) => file.words ?? []),
    ),
  ];
}

async function tiesOf(findings: Findings, context: CallContext): Promise<Tie[]> {
  const { files = [], subjects, reached, mentions, isTest } = findings;
  const changed = files.filter(({ path, areTestsChanged }) => areTestsChanged === true || isTest(path));
  const withCode = files.filter(({ note }) => !note || note === 'top-level code' || note === 'test');
  const groups = [
    changed.flatMap(({ path }) => shared([path], 'changed', 'changed in this diff')),
    reached.flatMap((each) => byCalls(findings, each)),
    [...mentions].flatMap(([name, paths]) => shared(paths.filter(isTest), 'mentions', `mentions ${name}`)),
    await byWords(findings),
  ];
  const pace = new Pace(context.signal);
  for (const path of new Set([...subjects, ...withCode].map((each) => each.path))) {
    if (isTest(path)) continue;
    const file = findings.graph.project.file(path);
    if (file) await findings.graph.imports.prepare(file, pace);
    groups.push(byFile(findings, path), byHistory(findings, path));
    if (pace.isDue) await pace.rest();
  }
  return groups.flat();
}

/** Likeliest first, and apart from them those that have only a faint tie. */
export async function rankTests(
  findings: Findings,
  context: CallContext,
): Promise<{ tests: RankedTest[]; faint: RankedTest[] }> {
  const byPath = groupBy(await tiesOf(findings, context), ({ path }) => path);
  const weightOf = ({ kind, strength }: Tie): number => WEIGHTS[kind] * strength;
  const all = [...byPath].map(([path, ties]) => {
    ties.sort((a, b) => weightOf(b) - weightOf(a));
    // Many weak ties must not outweigh one strong one.
    const score = ties.reduce((sum, tie, at) => sum + weightOf(tie) / (at + 1), 0);
    const direct = ties.find(({ kind }) => kind === 'changed' || kind === 'calls');
    const isTelling = (tie: Tie): boolean =>
      tie.isCertain === true || (!tie.isVague && weightOf(tie) >= score * FAINT_SHARE);
    return {
      path,
      why: (direct ?? ties.find(isTelling) ?? ties[0]!).why,
      score,
      isCertain: ties.some((tie) => tie.isCertain),
      isVague: ties.every(({ isVague }) => isVague),
    };
  });
  all.sort((a, b) => b.score - a.score || (a.path < b.path ? -1 : 1));
  // A diff has many words to go by. A symbol has only its name, which says little beside calls that are certain.
  const tied = !findings.files && all.some(({ isCertain }) => isCertain) ? all.filter(({ isVague }) => !isVague) : all;
  const best = tied.reduce((most, { score }) => Math.max(most, score % WEIGHTS.changed), 0);
  const strong = tied
    .filter(({ score, isCertain }) => isCertain || score >= best * FAINT_SHARE)
    .filter(({ score, isVague }, at) => !isVague || at === 0 || score >= MIN_VAGUE_SCORE);
  const ranked = (some: typeof all): RankedTest[] =>
    some.map(({ path, why, score }) => ({ path, why, isChanged: score >= WEIGHTS.changed }));
  const listed = new Set(strong);
  return { tests: ranked(strong), faint: ranked(all.filter((test) => !listed.has(test))) };
}
