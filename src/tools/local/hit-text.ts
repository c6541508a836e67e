// A text search's files as text.
import { groupBy } from '../../platform/collections.js';
import { numberLines } from '../../files/numbered-source.js';
import { nameOf, parentPath } from '../../files/paths.js';
import { counted } from '../../platform/wording.js';

const FOLDED_FROM_FILES = 3;
/** A shorter line costs no more than the mark that would stand for it. */
const FOLDED_FROM_CHARS = 16;
/** A longer list of files gives each folder once. */
const MAX_WHOLE_PATHS = 60;
/** Nobody reads a longer list, so the counts by folder stand for it. */
export const MAX_NAMED_FILES = 250;

/** Some lines of a file around one hit. */
export interface Snippet {
  firstLine: number;
  text: string;
  line: number;
  symbol?: string;
  defines?: true;
}

export interface FileBlock {
  path: string;
  /** What follows the path, such as how many of its matches are shown. */
  note?: string;
  snippets: Snippet[];
}

export interface NamedFile {
  path: string;
  matchCount: number;
}

const spansLines = ({ text }: Snippet): boolean => text.includes('\n');

/** One file's snippets as numbered source, each line once, under the symbols that hold them. */
function renderSnippets(snippets: Snippet[]): string[] {
  const hasContext = snippets.some(spansLines);
  const options = { marked: hasContext ? snippets.map(({ line }) => line) : [], width: Infinity };
  const rows: string[] = [];
  let shownTo = 0;
  let heading: string | undefined;
  for (const { firstLine, text, symbol, defines } of snippets) {
    const lines = (hasContext ? text : text.trim()).split('\n').slice(Math.max(0, shownTo + 1 - firstLine));
    if (lines.length === 0) continue;
    const start = Math.max(firstLine, shownTo + 1);
    const continuesRun = hasContext && shownTo > 0 && start === shownTo + 1;
    if (symbol !== heading && !continuesRun) {
      const namesItself = defines && text.includes(symbol!);
      if (!namesItself) rows.push(symbol ? `in ${symbol}` : 'at top level');
      heading = symbol;
    }
    rows.push(numberLines(lines, start, options));
    shownTo = start + lines.length - 1;
  }
  return rows;
}

/** A mark for each line that several files share. */
function marksOf(blocks: FileBlock[]): Map<string, string> {
  if (blocks.some(({ snippets }) => snippets.some(spansLines))) return new Map();
  const lines = blocks.flatMap(({ snippets }) => [
    ...new Set(snippets.flatMap(({ text, defines }) => (defines ? [] : text.trim()))),
  ]);
  const shared = [...groupBy(lines, (text) => text)].filter(
    ([text, copies]) => copies.length >= FOLDED_FROM_FILES && text.length >= FOLDED_FROM_CHARS,
  );
  return new Map(shared.map(([text], at) => [text, `[${at + 1}]`]));
}

/** A line that several files share is given once, at the end, with the files that have no other. */
export function renderBlocks(blocks: FileBlock[]): string[] {
  const marks = marksOf(blocks);
  const markOf = ({ text }: Snippet): string | undefined => marks.get(text.trim());
  const byOnlyMark = groupBy(blocks, ({ note, snippets }) =>
    !note && snippets.length === 1 ? markOf(snippets[0]!) : undefined,
  );
  const rows = (byOnlyMark.get(undefined) ?? []).flatMap(({ path, note, snippets }) => [
    note ? `${path} (${note})` : path,
    ...renderSnippets(snippets.map((snippet) => ({ ...snippet, text: markOf(snippet) ?? snippet.text }))),
  ]);
  const placeOf = ({ path, snippets: [only] }: FileBlock): string =>
    `  ${path}:${only!.line}${only!.symbol ? ` in ${only!.symbol}` : ''}`;
  const shared = [...marks].flatMap(([text, mark]) => {
    const places = byOnlyMark.get(mark)?.map(placeOf) ?? [];
    return [`Line ${mark}${places.length > 0 ? ', the only match in the files below' : ''}: ${text}`, ...places];
  });
  return [...rows, ...shared];
}

/** The matching files whose lines are not shown, with their counts where they are above one. */
export function renderMoreFiles(files: NamedFile[] = []): string[] {
  if (files.length === 0) return [];
  const entry = (name: string, { matchCount }: NamedFile): string =>
    matchCount > 1 ? `${name} (${matchCount})` : name;
  const rows =
    files.length <= MAX_WHOLE_PATHS
      ? files.map((file) => entry(file.path, file))
      : [...groupBy(files, ({ path }) => parentPath(path))].map(
          ([folder, held]) => `${folder || '.'}/: ${held.map((file) => entry(nameOf(file.path), file)).join(', ')}`,
        );
  return [`Lines not shown in ${counted(files.length, 'more file')}:`, ...rows];
}
