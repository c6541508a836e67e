import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { inflateRawSync } from 'node:zlib';
import type { ArchiveFiles } from '../../github/archive-gaps.js';
import { messageOf, ToolError } from '../../platform/errors.js';
import { MEGABYTE } from '../../platform/http-client.js';
import type { Archive } from './origins.js';
import type { TreeWriter } from './tree-writer.js';

const TAR_FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];
const FILE_TYPE_BITS = 0o170000;
const LINK_TYPE = 0o120000;
const DEFLATED = 8;
const SMALL_ENTRY_BYTES = MEGABYTE;

async function unpackTar(file: string, writer: TreeWriter, signal: AbortSignal): Promise<void> {
  const { Parser } = await import('tar');
  let failure: unknown;
  // The parser calls back from inside its decompressor, which must not be thrown through.
  const guarded = (action: () => void): void => {
    try {
      if (!failure) action();
    } catch (error) {
      failure = error;
    }
  };
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      const isFolder = entry.type === 'Directory';
      if (!isFolder) guarded(() => writer.begin(entry.path, entry.size, TAR_FILE_TYPES.includes(entry.type), true));
      entry.on('data', (chunk: Buffer) => guarded(() => writer.write(chunk)));
    },
  });
  parser.on('error', (error: Error) => (failure ??= error));
  for await (const chunk of createReadStream(file, { signal })) {
    parser.write(chunk as Buffer);
    if (failure) throw failure;
  }
  parser.end();
  if (failure) throw failure;
}

async function unpackZip(file: string, writer: TreeWriter, signal: AbortSignal, isWheel: boolean): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  const bytes = await readFile(file);
  // Content that passes its stated size fails, on either route.
  const zip = await yauzl.fromBufferPromise(bytes);
  for await (const entry of zip.eachEntry()) {
    signal.throwIfAborted();
    if (entry.fileName.endsWith('/')) continue;
    const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === LINK_TYPE;
    // All archives but wheels hold one top folder.
    writer.begin(entry.fileName, entry.uncompressedSize, !isLink, !isWheel);
    if (entry.uncompressedSize > SMALL_ENTRY_BYTES || entry.compressionMethod !== DEFLATED) {
      for await (const chunk of await zip.openReadStreamPromise(entry)) writer.write(chunk as Buffer);
      continue;
    }
    // A wheel is thousands of small files, and a stream for each costs more than its content.
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const deflated = bytes.subarray(start, start + entry.compressedSize);
    writer.write(inflateRawSync(deflated, { maxOutputLength: entry.uncompressedSize || 1 }));
  }
}

/** Returns the source's files that neither the archive nor its origin gave, or undefined if they are unknown. */
export async function unpack(
  file: string,
  archive: Archive,
  writer: TreeWriter,
  signal: AbortSignal,
): Promise<string[] | undefined> {
  const { fileName } = archive;
  try {
    if (/\.(whl|zip)$/.test(fileName)) await unpackZip(file, writer, signal, fileName.endsWith('.whl'));
    else await unpackTar(file, writer, signal);
    const files: ArchiveFiles = {
      has: (path) => writer.paths.has(path),
      add: (path, bytes) => writer.add(path, bytes),
    };
    const lacking = archive.complete ? await archive.complete(files, signal) : [];
    signal.throwIfAborted();
    return lacking;
  } catch (error) {
    if (error instanceof ToolError) throw error;
    throw new ToolError('upstream', `The archive of ${archive.source} cannot be unpacked: ${messageOf(error)}`);
  } finally {
    writer.end();
  }
}
