import type { Listing } from '../../files/listing/listing.js';
import type { ProjectConfig } from '../../files/listing/project-config.js';
import type { FileFacts } from '../../syntax/facts.js';
import type { Problem } from '../../model/tree.js';
import type { FileRow } from '../stored-file.js';
import type { Signed } from '../signatures/grams.js';
import type { StoreRequest } from '../store.js';

/** The tree that files are read from. */
export interface Tree {
  root: string;
  top: string;
  config: ProjectConfig;
}

export function treeOf({ root, top, projectConfig }: Listing): Tree {
  return { root, top, config: projectConfig };
}

export interface FileTask {
  path: string;
  /** Set once the file has crashed or hung a worker, which then does not parse it. */
  fault?: string;
}

/** A task over files. The worker keeps the position of the file that it is parsing in `cursor`, or else -1. */
export interface FilesTask<File extends FileTask> {
  tree: Tree;
  files: File[];
  cursor: Int32Array;
}

export interface BatchFile extends FileTask {
  id: number;
  /** Of the stored version. */
  hash?: string;
}

export interface BatchTask extends FilesTask<BatchFile> {
  folder: string;
  deletedIds: number[];
  /** Set to 1 to have the worker store what it has and return. */
  stop: Int32Array;
}

export interface BatchResult {
  written: { row: FileRow; signed: Signed }[];
  /** Files whose content is as stored. */
  restamped: { id: number; stamp: number }[];
}

export interface ParsedFile {
  /** Masked. Absent if the file is binary, too large or unreadable. */
  text?: string;
  /** Whether masking left the text as it is. */
  isClean?: boolean;
  facts?: FileFacts;
  problem?: Problem;
}

/** The worker's exports. */
export interface Tasks {
  prepare(request: StoreRequest): string;
  indexBatch(task: BatchTask): Promise<BatchResult>;
  parseFile(task: FilesTask<FileTask>): Promise<ParsedFile>;
}
