// Which lines of which files a reply shows, from its data.
import type { Fitted } from '../../../registry/fit-reply.js';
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

type File = Pick<ShownLine, 'source' | 'path'>;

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

function sourceLinesOf(value: unknown, around: File): ShownLine[] {
  if (Array.isArray(value)) return value.flatMap((item) => sourceLinesOf(item, around));
  if (!isRecord(value)) return [];
  const file = fileOf(value, around);
  const own = SOURCE_FIELDS.flatMap(([numberField, textField]) => {
    const [first, source] = [value[numberField], value[textField]];
    if (typeof first !== 'number' || typeof source !== 'string' || !source) return [];
    const numbers = numbersIn(value.ranges);
    return source.split('\n').map((_text, at) => ({ ...file, line: numbers[at] ?? first + at }));
  });
  return [...own, ...sourceLinesOf(Object.values(value), file)];
}

/** `source` is the repository of the files for which the data names none. A text that was cut blindly vouches for none. */
export function shownLines({ data, isTextCut }: Fitted, source: string): ShownLine[] {
  return isTextCut ? [] : sourceLinesOf(data, { source, path: '' });
}
