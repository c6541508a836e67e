// A change from git or from a pull request, in one form.
import type { GitFile } from '../../files/git.js';

export type ChangedFile = Omit<GitFile, 'before' | 'after'>;

/** Empty where the file does not exist. */
export interface Texts {
  before: string;
  after: string;
}

export interface Change {
  label: string;
  /** What its author said of it: a subject line and a body, or the subjects of a range. */
  message?: string;
  /** Their paths are from the root. */
  files: ChangedFile[];
  withheld: number;
  /** The files of each recent commit before it. */
  history: Promise<string[][]>;
  /** In the order of `files`; undefined for one that is binary, too large or not to be had. */
  read(files: ChangedFile[]): Promise<(Texts | undefined)[]>;
}
