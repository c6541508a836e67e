// Which lines of which files a reply shows. Its data names the files, and its text, which may be cut, is what counts.
import { groupBy } from '../../../platform/collections.js';
import { isRecord } from '../../../registry/read-query.js';
import type { ShownLine } from '../../../features/chat/toolbox.js';
import { splitIdentifier } from '../../../files/identifiers.js';

/** The ways in which tools give source: the field for the first line's number, and the field for the text. */
const SOURCE_FIELDS = [
  ['startLine', 'source'],
  ['startLine', 'content'],
  ['lineNumber', 'lineText'],
  ['line', 'text'],
] as const;
const NUMBERED_ROW = /^(?: {2}\S+ )?(\d+) ?[|>] ?(.*)/gm;
/** Long lines are shown cut. */
const COMPARED_CHARS = 40;

type File = Pick<ShownLine, 'source' | 'path'>;
type SourceLine = File & { line: number; text: string };

const rowKey = (line: number | string, text: string): string => `${line} ${text.trim().slice(0, COMPARED_CHARS)}`;

function fileOf({ resolvedIdentifier, identifier, dataSource, path }: Record<string, unknown>, around: File): File {
  // A path in another repository is written as an identifier.
  const [named] = [path, resolvedIdentifier, identifier].flatMap((text) =>
    typeof text === 'string' ? (splitIdentifier(text) ?? []) : [],
  );
  if (named) return { source: named.source, path: named.path };
  return {
    source: typeof dataSource === 'string' ? dataSource : around.source,
    path: typeof path === 'string' ? path : around.path,
  };
}

/** The numbers of the lines of a text that joins several ranges, as overloads do. */
function numbersIn(ranges: unknown): number[] {
  return ((ranges ?? []) as { startLine: number; endLine: number }[]).flatMap(({ startLine, endLine }) =>
    Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at),
  );
}

function sourceLinesOf(value: unknown, around: File): SourceLine[] {
  if (Array.isArray(value)) return value.flatMap((item) => sourceLinesOf(item, around));
  if (!isRecord(value)) return [];
  const file = fileOf(value, around);
  const own = SOURCE_FIELDS.flatMap(([numberField, textField]) => {
    const [first, source] = [value[numberField], value[textField]];
    if (typeof first !== 'number' || typeof source !== 'string') return [];
    const numbers = numbersIn(value.ranges);
    return source.split('\n').map((text, at) => ({ ...file, line: numbers[at] ?? first + at, text }));
  });
  return [...own, ...sourceLinesOf(Object.values(value), file)];
}

/** `source` is the repository of the files for which the data names none. */
export function shownLines({ data, text }: { data: object; text: string }, source: string): ShownLine[] {
  const rows = groupBy(text.matchAll(NUMBERED_ROW), ([, line = '', shown = '']) => rowKey(line, shown));
  return sourceLinesOf(data, { source, path: '' }).flatMap(({ text: code, ...place }) => {
    const offset = rows.get(rowKey(place.line, code))?.shift()?.index;
    return offset === undefined ? [] : [{ ...place, offset }];
  });
}
