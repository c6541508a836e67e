// The few files of a cluster's repository that one ranking looks at, in memory.
import { byPath } from '../files/paths.js';
import type { Listing } from '../files/listing/listing.js';
import type { SegmentEntries } from '../model/posting-list.js';
import { type HeldPostings, type TermDocument, Terms } from '../model/terms.js';
import type { FileRef, Tree } from '../model/tree.js';
import type { FileFacts } from '../syntax/facts.js';
import type { FileTerms } from '../syntax/terms/extract-terms.js';

export interface ExcerptFile {
  path: string;
  content: string;
  /** Masked. */
  text: string;
  /** Without `uses`. */
  facts: FileFacts;
  terms: FileTerms;
}

/** Each file is a segment of its own, whose one document is no step from the first. */
function postingsOf(files: ExcerptFile[], refs: FileRef[]): HeldPostings {
  const documents = files.map(({ terms: { role, length, unitLengths } }, id): TermDocument => ({
    id,
    fileId: id,
    role,
    length,
    unitLengths,
  }));
  return {
    documents,
    ids: { first: 0, last: files.length - 1 },
    fileOf: ({ fileId }) => refs[fileId],
    entriesOf: (key) =>
      files.flatMap(({ terms: { keys, ends, bytes } }, firstDocument): SegmentEntries | [] => {
        const at = keys.indexOf(key | 0);
        return at < 0
          ? []
          : { firstDocument, bytes: Buffer.concat([Buffer.of(0), bytes.subarray(ends[at - 1], ends[at])]) };
      }),
    nameWords: () => [...new Set(files.flatMap(({ terms }) => terms.nameWords))].sort().join('\n'),
  };
}

/** Like a tree that is held for a workspace's ranking, it serves terms, outlines and text, and nothing else. */
export class ExcerptTree implements Tree {
  readonly generation = 0;
  readonly closed = new AbortController().signal;
  readonly heldPostings: HeldPostings;
  readonly #files = new Map<string, ExcerptFile & { ref: FileRef }>();

  constructor(files: ExcerptFile[]) {
    const sorted = files.toSorted(byPath);
    for (const file of sorted) {
      const { path, content, text, facts } = file;
      const ref = {
        source: this,
        path,
        content,
        size: text.length,
        language: facts.language,
        symbols: facts.symbols.length,
        lines: facts.lineCount,
      };
      this.#files.set(path, { ...file, ref });
    }
    this.heldPostings = postingsOf(sorted, this.files());
  }

  get listing(): Listing {
    return this.#refuse();
  }

  get cacheFolder(): string {
    return this.#refuse();
  }

  files(): FileRef[] {
    return [...this.#files.values()].map(({ ref }) => ref);
  }

  file(path: string): FileRef | undefined {
    return this.#files.get(path)?.ref;
  }

  facts({ path }: FileRef): FileFacts | undefined {
    return this.#files.get(path)?.facts;
  }

  text({ path }: FileRef): string | undefined {
    return this.#files.get(path)?.text;
  }

  async terms(): Promise<Terms> {
    return new Terms(this.heldPostings);
  }

  mayMatch(): undefined {
    return undefined;
  }

  filesDefining(): FileRef[] {
    return this.#refuse();
  }

  filesMentioning(): FileRef[] {
    return this.#refuse();
  }

  uses(): FileFacts['uses'] {
    return this.#refuse();
  }

  #refuse(): never {
    throw new Error('An excerpt of a repository can only be ranked.');
  }
}
