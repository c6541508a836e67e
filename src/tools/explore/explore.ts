import { z } from 'zod';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import type { Answer, Span } from '../../research/explore/answer.js';
import { locate } from '../../sources/locate.js';
import { counted, someOf } from '../wording.js';
import { answerText } from './answer-text.js';

const MAX_QUESTION_CHARS = 50_000;
/** In lines. Fewer are mostly the rest of a comment. */
const MUCH_FOLDED = 20;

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
  const foldedLines = ({ path, of }: Span): number =>
    spans
      .filter((span) => span.path === path && span.startLine >= of.startLine && span.endLine <= of.endLine)
      .reduce((left, { startLine, endLine }) => left - (endLine - startLine + 1), of.endLine - of.startLine + 1);
  const folded = spans.find((span) => span.of.kind !== 'text' && foldedLines(span) >= MUCH_FOLDED);
  const query = folded && { file_path: folded.path, symbol_name: folded.of.name };
  return !!query && { text: 'Folded lines', tool: 'smart_unfold', query };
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
    path: z.string().optional().describe('A folder, github:owner/repo, npm:name or pypi:name.'),
  }),
  aliases: { query: 'question' },
  example: { question: 'How is a failed request retried?' },
  defaultTokens: 4000,
  async run({ question, path }, context): Promise<Answer> {
    const location = await locate(path, context);
    const engine = await import('../../research/explore/explore.js');
    return engine.explore(question, location, context.maxChars, context);
  },
  isEmpty: ({ evidence }) => evidence === 'none',
  render: answerText,
  hints,
});
