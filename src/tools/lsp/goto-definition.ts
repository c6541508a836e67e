import { z } from 'zod';
import { defineTool } from '../../registry/define-tool.js';
import { SEARCH_RADIUS } from '../../features/navigation/target.js';
import {
  ask,
  findItHint,
  isMiss,
  renderMiss,
  renderPlaces,
  symbolAliases,
  symbolExample,
  symbolFields,
} from './symbol-query.js';

const MAX_SHOWN = 20;

export const lspGotoDefinition = defineTool({
  name: 'lspGotoDefinition',
  description:
    'Go from a use of a symbol to its definition, through imports and types, also into dependencies and the standard library.',
  input: z.object({
    ...symbolFields,
    contextLines: z.int().min(0).max(20).default(5).describe('Lines of source around the definition.'),
  }),
  aliases: symbolAliases,
  example: symbolExample,
  run: (input, context) =>
    ask(input, context, async (navigator, target, excerpts, account) => {
      const found = await navigator.definitions(target);
      if (found.length === 0) await account([]);
      if (found.length > MAX_SHOWN) context.warn(`Showing ${MAX_SHOWN} of ${found.length} definitions.`);
      return {
        locations: found.slice(0, MAX_SHOWN).map((place) => excerpts.of(place, input.contextLines)),
        resolvedPosition: target.range.start,
        searchRadius: SEARCH_RADIUS,
      };
    }),
  isEmpty: (data) => isMiss(data) || data.locations.length === 0,
  render(data, input) {
    if (isMiss(data)) return renderMiss(input);
    const about = `${input.symbolName} (${data.engine})`;
    if (data.locations.length === 0) return `No definition found for ${about}.`;
    return [`Definition of ${about}`, ...renderPlaces(data.locations, true)].join('\n');
  },
  hints: (data, input) => (isMiss(data) || data.locations.length === 0 ? [findItHint(input)] : []),
});
