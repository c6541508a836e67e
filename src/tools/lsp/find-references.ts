import { z } from 'zod';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { globsMatcher } from '../../files/globs.js';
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
  symbolExample,
  symbolFields,
} from './symbol-query.js';

const schema = z.object({
  ...symbolFields,
  includeDeclaration: z.boolean().default(true).describe('Whether to list the definition too.'),
  includePattern: z.array(z.string()).optional().describe('Globs; only references in these files.'),
  excludePattern: z.array(z.string()).optional().describe('Globs; no references in these files.'),
  referencesPerPage: z.int().min(1).max(500).default(20).describe('Page size.'),
  ...listFields,
});

export const lspFindReferences = defineTool({
  name: 'lspFindReferences',
  description: 'List every use of a symbol, as the compiler sees it. Unlike a text search it leaves out namesakes.',
  input: schema,
  aliases: symbolAliases,
  example: symbolExample,
  async run(input, context) {
    const isIncluded = input.includePattern?.length ? globsMatcher(input.includePattern) : () => true;
    const isExcluded = globsMatcher(input.excludePattern ?? []);
    const isWanted = (path: string): boolean => isIncluded(path) && !isExcluded(path);
    return ask(input, context, async (navigator, target, excerpts, account) => {
      const found = await navigator.references(target);
      await account(found);
      const all = found.filter((place) => input.includeDeclaration || !place.isDefinition);
      const kept = all.filter(({ path }) => isWanted(excerpts.pathOf(path)));
      const { items, pagination } = paged(kept, input.page, input.referencesPerPage);
      const totalFiles = new Set(kept.map(({ path }) => path)).size;
      return {
        locations: items
          .map((place) => excerpts.of(place, input.contextLines ?? LIST_CONTEXT_LINES))
          .map((excerpt) => ({ ...excerpt, uri: excerpt.path })),
        totalReferences: kept.length,
        possibleReferences: kept.filter(({ guess }) => guess).length,
        filteredOut: all.length - kept.length,
        totalFiles,
        hasMultipleFiles: totalFiles > 1,
        pagination,
      };
    });
  },
  isEmpty: (data) => isMiss(data) || data.totalReferences === 0,
  render(data, input) {
    if (isMiss(data)) return renderMiss(input);
    const { totalReferences: total, possibleReferences: possible, filteredOut } = data;
    const summary = [
      total
        ? `${counted(total, 'reference')} to ${input.symbolName} in ${counted(data.totalFiles, 'file')}`
        : `No references to ${input.symbolName}`,
      ` (${data.engine})`,
      possible ? `; ${possible} only possible` : '',
      filteredOut ? `; the patterns hide ${filteredOut}` : '',
      describePage(data.pagination),
    ];
    return [summary.join(''), ...renderPlaces(data.locations, !!input.contextLines)].join('\n');
  },
  hints: (data, input): Hint[] =>
    isMiss(data) ? [findItHint(input)] : nextPageHints('lspFindReferences', schema, input, data.pagination),
});
