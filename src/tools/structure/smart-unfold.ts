import { z } from 'zod';
import { ToolError } from '../../platform/errors.js';
import { defineTool, type Hint, type ToolContext } from '../../registry/define-tool.js';
import { locate } from '../../sources/locate.js';
import { qualifiedName, symbolAtLine, type SymbolFacts } from '../../syntax/facts.js';
import { Lines } from '../../syntax/lines.js';
import { findByName, type NameMatches, nearNames } from '../../syntax/lookup.js';
import { formatIdentifier, parseIdentifier } from '../../workspace/identifiers.js';
import type { Location, Root } from '../../workspace/location.js';
import { numberLines } from '../../workspace/numbered-source.js';
import { type Candidate, candidatesFor } from './candidates.js';
import { describeProblem, nest } from './outline.js';
import { lineRange, nameList } from './outline-text.js';

/** Past this many files, a name is too vague to print every body. */
const MAX_FILES = 3;
const MAX_OTHERS = 20;
const MAX_LISTED = 60;
/** What a line's number takes in the text. */
const NUMBER_CHARS = 7;

const input = z.object({
  file_path: z.string().optional().describe('Omit to search the project.'),
  symbol_name: z.string().trim().max(2000).optional().describe('name, Class.method or an identifier.'),
  line: z.int().min(1).optional().describe('Picks the symbol at this line.'),
});

type Input = z.output<typeof input>;

interface Place extends Pick<SymbolFacts, 'kind' | 'form' | 'startLine' | 'endLine'> {
  identifier: string;
  path: string;
  name: string;
}

interface Data {
  /** Each starts at its comments and decorators. */
  symbols: (Place & { source: string })[];
  /** Symbols that the name fits too, and how many there are in all. */
  others: Place[];
  otherCount: number;
  /** If nothing was found. */
  miss?: { name?: string; path: string; isFolder: boolean; near: string[]; listed: string };
  problem?: string;
  /** Where the text will stop for lack of room. */
  cut?: { path: string; startLine: number; endLine: number };
}

interface Match {
  file: Candidate;
  index: number;
}

const symbolsOf = (file: Candidate | undefined): SymbolFacts[] => file?.parsed.facts?.symbols ?? [];

function placeOf({ file, index }: Match, root: Root): Place {
  const { kind, form, leadLine, endLine } = symbolsOf(file)[index]!;
  const name = qualifiedName(symbolsOf(file), index);
  const identifier = formatIdentifier(root, file.path, name);
  return { identifier, path: file.path, name, kind, form, startLine: leadLine, endLine };
}

