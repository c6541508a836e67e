import type { CallContext } from '../../platform/call-context.js';
import { type Line, showLines } from '../reading/lines.js';
import { countLineBreaks } from '../reading/page.js';
import { sourceOfFile } from '../reading/text-source.js';
import { decodeText } from '../text.js';
import { patternFlags } from './query.js';
import { runRipgrep } from './ripgrep.js';
import { type FileCount, printedPath, type Search } from './search.js';

export interface Hit {
  line: number;
  /** Later than `line` for a match that spans lines. */
  endLine: number;
  /** Where the line starts in the file. */
  lineByteOffset: number;
  /** From the line's start, from 0. */
  byteColumn: number;
  column: number;
  byteLength: number;
  length: number;
}

export interface FileHits {
  hits: Hit[];
  /** The hits' lines and those around them, masked and cut to size. */
  lines: Line[];
}

export interface HitOptions {
  /** Which of each file's hits to give. */
  skip?: number;
  take: number;
  before?: number;
  after?: number;
  width: number;
}

interface Printed {
  text?: string;
  /** Base64, for what is not UTF-8. */
  bytes?: string;
}

interface MatchRecord {
  path: Printed;
  lines: Printed;
  line_number: number;
  absolute_offset: number;
  submatches: { start: number; end: number }[];
}

const bytesOf = ({ text, bytes = '' }: Printed): Buffer =>
  text === undefined ? Buffer.from(bytes, 'base64') : Buffer.from(text);
const textOf = (bytes: Buffer): string => decodeText(bytes) ?? bytes.toString();

/** One hit a line. With multiline matching, ripgrep puts neighbouring matches in one record. */
function hitsOf(record: MatchRecord, multiline: boolean, most: number): Hit[] {
  const bytes = bytesOf(record.lines);
  const spans = record.submatches.slice(0, multiline ? most : 1);
  return (spans.length > 0 ? spans : [{ start: 0, end: 0 }]).map(({ start, end }) => {
    const lineStart = bytes.subarray(0, start).lastIndexOf('\n') + 1;
    const line = record.line_number + countLineBreaks(bytes.toString('latin1', 0, lineStart));
    const match = textOf(bytes.subarray(start, end));
    return {
      line,
      endLine: line + countLineBreaks(match.slice(0, -1)),
      lineByteOffset: record.absolute_offset + lineStart,
      byteColumn: start - lineStart,
      column: textOf(bytes.subarray(lineStart, start)).length,
      byteLength: end - start,
      length: match.length,
    };
  });
}

async function locateHits(
  { scope, query }: Search,
  files: FileCount[],
  { skip = 0, take }: HitOptions,
  context: CallContext,
): Promise<Map<string, Hit[]>> {
  const found = new Map(files.map(({ path }) => [path, { passed: 0, hits: [] as Hit[] }]));
  const onRecord = (text: string): void => {
    if (!text.startsWith('{"type":"match"')) return;
    const { data } = JSON.parse(text) as { data: MatchRecord };
    const file = found.get(printedPath(scope, data.path.text ?? ''));
    for (const hit of hitsOf(data, query.multiline ?? false, skip + take)) {
      if (file && file.passed++ >= skip && file.hits.length < take) file.hits.push(hit);
    }
  };
  for (const encoding of new Set(files.map((file) => file.encoding))) {
    const pattern = { ...query, encoding: encoding ?? query.encoding };
    const flags = ['--json', `--max-count=${skip + take}`, ...patternFlags(pattern), '--threads=1'];
    const named = files.filter((file) => file.encoding === encoding).map(({ path }) => scope.fromFolder(path));
    await runRipgrep({ folder: scope.absolutePathOf(scope.folder), flags, files: named, onRecord }, context);
  }
  return new Map([...found].map(([path, { hits }]) => [path, hits]));
}

/** The hits of some of a search's files, in their order. A binary file has none, unless it is to be read as text. */
export async function hitsIn(
  search: Search,
  files: FileCount[],
  options: HitOptions,
  context: CallContext,
): Promise<FileHits[]> {
  const { scope, query } = search;
  const { before = 0, after = 0, width } = options;
  const encoding = query.encoding ?? (query.binaryFiles === 'text' ? 'utf-8' : undefined);
  const shown: FileHits[] = [];
  for (const [path, hits] of await locateHits(search, files, options, context)) {
    const file = { absolutePath: scope.absolutePathOf(path), relativePath: path };
    const source = hits.length > 0 ? sourceOfFile(file, context.signal, encoding) : undefined;
    const ranges = hits.map(({ line, endLine }) => ({ start: Math.max(1, line - before), end: endLine + after }));
    const focusOf = ({ number }: Line): number | undefined => hits.find(({ line }) => line === number)?.column;
    shown.push(source ? { hits, lines: await showLines(source, ranges, { width, focusOf }) } : { hits: [], lines: [] });
  }
  return shown;
}
