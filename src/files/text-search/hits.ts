import type { CallContext } from '../../platform/call-context.js';
import { type Line, showLines } from '../reading/lines.js';
import { countLineBreaks } from '../reading/page.js';
import { sourceOfFile } from '../reading/text-source.js';
import { breaksLinesAtCr, decodeText } from '../text.js';
import { byDrive } from './drives.js';
import { patternFlags } from './query.js';
import { runRipgrep } from './ripgrep.js';
import { type FileCount, MATCH_RECORD, printedPath } from './count.js';
import { encodingToRead } from './masked-count.js';
import type { Search } from './search.js';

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

const recordOf = (text: string): MatchRecord => (JSON.parse(text) as { data: MatchRecord }).data;
const bytesOf = ({ text, bytes = '' }: Printed): Buffer =>
  text === undefined ? Buffer.from(bytes, 'base64') : Buffer.from(text);
const textOf = (bytes: Buffer): string => decodeText(bytes) ?? bytes.toString();

/** Ripgrep gives a file whose lines end in CR alone as one line. This is it with LF, and the first match of each line. */
function splitAtCr(record: MatchRecord): MatchRecord | undefined {
  const whole = record.line_number === 1 ? bytesOf(record.lines).toString('latin1') : '';
  if (!breaksLinesAtCr(whole)) return undefined;
  const lines = { bytes: Buffer.from(whole.replaceAll('\r', '\n'), 'latin1').toString('base64') };
  const submatches = record.submatches.filter(
    ({ start }, at, all) => at === 0 || whole.slice(all[at - 1]!.start, start).includes('\r'),
  );
  return { ...record, lines, submatches };
}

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
      endLine: line + countLineBreaks(bytes.toString('latin1', start, end - 1)),
      lineByteOffset: record.absolute_offset + lineStart,
      byteColumn: start - lineStart,
      column: textOf(bytes.subarray(lineStart, start)).length,
      byteLength: end - start,
      length: match.length,
    };
  });
}

/** A file that matched, and the search that found it. */
export interface Found extends FileCount {
  search: Search;
}

const absolutePathOf = ({ search, path }: Found): string => search.scope.absolutePathOf(path);

async function locateHits(files: Found[], { skip = 0, take }: HitOptions, context: CallContext): Promise<Hit[][]> {
  const found = files.map((file) => ({ file, passed: 0, hits: [] as Hit[] }));
  const add = (to: (typeof found)[number], record: MatchRecord): void => {
    const split = splitAtCr(record);
    if (split) context.warn(`${to.file.path} ends its lines in CR alone, so it was searched and counted as one line.`);
    for (const hit of hitsOf(split ?? record, Boolean(split ?? to.file.search.query.multiline), skip + take)) {
      if (to.passed++ >= skip && to.hits.length < take) to.hits.push(hit);
    }
  };
  const isListed = ({ records, count }: Found): boolean => (records?.length ?? -1) >= Math.min(count, skip + take);
  for (const each of found.filter(({ file }) => isListed(file))) {
    for (const text of each.file.records!.slice(0, skip + take)) add(each, recordOf(text));
  }

  const unlisted = found.filter(({ file }) => !isListed(file));
  for (const encoding of new Set(unlisted.map(({ file }) => file.encoding))) {
    const { query } = files[0]!.search;
    const pattern = { ...query, encoding: encoding ?? query.encoding };
    const flags = ['--json', `--max-count=${skip + take}`, ...patternFlags(pattern), '--threads=1'];
    const alike = unlisted.filter(({ file }) => file.encoding === encoding);
    for (const { ground, files: named } of byDrive(alike, ({ file }) => file.copy ?? absolutePathOf(file))) {
      const onRecord = (text: string): void => {
        const record = text.startsWith(MATCH_RECORD) ? recordOf(text) : undefined;
        const file = record && named.get(printedPath(ground, record.path.text ?? ''));
        if (file) add(file, record);
      };
      await runRipgrep({ folder: ground.absolutePathOf(''), flags, files: [...named.keys()], onRecord }, context);
    }
  }
  return found.map(({ hits }) => hits);
}

/**
 * The hits of some files that searches for one pattern found, in their order. A binary file has none, unless it is to
 * be read as text.
 */
export async function hitsIn(files: Found[], options: HitOptions, context: CallContext): Promise<FileHits[]> {
  const { before = 0, after = 0, width } = options;
  const shown: FileHits[] = [];
  for (const [at, hits] of (await locateHits(files, options, context)).entries()) {
    const { search, path } = files[at]!;
    const encoding = search.query.binaryFiles === 'binary' ? search.query.encoding : encodingToRead(search.query);
    const file = { absolutePath: absolutePathOf(files[at]!), relativePath: path };
    const source = hits.length > 0 ? sourceOfFile(file, context.signal, encoding) : undefined;
    const ranges = hits.map(({ line, endLine }) => ({ start: Math.max(1, line - before), end: endLine + after }));
    const focusOf = ({ number }: Line): number | undefined => hits.find(({ line }) => line === number)?.column;
    shown.push(source ? { hits, lines: await showLines(source, ranges, { width, focusOf }) } : { hits: [], lines: [] });
  }
  return shown;
}
