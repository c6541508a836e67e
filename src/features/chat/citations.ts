// Finds the places that an answer cites, and holds each against the lines that the model was sent.
import { uniqueBy } from '../../platform/collections.js';
import { escapeRegex } from '../../files/bounded-regex.js';
import type { ShownLine } from './toolbox.js';

export interface Citation {
  /** The repository, if the file was read or the answer names one. */
  dataSource?: string;
  path: string;
  startLine: number;
  endLine: number;
  status: 'verified' | 'partly_read' | 'lines_not_read' | 'file_not_read';
}

interface FileRead {
  source: string;
  path: string;
  lines: Set<number>;
}

/** Worst last. */
const MARKS: Record<Citation['status'], string> = {
  verified: '',
  partly_read: ' [unverified: only some of these lines were read]',
  lines_not_read: ' [unverified: these lines were not read]',
  file_not_read: ' [unverified: this file was not read]',
};

const RANGE = String.raw`L?\d{1,9}(?: ?[-–—] ?L?\d{1,9}|(?<=lines \d+) to \d{1,9})?(?!\d)`;
/** After a comma, a number that a word follows is prose: "a.ts:3, 5 times". */
const RANGES = String.raw`${RANGE}(?:(?:, ?| and )${RANGE}(?! (?!and |in |of )\p{L}|\.?[\p{L}\d]))*`;
const PATH_CHAR = String.raw`[\p{L}\p{N}_@$+~./\\-]`;
const QUOTE = '[`*"\']{0,3}';
const HOST = /^(\/\/.*|[\w.-]+\.(com|org|net|io|dev|local|internal))$/;

export class LinesRead {
  readonly #files = new Map<string, FileRead>();

  add(lines: ShownLine[]): void {
    for (const { source, path, line } of lines) {
      const key = `${source}::${path}`;
      if (!this.#files.has(key)) this.#files.set(key, { source, path, lines: new Set() });
      this.#files.get(key)!.lines.add(line);
    }
  }

  get files(): FileRead[] {
    return [...this.#files.values()];
  }
}

/** `path:3-5`, `path#L3`, `source::path::symbol:3`, "path, lines 3-5" and "line 3 of path". */
function citationPatterns(files: FileRead[]): RegExp[] {
  // Known names go first, since they may hold spaces and brackets.
  const oneOf = (known: string[]): string =>
    [...new Set(known)]
      .sort((a, b) => b.length - a.length)
      .map((name) => `${escapeRegex(name)}(?!\\.?[\\w/])`)
      .concat(`${PATH_CHAR}{0,300}[\\p{L}\\p{N}]`)
      .join('|');
  const [sources, paths] = [oneOf(files.map(({ source }) => source)), oneOf(files.map(({ path }) => path))];
  const file = `(?<!${PATH_CHAR})(?:(?<source>${sources})::)?(?<path>${paths})(?:::[\\w.$]+)?`;
  const inWords = String.raw`${QUOTE}[,:]? \(?(?:(?:at|on|in|from) )?[Ll]ines? `;
  return [
    String.raw`${file}(?:${QUOTE}:|#(?=L)|${inWords})(?<ranges>${RANGES})(?::\d+)?`,
    String.raw`\b[Ll]ines? (?<ranges>${RANGES}) (?:of|in) (?:the )?(?:file )?${QUOTE}${file}(?!:\d|${PATH_CHAR}*\w)`,
  ].map((pattern) => new RegExp(`${pattern}${QUOTE}`, 'gu'));
}

/** The files that a path may mean: models shorten paths, and join them to the repository's name. */
function filesNamed(source: string | undefined, path: string, files: FileRead[]): FileRead[] {
  const inSource = files.filter((file) => source === undefined || file.source === source);
  const exact = inSource.filter((file) => file.path === path);
  return exact.length > 0 ? exact : inSource.filter((file) => `/${file.source}/${file.path}`.endsWith(`/${path}`));
}

function checkRange(range: string, named: Pick<Citation, 'dataSource' | 'path'>, files: FileRead[]): Citation {
  const [startLine = 0, endLine = startLine] = range.match(/\d+/g)!.map(Number);
  const counted = files.map((file) => ({
    file,
    read: [...file.lines].filter((line) => line >= startLine && line <= endLine).length,
  }));
  const [best] = counted.sort((a, b) => b.read - a.read);
  if (!best) return { ...named, startLine, endLine, status: 'file_not_read' };
  const status = best.read === 0 ? 'lines_not_read' : best.read > endLine - startLine ? 'verified' : 'partly_read';
  return { dataSource: best.file.source, path: best.file.path, startLine, endLine, status };
}

/** None if the text only looks like a citation, as a time or a host and its port do. */
function citationsOf({ source, path: written = '', ranges = '' }: Record<string, string>, all: FileRead[]): Citation[] {
  const path = written.replaceAll('\\', '/').replace(/^\.\//, '');
  const files = filesNamed(source, path, all);
  const looksLikeFile = /\.\p{L}\w*$|\p{L}.*\/|^[A-Z]\w*file$/u.test(path) && !HOST.test(path);
  if (files.length === 0 && !looksLikeFile) return [];
  return ranges.split(/,| and /).map((range) => checkRange(range, { dataSource: source, path }, files));
}

/** The answer with a mark after each citation that fails, and every cited place once. */
export function checkCitations(text: string, { files }: LinesRead): { answer: string; citations: Citation[] } {
  const found = citationPatterns(files)
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .map((match) => ({ end: match.index + match[0].length, citations: citationsOf(match.groups!, files) }))
    .sort((a, b) => a.end - b.end);
  const marked = found.map(({ end, citations }, at) => {
    const worst = Object.entries(MARKS).findLast(([status]) => citations.some((each) => each.status === status));
    return text.slice(found[at - 1]?.end, end) + (worst?.[1] ?? '');
  });
  const distinct = uniqueBy(
    found.flatMap(({ citations }) => citations),
    (each) => JSON.stringify(each),
  );
  return { answer: marked.join('') + text.slice(found.at(-1)?.end), citations: distinct };
}
