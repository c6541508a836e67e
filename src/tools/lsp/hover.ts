import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { defineTool } from '../../registry/define-tool.js';
import { ask, findItHint, isMiss, renderMiss, symbolAliases, symbolExample, symbolFields } from './symbol-query.js';

export const lspHover = defineTool({
  name: 'lspHover',
  description: "Show a symbol's type, declared or inferred, with its doc comment and where it is defined.",
  input: z.object(symbolFields),
  aliases: symbolAliases,
  example: symbolExample,
  defaultTokens: 2000,
  run: (input, context) =>
    ask(input, context, async (navigator, target, excerpts) => {
      const { text, definitions } = await navigator.describe(target);
      // A constant's type can be its value.
      if (definitions.some(({ path }) => !excerpts.mayShow(path))) {
        throw new ToolError('forbidden', `${target.name} is defined in a file that no tool may read.`);
      }
      const [first] = definitions;
      return {
        contents: await excerpts.hover(
          text,
          [target, ...definitions].map(({ path }) => path),
        ),
        definition: first && { path: excerpts.pathOf(first.path), line: first.range.start.line + 1 },
        resolvedPosition: target.range.start,
      };
    }),
  isEmpty: (data) => isMiss(data) || !data.contents,
  render(data, input) {
    if (isMiss(data)) return renderMiss(input);
    const about = `${input.symbolName} (${data.engine})`;
    if (!data.contents) return `Nothing is known of ${about}.`;
    const where = data.definition ? `, defined at ${data.definition.path}:${data.definition.line}` : '';
    return `${about}${where}\n${data.contents}`;
  },
  hints: (data, input) => (isMiss(data) || !data.contents ? [findItHint(input)] : []),
});
