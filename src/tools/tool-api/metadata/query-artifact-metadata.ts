import { z } from 'zod';
import { defineTool, type Hint } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { type Cell, limits } from '../../../features/metadata/schema.js';
import { selectSources } from '../../../sources/data-sources.js';
import { counted } from '../../../platform/wording.js';

const SEPARATOR = ' | ';

function lineOf(cells: Cell[]): string {
  const isPlain = (text: string): boolean => text !== '' && text !== 'NULL' && !/[\r\n]| \| /.test(text);
  return cells
    .map((cell) => (cell === null ? 'NULL' : typeof cell === 'string' && !isPlain(cell) ? JSON.stringify(cell) : cell))
    .join(SEPARATOR);
}

export const queryArtifactMetadata = defineTool({
  name: 'query_artifact_metadata',
  description:
    'Run one SQL SELECT over the tables files, symbols, imports, routes and keys: counts, complexity, public API, endpoints, settings. get_artifact_query_schema lists their columns.',
  input: z.object({
    statement: z
      .string()
      .max(limits.statementChars)
      .regex(/\S/, 'required')
      .regex(/^[^\0]*$/, 'cannot hold a NUL character')
      .describe("A SELECT in SQLite's dialect."),
    data_sources: z.array(z.string().max(4096)).optional().describe('Repositories, workspaces or folders.'),
  }),
  aliases: { sql: 'statement', query: 'statement', data_source: 'data_sources', path: 'data_sources' },
  example: { statement: 'SELECT path FROM files LIMIT 5' },
  defaultTokens: 5000,
  async run({ statement, data_sources: names }, context) {
    const sources = await selectSources(names, context);
    const { queryMetadata } = await import('../../../features/metadata/query.js');
    const { columns, rows: all, hasMore, cutCells } = await queryMetadata(statement, sources, context);
    return new Sizes(all.length, (rowCount) => {
      const truncated = hasMore || rowCount < all.length;
      return { columns, rows: all.slice(0, rowCount), rowCount, truncated, cutCells };
    });
  },
  isEmpty: ({ rows }) => rows.length === 0,
  render: ({ columns, rows, truncated }) =>
    rows.length === 0
      ? 'No rows.'
      : [
          lineOf(columns),
          ...rows.map(lineOf),
          `(${truncated ? 'cut short after ' : ''}${counted(rows.length, 'row')})`,
        ].join('\n'),
  hints({ rows, truncated, cutCells }) {
    const hints: Hint[] = [];
    if (truncated)
      hints.push(
        `There are more rows. Aggregate, select fewer columns, or go on with ORDER BY, LIMIT and an OFFSET ${rows.length} higher.`,
      );
    if (cutCells > 0) hints.push(`Text past ${limits.cellChars} characters is cut at "..."; substr() gives the rest.`);
    return hints;
  },
});
