import { z } from 'zod';
import { defineTool } from '../../registry/define-tool.js';
import { locateFile } from '../../sources/locate.js';
import { pathWithin } from '../../files/location.js';
import { selectText } from '../../files/reading/select.js';
import { excerptHints, renderExcerpt, selectionFields } from '../excerpt-view.js';
import { lineRangeFrom, linesAt } from '../line-fields.js';
import { nextQuery } from '../next-query.js';
import { textOfLocated } from '../read-located.js';

const input = z.object({ path: z.string().min(1).describe('The file to read.'), ...selectionFields });

export const localGetFileContent = defineTool({
  name: 'localGetFileContent',
  description: 'Read a local file of any size, exactly: a line range, the lines around a match, or page by page.',
  input,
  mend: lineRangeFrom('startLine', 'endLine'),
  readsFilesAlone: true,
  example: { path: 'README.md', startLine: 1, endLine: 40 },
  async run({ path, ...selection }, context) {
    const file = await locateFile(path, context);
    const lines = file.lines && linesAt(file.lines);
    const room = context.maxChars - file.absolutePath.length;
    const excerpt = await selectText(
      textOfLocated(file, context),
      { startLine: lines?.start, endLine: lines?.end, ...selection },
      room,
    );
    return { path: file.absolutePath, cwd: file.root.path, ...excerpt };
  },
  isEmpty: ({ errorCode }) => errorCode !== undefined,
  render: (data, query) => renderExcerpt(pathWithin(data.cwd, data.path) ?? data.path, data, query),
  hints: (data, query) => excerptHints(data, 'localGetFileContent', nextQuery(input, query)),
});
