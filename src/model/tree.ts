import type { Listing } from '../files/listing/listing.js';
import type { FileFacts } from '../syntax/facts.js';
import type { HeldPostings, Terms } from './terms.js';

export interface Problem {
  /** A skipped file has no symbols and no search terms. A partial one may lack some. */
  kind: 'skipped' | 'partial';
  reason: string;
}

/** One version of one file. A change replaces the object, so it can key a `WeakMap`. */
export interface FileRef {
  readonly source: Tree;
  /** From the root of its own repository. `Snapshot.addressOf` tells namesakes in two repositories apart. */
  readonly path: string;
  /** The hash of its bytes. */
  readonly content: string;
  readonly size: number;
  readonly language?: string;
  readonly symbols: number;
  /** 0 if it was skipped. */
  readonly lines: number;
  readonly problem?: Problem;
}

/** The files of one repository and what is known of each, wherever they are kept. Lists are in path order. */
export interface Tree {
  readonly listing: Listing;
  /** The listing's version that it holds in full; undefined until it is first complete. */
  readonly listingVersion?: number;
  /** Rises with every change to a file. */
  readonly generation: number;
  /** Once this is aborted, a read may throw an `Interruption`. */
  readonly closed: AbortSignal;
  /** For what is derived from the tree. All in it goes when the tree is rebuilt or evicted. */
  readonly cacheFolder: string;
  /** In memory, where the tree is ranked together with others. A change replaces the object. */
  readonly heldPostings?: HeldPostings;
  /** Every listed file, skipped ones too. */
  files(): readonly FileRef[];
  file(path: string): FileRef | undefined;
  /** Files with a symbol of exactly this name and, rarely, one without. */
  filesDefining(name: string): FileRef[];
  /** Files whose uses hold exactly this name and, rarely, one whose do not. */
  filesMentioning(name: string): FileRef[];
  /** Without `uses`. Undefined if the file was skipped. The result is shared: do not change it. */
  facts(file: FileRef): FileFacts | undefined;
  /** Decoded anew on each call. */
  uses(file: FileRef): FileFacts['uses'];
  /** The masked text that the file's facts were computed on. Undefined if it is binary, or has just changed again. */
  text(file: FileRef): string | undefined;
  /** What lets a text search pass over most files. It does without them until they are loaded. */
  readonly signatures?: { load(): Promise<void> };
  /** A quick test that passes every text file in which a regular expression can match. Undefined if none is at hand. */
  mayMatch(pattern: string): ((file: FileRef) => boolean) | undefined;
  terms(): Promise<Terms>;
}
