import { z } from 'zod';
import { defineTool } from '../../registry/define-tool.js';
import type { Answer } from '../../research/explore/answer.js';
import { locate } from '../../sources/locate.js';
import { answerText } from './answer-text.js';

const MAX_QUESTION_CHARS = 50_000;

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
  hints: ({ absentWords }) => (absentWords.length > 0 ? [`No file has: ${absentWords.join(', ')}.`] : []),
});
