// Paging through the direct calls of a symbol that has more than any one reply holds.
import { z } from 'zod';
import { sumOf } from '../../platform/collections.js';
import type { Hint } from '../../registry/define-tool.js';
import { callInput } from './call-query.js';
import type { CallSite, Target } from './call-sites.js';

export const pagedInput = callInput.extend({
  offset: z.int().min(0).optional().describe('Gives the direct calls in a fixed order, from this one on.'),
});

export type PagedInput = z.output<typeof pagedInput>;

export function nextPage(tool: string, targets: Target<CallSite, CallSite>[], input: PagedInput): Hint[] {
  const total = sumOf(targets, ({ totalCalls, totalPossible }) => totalCalls + totalPossible);
  const offset = targets.reduce((sum, { calls, possible }) => sum + calls.length + possible.length, input.offset ?? 0);
  return offset < total ? [{ text: `${total - offset} more`, tool, query: { ...input, offset } }] : [];
}
