import { z } from 'zod';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { callAliases } from '../graph/call-query.js';
import { historyText } from './history-text.js';
import type { Report } from './report.js';

const line = z.int().min(1).optional();

const input = z.object({
  symbol_name: z.string().trim().max(2000).optional(),
  file_path: z.string().optional(),
  start_line: line,
  end_line: line,
  query: z.string().trim().max(2000).optional().describe('A name or "text" added or removed, words, or #12.'),
  path: z.string().optional(),
  offset: z.int().min(0).optional(),
});

export type HistoryInput = z.output<typeof input>;

function hints(
  { commits, total, next, namesakes, literal, introducedBy, bestMatch }: Report,
  query: HistoryInput,
): Hint[] {
  const all: Hint[] = [];
  if (namesakes) all.push(`Also defined in ${namesakes}. Pick one with file_path.`);
  if (next !== undefined)
    all.push({ text: bestMatch ? 'Weaker matches' : 'Older', tool: 'history', query: { ...query, offset: next } });
  if (total === 0 && query.query && !literal) all.push('Try other words, or a name from the code.');
  if (commits.length === 1 && !introducedBy && bestMatch)
    all.push({ text: 'Its hunks', tool: 'impact', query: { diff: bestMatch.slice(0, 10), path: query.path } });
  return all;
}

export const history = defineTool({
  name: 'history',
  description:
    'When and why code changed: the commits of a symbol, lines, a file or a query, across moves, and the one that introduced it with its files.',
  input,
  aliases: { ...callAliases, question: 'query', pattern: 'query', line: 'start_line' },
  example: { symbol_name: 'Cart.total' },
  defaultTokens: 600,
  run: async (query, context) => (await import('./questions.js')).historyReport(query, context),
  isEmpty: ({ total }: Report) => total === 0,
  render: historyText,
  hints,
});
