/** A chunk is one passage of the search's grid, named by its number: `0000` is the first. */
import { PASSAGE_LINES } from './terms/units.js';

export const chunkAt = (line: number): string => String(Math.floor((line - 1) / PASSAGE_LINES)).padStart(4, '0');

/** Undefined if the name is no chunk's, or the file ends before it. */
export function linesOfChunk(name: string, lineCount: number): { startLine: number; endLine: number } | undefined {
  const startLine = Number(name) * PASSAGE_LINES + 1;
  if (!/^\d{4,}$/.test(name) || startLine > lineCount) return undefined;
  return { startLine, endLine: Math.min(lineCount, startLine + PASSAGE_LINES - 1) };
}