function matchesIn(symbols: SymbolFacts[], name: string | undefined, line: number | undefined): NameMatches {
  if (!name) return { best: [symbolAtLine(symbols, line ?? 0)].filter((index) => index >= 0), others: [] };
  const found = findByName(symbols, name.replace(/^#+ /, ''));
  const holds = (index: number): boolean => symbols[index]!.leadLine <= line! && line! <= symbols[index]!.endLine;
  const picked = line ? [...found.best, ...found.others].filter(holds) : [];
  return picked.length > 0 ? { best: picked, others: [] } : found;
}

function withSources(matches: Match[], root: Root): Data['symbols'] {
  const texts = new Map<Candidate, { text: string; lines: Lines }>();
  return matches.map((match) => {
    const place = placeOf(match, root);
    if (!texts.has(match.file)) {
      const text = match.file.read();
      if (text === undefined)
        throw new ToolError('unavailable', `${place.path} changed while it was read. Call again.`);
      texts.set(match.file, { text, lines: new Lines(text) });
    }
    const { text, lines } = texts.get(match.file)!;
    const source = text.slice(lines.startOf(place.startLine), lines.startOf(place.endLine + 1));
    return { ...place, source: source.replaceAll('\r\n', '\n').replace(/\n$/, '') };
  });
}

function cutFor(symbols: Data['symbols'], maxChars: number): Data['cut'] {
  let room = maxChars;
  for (const { identifier, path, startLine, endLine, source } of symbols) {
    room -= identifier.length + 2 * NUMBER_CHARS;
    const line = source.split('\n').findIndex((text) => (room -= Math.min(text.length, 510) + NUMBER_CHARS) < 0);
    if (line >= 0) return { path, startLine: startLine + line, endLine };
  }
  return undefined;
}

function missOf(name: string | undefined, location: Location, file: Candidate | undefined): Data['miss'] {
  const symbols = location.isFolder ? [] : symbolsOf(file);
  const near = name
    ? nearNames(
        symbols.map((_, index) => qualifiedName(symbols, index)),
        name,
      )
    : [];
  const listed = near.length === 0 && symbols.length <= MAX_LISTED ? nameList(nest(symbols)) : '';
  return { name, path: location.relativePath || '.', isFolder: location.isFolder, near, listed };
}

async function unfold({ file_path, symbol_name, line }: Input, context: ToolContext): Promise<Data> {
  const inName = symbol_name ? parseIdentifier(symbol_name) : undefined;
  const name = inName ? inName.symbol : symbol_name || parseIdentifier(file_path ?? '')?.symbol;
  const location = await locate(inName ? symbol_name : file_path, context);
  if (!name && (!line || location.isFolder)) {
    throw new ToolError(
      'invalid',
      'Give "symbol_name", as in {"file_path":"src/cart.ts","symbol_name":"Cart.total"}, or a file and a "line".',
    );
  }
  const files = await candidatesFor(name ?? '', location, context);
  const found = files.map((file) => ({ file, ...matchesIn(symbolsOf(file), name, line) }));
  const best = found.flatMap(({ file, best }) => best.map((index) => ({ file, index })));
  const lesser = found.flatMap(({ file, others }) => others.map((index) => ({ file, index })));
  const isVague = new Set(best.map(({ file }) => file)).size > MAX_FILES;
  const symbols = isVague ? [] : withSources(best, location.root);
  const others = isVague ? [...best, ...lesser] : lesser;
  return {
    symbols,
    others: others.slice(0, MAX_OTHERS).map((match) => placeOf(match, location.root)),
    otherCount: others.length,
    miss: best.length === 0 ? missOf(name, location, files[0]) : undefined,
    problem: location.isFolder ? undefined : describeProblem(files[0]!.parsed),
    cut: cutFor(symbols, context.maxChars),
  };
}

function anchor(place: Place): string {
  return `${place.path}:${lineRange(place)} ${place.kind} ${place.name}${place.form ? ` [${place.form}]` : ''}`;
}

function renderMiss(
  { name, path, near, listed }: NonNullable<Data['miss']>,
  problem: string | undefined,
  line?: number,
): string {
  const wanted = name ? `named ${JSON.stringify(name)}` : `at line ${line}`;
  if (problem?.startsWith('skipped')) return `Cannot tell what ${path} defines. It was ${problem}.`;
  const lines = [`No symbol ${wanted} in ${path}${problem ? `, which was only ${problem}` : ''}.`];
  if (near.length > 0) lines.push(`Near names: ${near.join(', ')}`);
  if (listed) lines.push(`It has: ${listed}`);
  return lines.join('\n');
}

function render({ symbols, others, otherCount, miss, problem, cut }: Data, { line }: Input): string {
  if (miss) return renderMiss(miss, problem, line);
  const blocks: string[] = [];
  for (const symbol of symbols) {
    const isCut = symbol.path === cut?.path && symbol.endLine === cut.endLine;
    const lines = symbol.source.split('\n', isCut ? cut.startLine - symbol.startLine : undefined);
    blocks.push(`${anchor(symbol)}\n${numberLines(lines, symbol.startLine, { path: symbol.path })}`);
    if (isCut) break;
  }
  const unshown = [...symbols.slice(blocks.length), ...others];
  const count = symbols.length - blocks.length + otherCount;
  if (count > 0) {
    const title = symbols.length === 0 ? `${count} symbols have this name; pick one with file_path` : 'Also, not shown';
    const listed = unshown.slice(0, cut ? 3 : MAX_OTHERS);
    blocks.push(
      [
        `${title}:`,
        ...listed.map(anchor),
        ...(count > listed.length ? [`and ${count - listed.length} more`] : []),
      ].join('\n'),
    );
  }
  return blocks.join('\n\n');
}

function hints({ miss, cut, problem, symbols }: Data, { file_path }: Input): Hint[] {
  if (cut) {
    const query = { path: cut.path, start_line: cut.startLine, end_line: cut.endLine };
    return [
      {
        text: `Cut short before line ${cut.startLine}. Unfold a member, raise max_tokens, or read on`,
        tool: 'read_file',
        query,
      },
    ];
  }
  if (!miss) return problem && symbols.length > 0 ? [`The file was only ${problem}.`] : [];
  const [nearest] = miss.near;
  const path = file_path ?? miss.path;
  if (nearest) return [{ text: 'Nearest', tool: 'smart_unfold', query: { file_path: path, symbol_name: nearest } }];
  if (!miss.name) return [{ text: 'See its symbols', tool: 'smart_outline', query: { file_path: path } }];
  if (problem) return [{ text: 'Search its text', tool: 'grep_search', query: { pattern: miss.name, path } }];
  return miss.isFolder
    ? [{ text: 'Search by words', tool: 'smart_search', query: { query: miss.name } }]
    : [{ text: 'Look in every file', tool: 'smart_unfold', query: { symbol_name: miss.name } }];
}

export const smartUnfold = defineTool({
  name: 'smart_unfold',
  description:
    "Show one symbol's whole source, with its comments, decorators and overloads. Use instead of reading the file.",
  input,
  aliases: {
    path: 'file_path',
    file: 'file_path',
    symbol: 'symbol_name',
    name: 'symbol_name',
    identifier: 'symbol_name',
  },
  example: { file_path: 'src/cart.ts', symbol_name: 'Cart.total' },
  defaultTokens: 8000,
  run: unfold,
  isEmpty: ({ miss }) => miss !== undefined,
  render,
  hints,
});
