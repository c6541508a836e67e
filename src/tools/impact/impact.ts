import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { callAliases, callInput, missHint, renderMiss } from '../graph/call-query.js';
import { counted } from '../../platform/wording.js';
import { impactText } from './impact-text.js';
import { LIST_NAMES, type Report } from './report.js';

const input = z.object({
  symbol_name: z.string().trim().max(2000).optional().describe('name, Class.method or an identifier.'),
  diff: z.string().trim().max(2000).optional().describe('working (default), staged, a commit, a range or a PR URL.'),
  path: z.string().optional(),
  file_path: z.string().optional().describe('Only symbols in it.'),
  offset: z.int().min(0).optional(),
  list: z.enum(LIST_NAMES).optional().describe('Give this list of the report alone, and all of it.'),
  list_offset: z.int().min(0).optional().describe('Its entries to skip.'),
});

export type ImpactInput = z.output<typeof input>;

function hints({ miss, symbols, totals, change, occurrences, list }: Report, query: ImpactInput): Hint[] {
  if (miss) return [missHint(miss, 'impact', callInput.parse(query))];
  if (list) {
    const next = { text: `${list.total - list.end} more`, tool: 'impact', query: { ...query, list_offset: list.end } };
    return list.end < list.total ? [next] : [];
  }
  const all: Hint[] = [];
  const offset = (query.offset ?? 0) + symbols.length;
  if (offset < totals.symbols) {
    const more = change ? 'more symbol' : 'more definition';
    const text = `${counted(totals.symbols - offset, more)}. Narrow with file_path, or go on`;
    all.push({ text, tool: 'impact', query: { ...query, offset } });
  }
  if (change?.isCut) all.push('Some changed lines are not shown. Raise max_tokens, or narrow with file_path.');
  const cut = symbols.find(({ isCut, isRoutine, unlikely, exists }) => ((isCut && !isRoutine) || unlikely) && exists);
  const removal = symbols.find(({ isCut, exists }) => isCut && !exists);
  if (cut && change) all.push({ text: 'One symbol in full', tool: 'impact', query: { symbol_name: cut.identifier } });
  else if (cut || removal || occurrences?.isCut) all.push('Some lists are cut short. Raise max_tokens for the rest.');
  return all;
}

export const impact = defineTool({
  name: 'impact',
  description:
    'What changing a symbol touches: overrides, callers, every mention, routes and the tests to run. With diff, a whole review: hunks and what they break.',
  input,
  aliases: { ...callAliases, commit: 'diff', range: 'diff', url: 'diff' },
  example: { symbol_name: 'Cart.total' },
  defaultTokens: 2000,
  // A review needs every hunk, while whoever asks about the working change has just written it.
  tokensFor: ({ diff }) => (diff && diff !== 'working' ? 6000 : 0),
  async run(query, context) {
    if (query.symbol_name && query.diff) throw new ToolError('invalid', 'Give symbol_name or diff, not both.');
    const { diffReport, symbolReport } = await import('./questions.js');
    return query.symbol_name ? symbolReport(query, context) : diffReport(query, context);
  },
  isEmpty: ({ miss, change }: Report) => miss !== undefined || change?.totalFiles === 0,
  render: (report, query) => (report.miss ? renderMiss(report.miss, callInput.parse(query)) : impactText(report)),
  hints,
});
