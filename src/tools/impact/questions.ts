// The two questions that `impact` takes: about a symbol, and about a change.
import { join, posix } from 'node:path';
import { isPullRequestUrl } from '../../github/names.js';
import { pullRequestChange } from '../../github/pull-request-files.js';
import type { Graph } from '../../graph/graph.js';
import { graphOf } from '../../snapshot/graphs.js';
import { ToolError } from '../../platform/errors.js';
import type { ToolContext } from '../../registry/define-tool.js';
import type { Sizes } from '../../registry/sizes.js';
import type { Change } from '../../features/impact/change.js';
import { missingCompanions } from '../../features/impact/companions.js';
import { localChange } from '../../features/impact/local-change.js';
import { changeOfPullRequest } from '../../features/impact/pull-request-change.js';
import { changedCode, today } from '../../features/impact/changed-symbols.js';
import { brokenImports } from '../../features/impact/dangling.js';
import { type Effects, impactOf, isLinked } from '../../features/impact/impact.js';
import { leftoversOf } from '../../features/impact/leftovers.js';
import { subjectsByOutline, subjectsOf } from '../../features/impact/named-symbols.js';
import { filesSpelling, occurrencesIn } from '../../features/impact/occurrences.js';
import { locate } from '../../sources/locate.js';
import { listingOf } from '../../files/listing/listings.js';
import { type Location, pathWithin } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import { callInput, readCallQuery } from '../graph/call-query.js';
import { warnOfUnseenUses } from '../unseen-uses.js';
import { sizesFor } from './list-sizes.js';
import type { ImpactInput } from './impact.js';
import { EMPTY_REPORT, type Report } from './report.js';

const REACH = { follows: 'imports and users' } as const;
const MAX_NAMESAKES = 3;
const MAX_TRACED_SYMBOLS = 100;
/** For a diff, how many names are looked for as text, where the graph cannot follow them. */
const MAX_SEARCHED_NAMES = 10;

export async function symbolReport(input: ImpactInput, context: ToolContext): Promise<Report | Sizes<Report>> {
  const { graph, root, definitions, miss } = await readCallQuery(callInput.parse(input), context, true, REACH.follows);
  const all = miss ? subjectsByOutline(graph, miss.name, miss.unsupported) : subjectsOf(graph, definitions);
  if (all.length === 0) return { ...EMPTY_REPORT, miss };
  const subjects = pageOf(all, input, MAX_NAMESAKES);
  const { name } = subjects[0]!;
  const files = await filesSpelling(graph, root, name, context);
  const mentions = new Map([[name, files.map(({ path }) => path)]]);
  const impact = await impactOf(graph, subjects, { mentions }, context);
  await warnOfUnseenEffects(graph, impact.effects, context);
  const lines = await occurrencesIn(graph, files, name, impact.effects, context);
  return sizesFor(
    { graph, root, impact, totalSymbols: all.length, occurrences: { name, ...lines } },
    input,
    context.maxChars,
  );
}

export async function diffReport(input: ImpactInput, context: ToolContext): Promise<Sizes<Report>> {
  const diff = input.diff || 'working';
  const { graph, location, change } = await (isPullRequestUrl(diff)
    ? pullRequest(diff, context)
    : local(diff, input, context));
  const { root } = location;
  const only = input.file_path ? await pathFromRoot(input.file_path, location, context) : location.relativePath;
  const chosen = change.files.filter(
    ({ path, previousPath = path }) => isUnder(path, only) || isUnder(previousPath, only),
  );
  const { files, symbols } = await changedCode(graph, { ...change, files: chosen }, context);
  const subjects = pageOf(symbols, input, MAX_TRACED_SYMBOLS).map((symbol) => today(graph, symbol));
  const unlinked = new Set(subjects.filter((subject) => !isLinked(graph, subject)).map(({ name }) => name));
  const mentions = new Map<string, string[]>();
  for (const name of [...unlinked].slice(0, MAX_SEARCHED_NAMES))
    mentions.set(
      name,
      (await filesSpelling(graph, root, name, context)).map(({ path }) => path),
    );
  const history = await change.history;
  const impact = await impactOf(graph, subjects, { files, mentions, history }, context);
  await warnOfUnseenEffects(
    graph,
    impact.effects.filter(({ subject }) => subject.change !== 'added'),
    context,
  );
  const left = files.flatMap(({ status, path, previousPath }) => (status === 'removed' ? path : (previousPath ?? [])));
  const { label, message, withheld } = change;
  const companions = missingCompanions(change.files, history, graph.index);
  const isPast = diff !== 'working' && !isPullRequestUrl(diff);
  const summary = {
    label,
    message,
    withheld,
    isPast,
    files,
    symbols,
    companions,
    brokenImports: brokenImports(graph, left),
  };
  const leftovers = await leftoversOf(subjects, graph, root, context);
  return sizesFor(
    { graph, root, impact, totalSymbols: symbols.length, change: summary, leftovers },
    input,
    context.maxChars,
  );
}

/** A name that is said to have no use is looked for everywhere, and the others only as uses in code. */
async function warnOfUnseenEffects(graph: Graph, effects: Effects[], context: ToolContext): Promise<void> {
  for (const isNone of [true, false]) {
    const some = effects.filter(({ callers, dangling }) => isNone === (callers.length + dangling.length === 0));
    await warnOfUnseenUses(graph, { names: [...new Set(some.map(({ subject }) => subject.name))], isNone }, context);
  }
}

function pageOf<Item>(all: Item[], { offset = 0 }: ImpactInput, size: number): Item[] {
  if (offset === 0 || offset < all.length) return all.slice(offset, offset + size);
  throw new ToolError('invalid', `offset is past the end: the number of symbols is ${all.length}.`);
}

interface Opened {
  graph: Graph;
  location: Location;
  change: Change;
}

async function pullRequest(url: string, context: ToolContext): Promise<Opened> {
  const pull = await pullRequestChange(url, context);
  if (pull.totalFiles > pull.files.length)
    context.warn(`GitHub lists only ${pull.files.length} of the ${pull.totalFiles} changed files.`);
  const location = await locate(pull.headSource, context);
  const graph = await graphOf(location, context);
  return { graph, location, change: changeOfPullRequest(pull, graph.index) };
}

async function local(diff: string, { path }: ImpactInput, context: ToolContext): Promise<Opened> {
  let location = await locate(path, context);
  if (!path) {
    // A change is the whole repository's, whichever of its folders the caller is in.
    const { root, top } = await listingOf(location, context);
    location = { ...location, absolutePath: join(root, top), relativePath: top };
  }
  const [change, graph] = await Promise.all([
    localChange(diff, location, context),
    graphOf(location, context, undefined, REACH),
  ]);
  return { graph, location, change };
}

/** The file may be one that the change deleted. */
async function pathFromRoot(path: string, base: Location, context: ToolContext): Promise<string> {
  try {
    return (await locate(path, context, base)).relativePath;
  } catch (error) {
    if (!(error instanceof ToolError && error.kind === 'not_found')) throw error;
    return posix.isAbsolute(path) ? (pathWithin(base.root.path, path) ?? path) : posix.normalize(path);
  }
}
