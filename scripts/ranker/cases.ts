// The questions that the ranker is fitted and scored on, with their answers. They are kept outside the project.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * `fix` and `change` are commit messages; `blind` is one without the names of what it changed; `upkeep` is one that
 * changed no source. `described` is a function's comment. `absent` has no answer in the tree.
 */
export type Kind =
  | 'issue'
  | 'fix'
  | 'change'
  | 'blind'
  | 'upkeep'
  | 'search'
  | 'question'
  | 'newcomer'
  | 'described'
  | 'lookup'
  | 'absent';

export const SPELLED_AS_CODE = /`[^`]*`|\S*(?:[a-z][A-Z]|\w_\w|\w(?:\.|::|\/)\w)\S*/g;

export interface Gold {
  /** From the top of the tree. */
  path: string;
  /** Empty if any part of the file will do. */
  lines: number[];
}

export interface Case {
  id: string;
  kind: Kind;
  question: string;
  gold: Gold[];
}

/** The cases that are asked of one checkout. */
export interface CaseSet {
  name: string;
  repository: string;
  folder: string;
  cases: Case[];
}

/** The sets in `work` whose names match. */
export function readCaseSets(work: string, pattern = ''): CaseSet[] {
  return readdirSync(join(work, 'cases'))
    .filter((file) => new RegExp(pattern).test(file))
    .map((file) => JSON.parse(readFileSync(join(work, 'cases', file), 'utf8')) as CaseSet);
}
