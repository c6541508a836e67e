import { z } from 'zod';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { describePage } from '../paging.js';
import { counted } from '../../platform/wording.js';
import {
  ask,
  findItHint,
  isMiss,
  LIST_CONTEXT_LINES,
  listFields,
  nextPageHints,
  paged,
  renderMiss,
  renderPlaces,
  symbolAliases,
  symbolFields,
} from './symbol-query.js';

const schema = z.object({
  ...symbolFields,
  resultsPerPage: z.int().min(1).max(500).default(30).describe('Page size.'),
  ...listFields,
});

export const lspFindImplementations = defineTool({
  name: 'lspFindImplementations',
  description: 'List the types that implement or extend a type, or the methods that implement or override a method.',
  input: schema,
  aliases: symbolAliases,
  example: { uri: 'src/store.ts', symbolName: 'Store.save' },
  run: (input, context) =>
    ask(input, context, async (navigator, target, excerpts, account) => {
      const found = await navigator.implementations(target);
      await account(found);
      const { items, pagination } = paged(found, input.page, input.resultsPerPage);
      return {
        locations: items.map((place) => excerpts.of(place, input.contextLines ?? LIST_CONTEXT_LINES)),
        pagination,
      };
    }),
  isEmpty: (data) => isMiss(data) || data.pagination.totalResults === 0,
  render(data, input) {
    if (isMiss(data)) return renderMiss(input);
    const total = data.pagination.totalResults;
    const summary = `${total ? counted(total, 'implementation') : 'No implementations'} of ${input.symbolName} (${data.engine})`;
    return [summary + describePage(data.pagination), ...renderPlaces(data.locations, !!input.contextLines)].join('\n');
  },
  hints: (data, input): Hint[] =>
    isMiss(data) ? [findItHint(input)] : nextPageHints('lspFindImplementations', schema, input, data.pagination),
});
