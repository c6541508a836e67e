import type { FileRef } from '../model/tree.js';
import type { PostingList } from '../model/posting-list.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Terms } from '../model/terms.js';
import { subjectOfPath } from '../syntax/terms/subject.js';
import { compoundOf, keyOf, splitWords, stem } from '../syntax/terms/words.js';
import { type FileRole, subjectOfTest } from '../files/roles.js';
import { groupBy, remembered } from '../platform/collections.js';
import type { SymbolFacts } from '../syntax/facts.js';
import { bestOf } from './best-of.js';
import { filterOf, type Scope } from './scope.js';
import { supersededFolders, versionFolderOf } from './superseded.js';

/** The files of a scope, by their slots in a snapshot, and what is known of them before any query. */
export class Corpus {
  /** Undefined at the slots that are out of scope. */
  readonly files: (FileRef | undefined)[];
  /** Each file's length over the average, or 0 if it is out of scope. */
  readonly relativeLengths: Float32Array;
  readonly isSuperseded: boolean[];
  readonly count: number;
  /** Whether every slot is in scope. */
  readonly #isWhole: boolean;
  readonly #mentions = new Map<number, { postings: PostingList; centrality: number }>();
  #byName?: Map<string, number[]>;
  #testsBySubject?: Map<string, number[]>;

  constructor(
    readonly index: Snapshot,
    readonly terms: Terms,
    scope: Scope,
  ) {
    const accepts = filterOf(scope);
    // One repository's `v2/` does not supersede another's `v1/`.
    const pathOf = (file: FileRef): string => {
      const name = index.locationOf(file)?.root.name;
      return name ? `${name.replaceAll('/', ':')}:/${file.path}` : file.path;
    };
    const paths: string[] = [];
    let total = 0;
    this.files = terms.documents.map((document) => {
      const { length, role } = document;
      const file = terms.fileOf(document);
      if (!file || !accepts(file, role, index.locationOf(file)?.root.name)) return undefined;
      paths.push(pathOf(file));
      total += length + 1;
      return file;
    });
    const { files: unseen = 0, meanLength = 0 } = terms.unseen ?? {};
    this.count = paths.length + unseen;
    this.#isWhole = paths.length === this.files.length;
    total += unseen * (meanLength + 1);
    this.relativeLengths = new Float32Array(this.files.length).map((_, slot) =>
      this.files[slot] ? ((terms.documents[slot]!.length + 1) * this.count) / total : 0,
    );
    const superseded = supersededFolders(paths);
    this.isSuperseded =
      superseded.size === 0 ? [] : this.files.map((file) => !!file && superseded.has(versionFolderOf(pathOf(file))));
  }

  roleAt(slot: number): FileRole {
    return this.terms.documents[slot]!.role;
  }

  symbolsAt(slot: number): readonly SymbolFacts[] {
    return this.index.facts(this.files[slot]!)?.symbols ?? [];
  }

  /** The files whose paths, less their extensions, share the longest end with these parts in lower case. */
  endingLike(parts: string[]): { slots: number[]; shared: number } {
    const partsAt = (slot: number): string[] =>
      this.files[slot]!.path.toLowerCase()
        .replace(/\.\w+$/, '')
        .split('/');
    this.#byName ??= groupBy(this.#slots(), (slot) => partsAt(slot).at(-1)!);
    const sharedAt = (slot: number): number => {
      const own = partsAt(slot);
      let shared = 1;
      while (shared < own.length && own.at(-1 - shared) === parts.at(-1 - shared)) shared++;
      return shared;
    };
    const byShared = groupBy(this.#byName.get(parts.at(-1)!) ?? [], sharedAt);
    const shared = Math.max(0, ...byShared.keys());
    return { slots: byShared.get(shared) ?? [], shared };
  }

  /** The tests that are named after a file of source. */
  testsOf(slot: number): number[] {
    const subjectAt = (each: number): string => subjectOfTest(this.files[each]!.path);
    this.#testsBySubject ??= groupBy(
      this.#slots().filter((each) => this.roleAt(each) === 'test'),
      subjectAt,
    );
    return (this.roleAt(slot) === 'source' && this.#testsBySubject.get(subjectAt(slot))) || [];
  }

  #slots(): number[] {
    return [...this.files.keys()].filter((slot) => this.files[slot]);
  }

  filesHolding({ slots, unseenFiles }: PostingList): number {
    if (this.#isWhole) return slots.length + unseenFiles;
    let files = unseenFiles;
    for (const slot of slots) if (this.relativeLengths[slot]) files++;
    return files;
  }

  /** BM25's weight for a term that this many of the files hold. */
  rarity(files: number): number {
    return Math.log(1 + (this.count - files + 0.5) / (files + 0.5));
  }

  /** From 0 to 1, by how many files mention a file's name. It stands for its importers, in any language. */
  centrality(slot: number): number {
    return this.#mentionsOf(slot).centrality;
  }

  /** From 0 to 1: whether one file mentions another's name, as far as few do. */
  mention(from: number, to: number): number {
    const { postings, centrality } = this.#mentionsOf(to);
    return postings.has(from) ? 1 - centrality : 0;
  }

  #mentionsOf(slot: number): { postings: PostingList; centrality: number } {
    return remembered(this.#mentions, slot, () => {
      const words = splitWords(subjectOfPath(this.files[slot]!.path));
      const postings = this.terms.postings(keyOf(words.length > 1 ? compoundOf(words) : stem(words[0] ?? '')));
      return { postings, centrality: Math.log(1 + this.filesHolding(postings)) / Math.log(2 + this.count) };
    });
  }

  /** The slots of the highest positive scores. Ties go by path, because the order of slots follows that of edits. */
  bestSlots(scores: Float32Array, limit: number): number[] {
    const isBefore = (a: number, b: number): boolean =>
      scores[a] === scores[b] ? this.files[a]!.path < this.files[b]!.path : scores[a]! > scores[b]!;
    const slots: number[] = [];
    for (let slot = 0; slot < scores.length; slot++) if (scores[slot]! > 0) slots.push(slot);
    return bestOf(slots, limit, isBefore);
  }
}
