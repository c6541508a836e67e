import { readFileSync } from 'node:fs';

/** A path, or a part of a file. Paths are from the repository's top, or from the folder that is searched. */
type Label = string | { path: string; start_line: number; end_line: number };

export interface PracticeQuery {
  query: string;
  category: string;
  relevant: Label[];
  secondary: Label[];
}

export interface PracticeRepository {
  name: string;
  revision: string;
  root: string;
  semble_ndcg10: number;
  queries: PracticeQuery[];
}

export interface Place {
  path: string;
  startLine: number;
  endLine: number;
}

export function readPracticeSet(file: string): PracticeRepository[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as PracticeRepository);
}

export function targetsOf({ relevant, secondary }: PracticeQuery): Place[] {
  return [...relevant, ...secondary].map((label) =>
    typeof label === 'string'
      ? { path: label, startLine: 1, endLine: Infinity }
      : { path: label.path, startLine: label.start_line, endLine: label.end_line },
  );
}

export function finds(result: Place, target: Place): boolean {
  const isSameFile = result.path === target.path || result.path.endsWith(`/${target.path}`);
  return isSameFile && result.startLine <= target.endLine && result.endLine >= target.startLine;
}

/** NDCG@10: a target is found at the first result that overlaps it, and each rank counts once. */
export function ndcg(results: Place[], targets: Place[]): number {
  const gain = (position: number): number => 1 / Math.log2(position + 2);
  const found = new Set(targets.map((target) => results.slice(0, 10).findIndex((result) => finds(result, target))));
  found.delete(-1);
  return sum([...found].map(gain)) / sum(targets.slice(0, 10).map((_, position) => gain(position)));
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;
