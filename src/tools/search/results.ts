// From the hits of one or more queries to the results of smart_search.
import type { Hit } from '../../search/hits.js';
import type { SourcesSearch } from '../../search/search-sources.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { lineWindow } from '../../files/numbered-source.js';

const PREVIEW_WIDTH = 120;
/** The first results are the likeliest to be read, so they show more matched lines. */
const MATCHED_LINES_BY_RANK = [3, 3, 2, 2, 2];
const MATCHED_LINES_FURTHER = 1;

export interface Result {
  identifier: string;
  path: string;
  startLine: number;
  endLine: number;
  kind: string;
  name: string;
  /** The declaration and the lines that match best, without their indentation. */
  preview: { line: number; text: string }[];
  score?: number;
  /** With several queries: how many of them found it. */
  queries?: number;
}

export interface MergedHit {
  hit: Hit;
  search: SourcesSearch;
  queries: number;
}

/** Hits that more queries found come first, then by score. */
export function mergeHits(searches: SourcesSearch[]): MergedHit[] {
  const merged = new Map<string, MergedHit>();
  for (const search of searches) {
    for (const hit of search.hits) {
      const key = `${search.findings.corpus.index.addressOf(hit.file)}:${hit.symbolIndex}:${hit.startLine}`;
      const known = merged.get(key);
      const best = known && known.hit.score >= hit.score ? known : { hit, search };
      merged.set(key, { ...best, queries: (known?.queries ?? 0) + 1 });
    }
  }
  return [...merged.values()].sort((a, b) => b.queries - a.queries || b.hit.score - a.hit.score);
}

export function resultOf({ hit, search }: MergedHit, rank: number, mode: 'lines' | 'signature'): Result {
  const { file, symbol, name, kind, startLine } = hit;
  const lines = search.linesOf(file) ?? [];
  const wanted = symbol && mode === 'signature' ? 0 : (MATCHED_LINES_BY_RANK[rank] ?? MATCHED_LINES_FURTHER);
  const matched = wanted === 0 ? [] : search.matchedLines(hit).filter(({ line }) => line !== symbol?.nameLine);
  const shown = matched.slice(0, hit.isDefinition && search.query.isName ? 0 : wanted);
  if (symbol || shown.length === 0)
    shown.push({ line: symbol?.nameLine ?? startLine, column: symbol?.nameColumn ?? 0, score: 0 });

  const preview = shown
    .sort((a, b) => a.line - b.line)
    .map(({ line, column }) => {
      const whole = lines[line - 1] ?? '';
      const text = whole.trim();
      const around = column - (whole.length - whole.trimStart().length);
      return { line, text: lineWindow(text, { around, width: PREVIEW_WIDTH, path: file.path }) };
    });
  return {
    identifier: formatIdentifier(search.locationOf(file).root, file.path, symbol && name),
    path: search.findings.corpus.index.addressOf(file),
    startLine,
    endLine: hit.endLine,
    kind,
    name,
    preview: preview.filter(({ text }) => text),
  };
}
