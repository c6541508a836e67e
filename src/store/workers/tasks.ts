import type { Content } from '../../cluster/contents.js';
import type { Listing } from '../../files/listing/listing.js';
import type { Failure } from '../../languages/extractor.js';
import type { FileFacts } from '../../syntax/facts.js';
import type { ProjectLanguages } from '../../syntax/language.js';
import type { Problem } from '../../model/tree.js';
import type { FileRow } from '../stored-file.js';
import type { Signed } from '../signatures/grams.js';
import type { Stores } from '../connection.js';
import type { StoreRequest } from '../prepare.js';

/** The `cause` of a worker's error that is the machine's fault, and neither a file's nor the store's. */
export const REFUSAL = 'refusal';
export const CRASHED = 'crashed the parser';

/** Where files are read from. */
export interface Folder {
  root: string;
  top: string;
  languages: ProjectLanguages;
}

export function folderToRead({ root, top, languages }: Listing): Folder {
  return { root, top, languages };
}

export interface FileTask {
  path: string;
  /** Set once the file has crashed or hung a worker, which then does not parse it. */
  fault?: string;
}

/** A task over files. The worker keeps the position of the file that it is parsing in `cursor`, or else -1. */
export interface FilesTask<File extends FileTask> {
  folder: Folder;
  files: File[];
  cursor: Int32Array;
}

export interface BatchFile extends FileTask {
  id: number;
  /** Of the stored version. */
  hash?: string;
}

export interface BatchTask extends FilesTask<BatchFile> {
  stores: Stores;
  /** Whether to pass over the facts that the repository's store has. */
  reparses: boolean;
  deletedIds: number[];
  /** Set to 1 to have the worker store what it has and return. */
  stop: Int32Array;
}

export interface BatchResult {
  written: { row: FileRow; signed: Signed }[];
  /** Files whose content is as stored. */
  restamped: { id: number; stamp: number }[];
  /** Of the written files. The rest were skipped. */
  parsed: number;
  reused: number;
}

export interface ParsedFile {
  /** Masked. Absent if the file is binary, too large or unreadable. */
  text?: string;
  /** Whether masking left the text as it is. */
  isClean?: boolean;
  facts?: FileFacts;
  problem?: Problem;
  failure?: Failure;
}

/** A file that is handed over, and not read from a folder. */
export interface GivenFile extends FileTask {
  bytes: Uint8Array;
  /** The id of the content that the cluster has at its path. */
  storedId?: string;
}

export interface DescribedFile {
  /** Whether a hash of its bytes gives nothing away. */
  isClean: boolean;
  size: number;
  /** Of its content. Absent if it is binary. */
  id?: string;
  /** The rest is absent if the id is the stored one. */
  length?: number;
  content?: Content;
  fields?: Record<string, string>;
}

/** The worker's exports. */
export interface Tasks {
  prepare(request: StoreRequest): Stores;
  seal(stores: Stores): void;
  collect(task: { facts: string; mostSpareBytes: number }): void;
  importParcel(task: { parcel: string; facts: string }): Promise<void>;
  describeFiles(task: FilesTask<GivenFile>): Promise<DescribedFile[]>;
  indexBatch(task: BatchTask): Promise<BatchResult>;
  parseFile(task: FilesTask<FileTask>): Promise<ParsedFile>;
}
