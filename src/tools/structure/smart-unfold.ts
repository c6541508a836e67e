import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import { identify } from '../../sources/identify.js';
import { locate } from '../../sources/locate.js';
import { splitIdentifier } from '../../files/identifiers.js';
import { numberLines } from '../../files/numbered-source.js';
import { lineRange } from './outline-text.js';
import { type Miss, type Place, unfold, type Unfolded } from './unfold.js';

const OTHERS_AFTER_A_CUT = 3;

const input = z.object({
  file_path: z.string().optional().describe('Omit to search the project.'),
  symbol_name: z.string().trim().max(2000).optional().describe('name, Class.method or an identifier.'),
  line: z.int().min(1).optional().describe('Picks the symbol at this line.'),
  path: z.string().optional().describe('Where file_path starts.'),
});

type Input = z.output<typeof input>;

interface Data extends Unfolded {
  /** Where the source stops for lack of room: before this line of the symbol at this position. */
  cut?: { position: number; line: number };
}

/** One size for each line of source. */
function sizesOf(whole: Unfolded): Sizes<Data> {
  const sources = whole.symbols.map(({ source }) => source.split('\n'));
  const cuts = sources.flatMap((lines, position) => lines.map((_text, kept) => ({ position, kept })));
  const inPart = new Sizes<Data>(Math.max(0, cuts.length - 1), (size) => {
    const { position, kept } = cuts[size]!;
    const symbols = whole.symbols.map((symbol, at) =>
      at < position ? symbol : { ...symbol, source: at > position ? '' : sources[at]!.slice(0, kept).join('\n') },
    );
    return { ...whole, symbols, cut: { position, line: symbols[position]!.startLine + kept } };
  });
  return inPart.followedBy(Sizes.of(whole));
}

function anchor(place: Place): string {
  return `${place.path}:${lineRange(place)} ${place.kind} ${place.name}${place.form ? ` [${place.form}]` : ''}`;
}

function renderMiss({ name, path, near, listed }: Miss, problem: string | undefined, line?: number): string {
  if (problem?.startsWith('skipped')) return `Cannot tell what ${path} defines. It was ${problem}.`;
  const wanted = name ? `named ${JSON.stringify(name)}` : `at line ${line}`;
  const lines = [`No symbol ${wanted} in ${path || 'the project'}${problem ? `, which was only ${problem}` : ''}.`];
  if (near.length > 0) lines.push(`Near names: ${near.join(', ')}`);
  if (listed) lines.push(`It has: ${listed}`);
  return lines.join('\n');
}

function render({ symbols, others, otherCount, miss, problem, cut }: Data, { line }: Input): string {
  if (miss) return renderMiss(miss, problem, line);
  const blocks = symbols.slice(0, cut && cut.position + 1).map((symbol) => {
    const lines = symbol.source ? symbol.source.split('\n') : [];
    return `${anchor(symbol)}\n${numberLines(lines, symbol.startLine, { path: symbol.path })}`;
  });
  const count = symbols.length - blocks.length + otherCount;
  if (count === 0) return blocks.join('\n\n');
  const title = symbols.length === 0 ? `${count} symbols have this name; pick one with file_path:` : 'Also, not shown:';
  const listed = [...symbols.slice(blocks.length), ...others].slice(0, cut && OTHERS_AFTER_A_CUT).map(anchor);
  const more = count > listed.length ? [`and ${count - listed.length} more`] : [];
  return [...blocks, [title, ...listed, ...more].join('\n')].join('\n\n');
}

function hintAfterMiss({ name, near, isFolder, identifier }: Miss, problem: string | undefined, query: Input): Hint {
  const { file_path = query.path || isFolder ? undefined : identifier, path } = query;
  const [nearest] = near;
  if (nearest) return { text: 'Nearest', tool: 'smart_unfold', query: { file_path, path, symbol_name: nearest } };
  if (!name) return { text: 'See its symbols', tool: 'smart_outline', query: { file_path, path } };
  if (problem) return { text: 'Read its text', tool: 'read_file', query: { path: identifier } };
  // A wider search with no path would go to the caller's project, whichever source the miss was in.
  const source = `${identifier.split('::')[0]}::.`;
  return isFolder
    ? { text: 'Search by words', tool: 'smart_search', query: { query: name, path: path ?? source } }
    : {
        text: 'Look in every file',
        tool: 'smart_unfold',
        query: { symbol_name: name, path: (query.file_path && path) || source },
      };
}

function hints({ miss, cut, problem, symbols }: Data, query: Input): Hint[] {
  if (miss) return [hintAfterMiss(miss, problem, query)];
  const symbol = cut && symbols[cut.position];
  if (!symbol) return problem ? [`The file was only ${problem}.`] : [];
  const file = symbol.identifier.slice(0, -`::${symbol.name}`.length);
  const text = `Cut short before line ${cut.line}. Unfold a member, raise max_tokens, or read on`;
  return [{ text, tool: 'read_file', query: { path: file, start_line: cut.line, end_line: symbol.endLine } }];
}

export const smartUnfold = defineTool({
  name: 'smart_unfold',
  description: "Show one symbol's whole source, with comments, decorators and overloads, instead of reading its file.",
  input,
  aliases: { file: 'file_path', symbol: 'symbol_name', name: 'symbol_name', identifier: 'symbol_name' },
  readsFilesAlone: true,
  example: { file_path: 'src/cart.ts', symbol_name: 'Cart.total' },
  defaultTokens: 8000,
  async run({ file_path, symbol_name = '', line: givenLine, path }, context): Promise<Sizes<Data>> {
    const identifier = identify(symbol_name, context);
    const name = identifier ? identifier.symbol : symbol_name || splitIdentifier(file_path ?? path ?? '')?.symbol;
    const base = path ? await locate(path, context) : undefined;
    const location = await locate(identifier ? symbol_name : file_path, context, base);
    const line = givenLine ?? location.lines?.start;
    if (!name && (!line || location.isFolder)) {
      const example = '{"file_path":"src/cart.ts","symbol_name":"Cart.total"}';
      throw new ToolError('invalid', `Give "symbol_name", as in ${example}, or a file and a "line".`);
    }
    return sizesOf(await unfold(location, { name, line }, context));
  },
  isEmpty: ({ miss }) => miss !== undefined,
  render,
  hints,
});
