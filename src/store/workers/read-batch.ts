// A batch goes through each step as a whole. File by file, the parser would push the code and tables of every other
// step out of the processor's caches.
import { join } from 'node:path';
import { pathBelow } from '../../files/paths.js';
import { FactsTable, packFacts, unpackFacts } from '../facts/facts-table.js';
import { factsKey } from '../facts/key.js';
import { type Content, readContent } from '../file-content.js';
import type { Database, SourceFile } from '../part.js';
import { parts } from '../parts.js';
import { sign, UNKNOWN_CONTENT } from '../signatures/grams.js';
import { isDependency, reasonToSkipPath } from '../skip-rules.js';
import { analyse, decode, problemOf, skipped } from './analyse.js';
import type { BatchFile, BatchResult, BatchTask, Folder, ParsedFile } from './tasks.js';
import type { Batch, FileRecord } from './write-batch.js';

/** A file whose content is new to its tree, on its way to the store. */
interface Draft extends FileRecord {
  /** In the batch. */
  position: number;
  decoded: ParsedFile;
  /** Under which its facts are shared. */
  key?: Uint8Array;
  /** What the parts that wait will read. */
  source?: SourceFile;
}

function draftOf(folder: Folder, file: BatchFile, position: number, content: Content | undefined): Draft {
  const { id, path } = file;
  const reason = reasonToSkipPath(path, folder.top);
  // A text search reads lock files and translations too, and need not look for secrets in those known to be clean.
  const read = isDependency(path, folder.top) ? undefined : decode(file, content);
  const decoded: ParsedFile = reason ? { problem: skipped(reason), isClean: read?.isClean } : read!;
  const { size = 0, hash = '', stamp = NaN } = content ?? {};
  const unparsed = { facts: null, language: null, symbols: 0, lines: 0, problem: null, reason: null, retry: 0 };
  return {
    position,
    decoded,
    row: {
      id,
      path: pathBelow(folder.top, path),
      size,
      content: hash,
      stamp,
      clean: decoded.isClean ? 1 : 0,
      ...unparsed,
    },
    signed: content ? sign(content.bytes, size) : UNKNOWN_CONTENT,
  };
}

/** In one transaction, since each takes its locks from the system. */
function findKnownFacts({ folder, reparses }: BatchTask, drafts: Draft[], database: Database): void {
  const known = reparses ? undefined : new FactsTable(database);
  database.exec('BEGIN');
  for (const draft of drafts) {
    const { text, problem } = draft.decoded;
    if (text === undefined || problem) continue;
    draft.key = factsKey(draft.row.path, text, folder.languages);
    draft.facts = draft.key && known?.find(draft.key);
  }
  database.exec('COMMIT');
}

/** Those that the repository's store had, and else by parsing. */
async function withFacts(folder: Folder, draft: Draft): Promise<ParsedFile> {
  const { row, decoded, key } = draft;
  const { text } = decoded;
  if (text === undefined || decoded.problem) return decoded;
  if (draft.facts) {
    const facts = unpackFacts(draft.facts);
    return { text, facts, problem: problemOf(facts) };
  }
  const parsed = await analyse(folder, row.path, decoded);
  draft.facts = parsed.facts && packFacts(parsed.facts, parsed.failure ? undefined : key);
  return parsed;
}

async function complete(folder: Folder, draft: Draft): Promise<void> {
  const { row } = draft;
  const { text, facts, problem, failure } = await withFacts(folder, draft);
  row.language = facts?.language ?? null;
  row.symbols = facts?.symbols.length ?? 0;
  row.lines = facts?.lineCount ?? 0;
  row.problem = problem?.kind ?? null;
  row.reason = problem?.reason ?? null;
  // One that ran out of time would hold up every start.
  row.retry = failure === 'failed' ? 1 : 0;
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
export async function readBatch(task: BatchTask, database: Database): Promise<Omit<Batch, 'deletedIds'>> {
  const { folder, files, cursor, stop } = task;
  const drafts: Draft[] = [];
  const restamped: BatchResult['restamped'] = [];
  for (const [position, file] of files.entries()) {
    if (Atomics.load(stop, 0) === 1) break;
    Atomics.store(cursor, 0, position);
    const content = readContent(join(folder.root, file.path));
    if (content && content.hash === file.hash) restamped.push({ id: file.id, stamp: content.stamp });
    else drafts.push(draftOf(folder, file, position, content));
  }
  findKnownFacts(task, drafts, database);
  const records: Draft[] = [];
  for (const draft of drafts) {
    if (Atomics.load(stop, 0) === 1) break;
    Atomics.store(cursor, 0, draft.position);
    await complete(folder, draft);
    records.push(draft);
  }
  for (const draft of records) {
    Atomics.store(cursor, 0, draft.position);
    finish(draft);
  }
  Atomics.store(cursor, 0, -1);
  return { records, restamped };
}
