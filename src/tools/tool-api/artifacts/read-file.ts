import { z } from 'zod';
import type { CallContext } from '../../../platform/call-context.js';
import { defineTool, type Hint } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { locateFile } from '../../../sources/locate.js';
import { formatIdentifier, splitIdentifier } from '../../../files/identifiers.js';
import type { Location } from '../../../files/location.js';
import { numberLines } from '../../../files/numbered-source.js';
import { readLines } from '../../../files/reading/select.js';
import { lineRangeFrom, linesAt } from '../../line-fields.js';
import { remoteAddress } from '../../local/remote-address.js';
import { textOfLocated } from '../../read-located.js';
import { unfold } from '../../structure/unfold.js';
import { counted } from '../../../platform/wording.js';
import { sourceHolding } from './open-artifact.js';

export const MAX_LINES = 1000;
export const MAX_LINE_CHARS = 2000;

const input = z.object({
  path: z.string().regex(/\S/, 'required').describe('File, from the project root.'),
  start_line: z.int().min(1).optional().describe('First line.'),
  end_line: z.int().min(1).optional().describe('Last line; 1,000 at most per call.'),
  data_source: z.string().optional().describe('Another source or folder.'),
  encoding: z.string().trim().max(40).optional().describe('If not UTF-8, such as gbk.'),
});

/** The lines that the path ends in, or those of the symbol or chunk that an identifier names. */
async function linesNamedBy(
  path: string,
  file: Location,
  context: CallContext,
): Promise<{ start: number; end: number } | undefined> {
  if (file.lines) return linesAt(file.lines);
  const name = splitIdentifier(path)?.symbol;
  const { symbols = [] } = name ? await unfold(file, { name }, context) : {};
  return symbols[0] && { start: symbols[0].startLine, end: Math.max(...symbols.map(({ endLine }) => endLine)) };
}

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read numbered lines of a file. For one function or class, smart_unfold is smaller.',
  input,
  mend: lineRangeFrom('start_line', 'end_line'),
  readsFilesAlone: true,
  example: { path: 'README.md', start_line: 1, end_line: 80 },
  defaultTokens: 15_000,
  async run({ path, start_line, end_line, data_source: source, encoding }, context) {
    const file = await locateFile(path, context, await sourceHolding(path, source, context));
    const named = start_line || end_line ? undefined : await linesNamedBy(path, file, context);
    const { start, end } = named ?? { start: start_line ?? 1, end: end_line ?? Infinity };
    const range = { start, end: Math.min(end, start + MAX_LINES - 1) };
    const room = { maxChars: context.maxChars, width: MAX_LINE_CHARS };
    const { lines, totalLines } = await readLines(textOfLocated(file, context, encoding), range, room);
    return new Sizes(lines.length, (count) => {
      const shown = lines.slice(0, count);
      const cut = shown.find(({ isCut }) => isCut);
      return {
        identifier: formatIdentifier(file.root, file.relativePath),
        path: file.relativePath,
        startLine: start,
        endLine: start + count - 1,
        totalLines,
        ...(named && { symbolEndLine: named.end }),
        content: shown.map(({ text }) => text).join('\n'),
        ...(cut && {
          longLine: { line: cut.number, path: remoteAddress(file.root, file.relativePath) ?? file.absolutePath },
        }),
      };
    });
  },
  isEmpty: ({ startLine, endLine }) => endLine < startLine,
  render({ identifier, startLine, endLine, totalLines, content }) {
    if (totalLines === 0) return `${identifier} is empty.`;
    const size = counted(totalLines, 'line');
    if (endLine < startLine) return `${identifier} has ${size}: line ${startLine} is past the end.`;
    const extent = startLine === 1 && endLine === totalLines ? size : `lines ${startLine}-${endLine} of ${totalLines}`;
    return `${identifier} (${extent})\n${numberLines(content.split('\n'), startLine, { width: Infinity })}`;
  },
  hints({ startLine, endLine, totalLines, longLine, symbolEndLine }, query) {
    const end_line = query.end_line ?? symbolEndLine;
    const hints: Hint[] = [];
    if (endLine >= startLine && endLine < Math.min(end_line ?? Infinity, totalLines)) {
      hints.push({
        text: 'Cut short. Next',
        tool: 'read_file',
        query: { ...query, start_line: endLine + 1, end_line },
      });
    }
    if (longLine) {
      const { path, line } = longLine;
      const text = 'Very long lines are cut at "...". grep_search shows any part of one; to page through it';
      hints.push({ text, tool: 'localGetFileContent', query: { path, startLine: line, endLine: line } });
    }
    return hints;
  },
});
