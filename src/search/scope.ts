import type { IndexedFile } from '../index/indexed-file.js';
import type { ProjectIndex } from '../index/project-index.js';
import type { TermSnapshot } from '../index/terms/term-reader.js';
import { isUnder } from '../workspace/listing/entry.js';

/** Which files to rank. Paths are from the root. Word frequencies are counted within it. */
export interface Scope {
  /** A folder or a file; empty for the whole root. */
  under?: string;
  /** A start of the path, which need not end at a slash. */
  prefix?: string;
  /** A part of the path, in any case, with `*` for any text. */
  filePattern?: string;
  /** Folders or files to leave out. */
  exclude?: string[];
  /** Ids of languages to keep. */
  languages?: string[];
}

/** The files of a scope, by their slots in a snapshot. */
export class Corpus {
  /** Undefined at the slots that are out of scope. */
  readonly files: (IndexedFile | undefined)[];
  /** Each file's length over the average, or 0 if it is out of scope. */
  readonly relativeLengths: Float32Array;
  readonly count: number;

  constructor(
    readonly index: ProjectIndex,
    readonly terms: TermSnapshot,
    scope: Scope,
  ) {
    const accepts = filterOf(scope);
    let [count, total] = [0, 0];
    this.files = terms.documents.map(({ fileId, length }) => {
      const file = index.fileById(fileId);
      if (!file || !accepts(file)) return undefined;
      count++;
      total += length + 1;
      return file;
    });
    this.count = count;
    this.relativeLengths = Float32Array.from(terms.documents, ({ length }, slot) =>
      this.files[slot] ? ((length + 1) * count) / total : 0,
    );
  }

  /** BM25's weight for a term that this many of the files hold. */
  rarity(files: number): number {
    return Math.log(1 + (this.count - files + 0.5) / (files + 0.5));
  }
}

export function filterOf(scope: Scope): (file: IndexedFile) => boolean {
  const { under = '', prefix = '', filePattern = '', exclude = [], languages } = scope;
  const parts = filePattern.toLowerCase().split('*').filter(Boolean);
  return ({ path, language }) =>
    isUnder(path, under) &&
    path.startsWith(prefix) &&
    !exclude.some((folder) => isUnder(path, folder)) &&
    (!languages || languages.includes(language ?? '')) &&
    (parts.length === 0 || holdsInOrder(path.toLowerCase(), parts));
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
