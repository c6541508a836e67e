import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { lazily } from '../../platform/lazily.js';
import { defineTool, type ToolContext } from '../../registry/define-tool.js';
import type { Answer } from '../../features/explore/answer.js';
import type { Draft } from '../../features/explore/explore.js';
import { CHARS_PER_TOKEN } from '../../registry/budget.js';
import { Sizes } from '../../registry/sizes.js';
import { selectSources } from '../../sources/data-sources.js';
import { onlyPlaceOf, type Searched, selectSearched } from '../../sources/searched.js';
import { roots } from '../../sources/roots.js';
import { locate } from '../../sources/locate.js';
import { WORKSPACE_PREFIX } from '../../sources/stored-sources.js';
import { isClusterPattern } from '../../cluster/names.js';
import { describeNotSearched, type NotSearched, notSearched } from '../not-searched.js';
import { placesOf } from '../places.js';
import { warnOfUnseenWords } from '../unseen-uses.js';
import { asksAboutHistory, briefHistory } from '../history/brief.js';
import { historyText } from '../history/history-text.js';
import type { Report } from '../history/report.js';
import { answerText } from './answer-text.js';
import { hints } from './hints.js';

const MAX_QUESTION_CHARS = 50_000;
const DEFAULT_TOKENS = 4000;
/** How many sizes the registry has to choose from. */
const SIZES = 24;

const loadEngine = lazily(() => import('../../features/explore/explore.js'));

type Data = Answer & { notSearched?: NotSearched; history?: Report };

/** Among data sources, `path` is a folder in each. */
async function placesToExplore(path: string | undefined, names: string[], context: ToolContext): Promise<Searched> {
  if (path && (path.startsWith(WORKSPACE_PREFIX) || isClusterPattern(path)))
    return selectSearched([path, ...names], context);
  const isInOneProject = context.services.get(roots).projectsOf(context.caller).length === 1;
  if (names.length === 0 && (path || isInOneProject)) return { sources: [await locate(path, context)], patterns: [] };
  if (!path) return selectSearched(names, context);
  const places = await placesOf(await selectSources(names, context), [path], context);
  const folders = places.flatMap(({ location, glob }) => (glob ? [] : location));
  if (folders.length > 0) return { sources: folders, patterns: [] };
  throw new ToolError('not_found', `${path} is no folder of those sources. Give a whole folder's path, or none.`);
}

async function draftIn(
  places: Searched,
  question: string,
  context: ToolContext,
): Promise<{ draft: Draft; notSearched?: NotSearched }> {
  const only = onlyPlaceOf(places);
  if (only) return { draft: await (await loadEngine()).explore(question, only, context) };
  const { exploreAcross } = await import('../../features/explore/across.js');
  const { draft, searchedCount, ...leftOut } = await exploreAcross(question, places, context);
  return { draft, notSearched: notSearched(leftOut, searchedCount) };
}

export const explore = defineTool({
  name: 'explore',
  description: "Start here. Answers a question about code in one call: the likeliest source, a name's uses, or a flow.",
  input: z.object({
    question: z
      .string()
      .trim()
      .refine((text) => text && text.length <= MAX_QUESTION_CHARS, `give 1 to ${MAX_QUESTION_CHARS} characters`)
      .describe('Keywords, a message, a stack trace, or a list: a, b, x.py:1-9.'),
    path: z.string().optional().describe('A folder, workspace:name, github:owner/repo, npm:name or pypi:name.'),
    data_sources: z.array(z.string()).optional(),
  }),
  aliases: { query: 'question', data_source: 'data_sources' },
  example: { question: 'How is a failed request retried?' },
  defaultTokens: DEFAULT_TOKENS,
  async run({ question, path, data_sources: names = [] }, context): Promise<Sizes<Data>> {
    const places = await placesToExplore(path, names, context);
    const { draft, ...notes } = await draftIn(places, question, context);
    // A budget above the usual one buys more source.
    const fullest = Math.max(1, context.maxChars / (DEFAULT_TOKENS * CHARS_PER_TOKEN));
    const answer = draft(fullest);
    await warnOfUnseenWords(places.sources, { ...answer, question, isNone: answer.evidence === 'none' }, context);
    const [best] = answer.spans;
    const only = onlyPlaceOf(places);
    const isAboutPast = best && only && asksAboutHistory(question);
    const name = best?.of.kind === 'text' ? undefined : best?.of.name;
    const history = isAboutPast
      ? await briefHistory(question, only, { ...best.of, path: best.path, name }, context)
      : undefined;
    return new Sizes(SIZES, (size) => ({
      ...(size === SIZES ? answer : draft((fullest * size) / SIZES)),
      ...notes,
      history,
    }));
  },
  isEmpty: ({ evidence }: Data) => evidence === 'none',
  render: (data: Data) =>
    [
      ...describeNotSearched(data.notSearched),
      answerText(data),
      ...(data.history ? ['', historyText(data.history)] : []),
    ].join('\n'),
  hints,
});
