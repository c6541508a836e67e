// A batch goes through each step as a whole. File by file, the parser would push the code and tables of every other
// step out of the processor's caches.
import { join } from 'node:path';
import { type Content, readContent } from '../file-content.js';
import { sign, UNKNOWN_CONTENT } from '../signatures/grams.js';
import type { SourceFile } from '../part.js';
import { parts } from '../parts.js';
import { reasonToSkipPath } from '../skip-rules.js';
import { analyse, decode, skipped } from './analyse.js';
import type { BatchFile, BatchResult, BatchTask, ParsedFile, Tree } from './tasks.js';
import type { Batch, FileRecord } from './write-batch.js';

/** A file whose content is new, on its way to the store. */
interface Draft extends FileRecord {
  /** In the batch. */
  position: number;
  decoded: ParsedFile;
  /** What the parts that wait will read. */
  source?: SourceFile;
}

function draftOf(tree: Tree, file: BatchFile, position: number, content: Content | undefined): Draft {
  const { id, path } = file;
  const reason = reasonToSkipPath(path, tree.top);
  const decoded: ParsedFile = reason ? { problem: skipped(reason) } : decode(file, content);
  const { size = 0, hash = '', stamp = NaN } = content ?? {};
  const clean = decoded.isClean ? 1 : 0;
  return {
    position,
    decoded,
    row: { id, path, size, content: hash, stamp, clean, language: null, symbols: 0, problem: null, reason: null },
    signed: content ? sign(content.bytes, size) : UNKNOWN_CONTENT,
  };
}

async function parse(tree: Tree, draft: Draft): Promise<void> {
  const { row } = draft;
  const { text, facts, problem } = await analyse(tree, row.path, draft.decoded);
  row.language = facts?.language ?? null;
  row.symbols = facts?.symbols.length ?? 0;
  row.problem = problem?.kind ?? null;
  row.reason = problem?.reason ?? null;
  if (text === undefined || problem?.kind === 'skipped') return;
  const source = (draft.source = { path: row.path, text, facts });
  draft.partRows = parts.map((part) => (part.canWait ? undefined : part.extract(source)));
  // They are too large to keep for a whole batch.
  if (facts) facts.uses = undefined;
}

function finish({ source, partRows }: Draft): void {
  parts.forEach((part, at) => {
    if (part.canWait && source && partRows) partRows[at] = part.extract(source);
  });
}

/** All that is to be stored for a batch's files. If it is told to stop, for those that it has parsed. */
export async function readBatch({ tree, files, cursor, stop }: BatchTask): Promise<Omit<Batch, 'deletedIds'>> {
  const drafts: Draft[] = [];
  const restamped: BatchResult['restamped'] = [];
  for (const [position, file] of files.entries()) {
    if (Atomics.load(stop, 0) === 1) break;
    Atomics.store(cursor, 0, position);
    const content = readContent(join(tree.root, file.path));
    if (content && content.hash === file.hash) restamped.push({ id: file.id, stamp: content.stamp });
    else drafts.push(draftOf(tree, file, position, content));
  }
  const records: Draft[] = [];
  for (const draft of drafts) {
    if (Atomics.load(stop, 0) === 1) break;
    Atomics.store(cursor, 0, draft.position);
    await parse(tree, draft);
    records.push(draft);
  }
  for (const draft of records) {
    Atomics.store(cursor, 0, draft.position);
    finish(draft);
  }
  Atomics.store(cursor, 0, -1);
  return { records, restamped };
}
