import { z } from 'zod';
import { ToolError } from '../../../platform/errors.js';
import { defineTool } from '../../../registry/define-tool.js';
import { selectSource } from '../../../sources/data-sources.js';
import { formatIdentifier } from '../../../files/identifiers.js';
import { mapSizes } from './map-sizes.js';
import { renderMap } from './map-text.js';

export const getRepositoryOntology = defineTool({
  name: 'get_repository_ontology',
  description:
    'Map a repository or a folder for a newcomer: purpose, packages, entry points, central code, dependencies, build and tests.',
  input: z.object({ data_source: z.string().max(4096).optional().describe('A source or a folder.') }),
  aliases: { path: 'data_source' },
  example: {},
  defaultTokens: 1500,
  async run({ data_source: source }, context) {
    const folder = await selectSource(source, context);
    if (!folder.isFolder)
      throw new ToolError('invalid', `${source} is a file. Name a repository or a folder; smart_outline maps a file.`);
    const { mapOf } = await import('../../../features/map/maps.js');
    return mapSizes(await mapOf(folder, context), context.maxChars).map((map) => {
      const largest = map.modules.length < map.totals.modules && map.modules.find(({ path }) => path !== map.path);
      return { ...map, ...(largest && { closerLook: formatIdentifier(folder.root, largest.path) }) };
    });
  },
  isEmpty: ({ files }) => files === 0,
  render: (map) => renderMap(map),
  hints: ({ closerLook }) =>
    closerLook
      ? [
          {
            text: 'Any folder has a map of its own',
            tool: 'get_repository_ontology',
            query: { data_source: closerLook },
          },
        ]
      : [],
});
