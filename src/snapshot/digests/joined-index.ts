import { LRUCache } from 'lru-cache';
import type { FileFacts } from '../../syntax/facts.js';
import type { Location } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';
import type { IndexedFile } from '../../store/indexed-file.js';
import type { SegmentEntries } from '../../store/terms/posting-list.js';
import { type TermDocument, TermSnapshot } from '../../store/terms/term-reader.js';
import type { Digest } from './digest.js';
import type { Member } from './digests.js';
import type { ResidentSegment } from './resident-segment.js';

const CACHED_SYMBOLS = 100_000;

/**
 * The digests of several repositories as one index, so that one ranking counts words over all of them. Documents are
 * numbered anew, each repository's after the last one's, and a file's id is its slot.
 */
export class JoinedIndex {
  /** It never changes: an edit makes a new one. */
  readonly generation = 0;
  readonly terms: TermSnapshot;
  readonly #parts: Digest['terms'][];
  readonly #files: IndexedFile[] = [];
  readonly #owners = new Map<IndexedFile, Member>();
  readonly #segments: { segment: ResidentSegment; firstDocument: number }[] = [];
  readonly #facts = new LRUCache<IndexedFile, FileFacts>({ maxSize: CACHED_SYMBOLS });

  constructor(private readonly members: Member[]) {
    this.#parts = members.map(({ digest }) => digest.terms);
    const documents: TermDocument[] = [];
    let next = 0;
    for (const member of members) next = this.#append(member, next, documents);
    this.terms = new TermSnapshot(documents, {
      entriesOf: (key) => this.#entriesOf(key),
      nameWords: () => this.#nameWords(),
    });
  }

  /** Whether it is made of just these, as they are now. */
  stands(members: Member[]): boolean {
    const isSame = ({ digest, location }: Member, at: number): boolean =>
      digest.terms === this.#parts[at] &&
      location.relativePath === this.members[at]!.location.relativePath &&
      location.root.name === this.members[at]!.location.root.name;
    return members.length === this.members.length && members.every(isSame);
  }

  fileById(id: number): IndexedFile | undefined {
    return this.#files[id];
  }

  locationOf(file: IndexedFile): Location {
    return this.#owners.get(file)!.location;
  }

  repositoryOf(file: IndexedFile): string {
    return this.locationOf(file).root.name;
  }

  facts(file: IndexedFile): FileFacts | undefined {
    const facts = this.#facts.get(file) ?? this.#owners.get(file)!.digest.facts(file);
    if (facts) this.#facts.set(file, facts, { size: facts.symbols.length + 1 });
    return facts;
  }

  source(file: IndexedFile): string | undefined {
    return this.#owners.get(file)!.digest.source(file);
  }

  /** Returns the first number that is left. Those of documents that are gone stay taken, as segments still hold them. */
  #append(member: Member, first: number, documents: TermDocument[]): number {
    const { digest, location } = member;
    const segments = [...digest.terms.segments.values()];
    if (segments.length === 0) return first;
    const shift = first - segments[0]!.firstDocument;
    for (const segment of segments) this.#segments.push({ segment, firstDocument: segment.firstDocument + shift });
    for (const { id, fileId, role, length, unitLengths } of digest.terms.documents) {
      const file = digest.fileById(fileId);
      if (!file || !isUnder(file.path, location.relativePath) || this.#owners.has(file)) continue;
      documents.push({ id: id + shift, fileId: this.#files.length, role, length, unitLengths });
      this.#files.push(file);
      this.#owners.set(file, member);
    }
    return segments.at(-1)!.lastDocument + shift + 1;
  }

  #entriesOf(key: number): SegmentEntries[] {
    const entries: SegmentEntries[] = [];
    for (const { segment, firstDocument } of this.#segments) {
      const bytes = segment.entriesOf(key);
      if (bytes) entries.push({ firstDocument, bytes });
    }
    return entries;
  }

  #nameWords(): string {
    const words = new Set<string>();
    for (const { nameWords } of this.#parts) for (const word of nameWords.split('\n')) words.add(word);
    words.delete('');
    return [...words].sort().join('\n');
  }
}
