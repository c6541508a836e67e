import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { z } from 'zod';
import { renameWhenFree } from '../../platform/rename.js';
import { readSmallFile } from '../../files/listing/small-files.js';

/** A source's files, inside its cache entry. The folder appears by a rename, so it is whole or absent. */
export const FILES_FOLDER = 'remote-source';
const RECORD_FILE = 'source.json';
/** Facts that came with the files, until an index takes them in. */
export const PARCEL_FILE = 'facts.jsonl';

const recordSchema = z.object({
  key: z.string(),
  source: z.string(),
  leftOut: z.array(z.string()),
  /** What every reply about the source must say of the files that it lacks. */
  gaps: z.string().optional(),
});

export type SourceRecord = z.output<typeof recordSchema>;

export function readRecord(entryFolder: string): SourceRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(readSmallFile(join(entryFolder, RECORD_FILE)) ?? ''));
  } catch {
    return undefined;
  }
}

export function filesIn(entryFolder: string): string | undefined {
  const folder = join(entryFolder, FILES_FOLDER);
  return existsSync(folder) ? realpathSync.native(folder) : undefined;
}

/** The cache entry that an absolute path leads into, judged by its spelling alone. */
export function entryFolderAround(path: string): string | undefined {
  const end = `${path}${sep}`.indexOf(`${sep}${FILES_FOLDER}${sep}`);
  return end < 0 ? undefined : path.slice(0, end);
}

/** As the top of a repository, the entry is cut off from the ignore rules above it. Its own rule outranks the rest. */
export function shieldFromRules(entryFolder: string): void {
  mkdirSync(join(entryFolder, '.git'), { recursive: true });
  writeFileSync(join(entryFolder, '.rgignore'), '!*\n');
}

export async function publish(entryFolder: string, unpacked: string, record: SourceRecord): Promise<void> {
  shieldFromRules(entryFolder);
  writeFileSync(`${unpacked}.json`, JSON.stringify(record));
  await renameWhenFree(`${unpacked}.json`, join(entryFolder, RECORD_FILE));
  try {
    await renameWhenFree(unpacked, join(entryFolder, FILES_FOLDER));
  } catch (error) {
    // Another server may have been quicker.
    if (!filesIn(entryFolder)) throw error;
  }
}
