import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint, type ToolContext } from '../../registry/define-tool.js';
import type { Answer, Span } from '../../features/explore/answer.js';
import { selectSources } from '../../sources/data-sources.js';
import { roots } from '../../sources/roots.js';
import { locate } from '../../sources/locate.js';
import { WORKSPACE_PREFIX } from '../../sources/stored-sources.js';
import type { Location } from '../../files/location.js';
import { describeNotSearched, type NotSearched, notSearched } from '../not-searched.js';
import { placesOf } from '../places.js';
import { warnOfUnseenWords } from '../unseen-uses.js';
import { counted, someOf } from '../../platform/wording.js';
import { answerText, fullPath } from './answer-text.js';

const MAX_QUESTION_CHARS = 50_000;
/** In lines. Fewer are mostly the rest of a comment. */
const MUCH_FOLDED = 20;

type Data = Answer & { notSearched?: NotSearched };

function hints({ evidence, spans, trace, absentWords, undefinedNames }: Answer): Hint[] {
  const isUnsure = evidence !== 'found';
  return [
    undefinedNames.length > 0 && `No definition of ${someOf(undefinedNames)} was found.`,
    isUnsure && absentWords.length > 0 && `The code never says: ${someOf(absentWords, 6)}.`,
    isUnsure && 'Ask again with a name, a message, or the words that the code would use.',
    !!trace?.stale && `The trace is from another version: the code of ${counted(trace.stale, 'frame')} has moved.`,
    !isUnsure && unfoldHint(spans),
  ].filter((hint) => hint !== false);
}

/** How to read the rest of the best symbol that is much folded. */
function unfoldHint(spans: Span[]): Hint | false {
  const foldedLines = ({ of, ...file }: Span): number =>
    spans
      .filter(
        (span) => fullPath(span) === fullPath(file) && span.startLine >= of.startLine && span.endLine <= of.endLine,
      )
      .reduce((left, { startLine, endLine }) => left - (endLine - startLine + 1), of.endLine - of.startLine + 1);
  const folded = spans.find((span) => span.of.kind !== 'text' && foldedLines(span) >= MUCH_FOLDED);
  const query = folded && { file_path: fullPath(folded), symbol_name: folded.of.name };
  return !!query && { text: 'Folded lines', tool: 'smart_unfold', query };
}

/** Among data sources, `path` is a folder in each. */
async function placesToExplore(path: string | undefined, names: string[], context: ToolContext): Promise<Location[]> {
  if (path?.startsWith(WORKSPACE_PREFIX)) return selectSources([path, ...names], context);
  const isInOneProject = context.services.get(roots).projectsOf(context.caller).length === 1;
  if (names.length === 0 && (path || isInOneProject)) return [await locate(path, context)];
  const places = await placesOf(await selectSources(names, context), path ? [path] : [], context);
  const folders = places.flatMap(({ location, glob }) => (glob ? [] : location));
  if (folders.length > 0) return folders;
  throw new ToolError('not_found', `${path} is no folder of those sources. Give a whole folder's path, or none.`);
}

export const explore = defineTool({
  name: 'explore',
  description:
    'Start here. Answers a question about code in one call: the call path, the decisive numbered source, and leads.',
  input: z.object({
    question: z
      .string()
      .trim()
      .refine((text) => text && text.length <= MAX_QUESTION_CHARS, `give 1 to ${MAX_QUESTION_CHARS} characters`)
      .describe('Plain words, symbol names, an error message or a stack trace.'),
    path: z.string().optional().describe('A folder, workspace:name, github:owner/repo, npm:name or pypi:name.'),
    data_sources: z.array(z.string()).optional(),
  }),
  aliases: { query: 'question', data_source: 'data_sources' },
  example: { question: 'How is a failed request retried?' },
  defaultTokens: 4000,
  async run({ question, path, data_sources: names = [] }, context): Promise<Data> {
    const places = await placesToExplore(path, names, context);
    const accountedFor = async (answer: Answer): Promise<Answer> => {
      await warnOfUnseenWords(places, { ...answer, question, isNone: answer.evidence === 'none' }, context);
      return answer;
    };
    if (places.length === 1) {
      const engine = await import('../../features/explore/explore.js');
      return accountedFor(await engine.explore(question, places[0]!, context.maxChars, context));
    }
    const { exploreAcross } = await import('../../features/explore/across.js');
    const { answer, searchedCount, ...leftOut } = await exploreAcross(question, places, context.maxChars, context);
    return { ...(await accountedFor(answer)), notSearched: notSearched(leftOut, searchedCount) };
  },
  isEmpty: ({ evidence }: Data) => evidence === 'none',
  render: (data: Data) => [...describeNotSearched(data.notSearched), answerText(data)].join('\n'),
  hints,
});
