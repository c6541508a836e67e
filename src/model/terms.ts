import { LRUCache } from 'lru-cache';
import type { FileRole } from '../files/roles.js';
import { PostingList, type SegmentEntries, type SlotTable } from './posting-list.js';
import type { FileRef } from './tree.js';

const CACHED_POSTING_BYTES = 96_000_000;

/** One version of one file. */
export interface TermDocument {
  id: number;
  fileId: number;
  role: FileRole;
  length: number;
  unitLengths: Uint8Array;
}

/** Files that a ranking does not look at, and that still count for how rare a word is. */
export interface Unseen {
  files: number;
  meanLength: number;
  filesHolding(key: number): number;
}

/** An inverted index as it is kept. */
export interface Postings {
  /** By rising id. */
  documents: readonly TermDocument[];
  fileOf(document: TermDocument): FileRef | undefined;
  entriesOf(key: number): SegmentEntries[];
  /** Sorted, one a line. */
  nameWords(): string;
}

/** In memory, where nothing changes them. */
export interface HeldPostings extends Postings {
  /** No entry names a document outside these ids. Entries of documents that are gone linger until a merge. */
  ids: { first: number; last: number };
}

/** The search terms of one generation. A new object stands for each, so it can key a cache. */
export class Terms {
  /** A document's position here is its slot. */
  readonly documents: readonly TermDocument[];
  readonly #slots: SlotTable;
  readonly #lists = new LRUCache<number, PostingList>({
    maxSize: CACHED_POSTING_BYTES,
    sizeCalculation: (list) => list.size,
  });
  #nameWords?: string;

  constructor(
    private readonly stored: Postings,
    readonly unseen?: Unseen,
  ) {
    this.documents = stored.documents;
    const firstId = this.documents[0]?.id ?? 0;
    const slots = new Int32Array((this.documents.at(-1)?.id ?? 0) - firstId + 1).fill(-1);
    this.documents.forEach(({ id }, slot) => (slots[id - firstId] = slot));
    this.#slots = { firstId, slots };
  }

  fileOf(document: TermDocument): FileRef | undefined {
    return this.stored.fileOf(document);
  }

  postings(key: number): PostingList {
    let list = this.#lists.get(key);
    if (!list) {
      list = new PostingList(this.stored.entriesOf(key), this.#slots);
      list.unseenFiles = this.unseen?.filesHolding(key) ?? 0;
      this.#lists.set(key, list);
    }
    return list;
  }

  /** The stems of all names, sorted, each between two line breaks. Some may be of names that are gone. */
  get nameWords(): string {
    return (this.#nameWords ??= `\n${this.stored.nameWords()}\n`);
  }
}

/** Documents are numbered anew, each part's after the last one's. */
export function joinPostings(parts: HeldPostings[], isWanted: (file: FileRef) => boolean): Postings {
  const documents: TermDocument[] = [];
  const files: FileRef[] = [];
  let next = 0;
  const shifts = parts.map((part) => {
    const shift = next - part.ids.first;
    for (const document of part.documents) {
      const file = part.fileOf(document);
      const { id, role, length, unitLengths } = document;
      if (file && isWanted(file))
        documents.push({ id: id + shift, fileId: files.push(file) - 1, role, length, unitLengths });
    }
    next = part.ids.last + shift + 1;
    return shift;
  });
  return {
    documents,
    fileOf: ({ fileId }) => files[fileId],
    entriesOf(key) {
      const entries: SegmentEntries[] = [];
      parts.forEach((part, at) => {
        for (const { firstDocument, bytes } of part.entriesOf(key))
          entries.push({ firstDocument: firstDocument + shifts[at]!, bytes });
      });
      return entries;
    },
    nameWords() {
      const words = new Set<string>();
      for (const part of parts) for (const word of part.nameWords().split('\n')) words.add(word);
      words.delete('');
      return [...words].sort().join('\n');
    },
  };
}
