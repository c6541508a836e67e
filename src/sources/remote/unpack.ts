import { closeSync, createReadStream, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { inflateRawSync } from 'node:zlib';
import { codeOf, messageOf, ToolError } from '../../platform/errors.js';
import { MEGABYTE } from '../../platform/http-client.js';
import { type Limits, overLimit } from './limits.js';
import type { Archive } from './origins.js';

const TAR_FILE_TYPES = ['File', 'OldFile', 'ContiguousFile'];
const FILE_TYPE_BITS = 0o170000;
const LINK_TYPE = 0o120000;
const DEFLATED = 8;
const SMALL_ENTRY_BYTES = MEGABYTE;
// With these a source could hide its own files, or have a grammar of its own loaded.
const STEERING_NAME = /^(\.git|\.rgignore|\.code-research\.json|\.claude-mem\.json)$/i;
const UNWRITABLE_NAME_CODES = ['EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL', 'ENOENT'];
const UNSAFE_SEGMENT = process.platform === 'win32' ? /^\.\.$|[\0:]|[. ]$/ : /^\.\.$|\0/;

/** Writes an archive's entries, one after the other, as plain files below one folder and within the limits. */
class TreeWriter {
  readonly leftOut: string[] = [];
  /** Of every entry, written or left out. */
  readonly paths = new Set<string>();
  #files = 0;
  #bytes = 0;
  #descriptor?: number;

  constructor(
    private readonly folder: string,
    private readonly archive: Archive,
    private readonly limits: Limits,
  ) {}

  begin(entryPath: string, size: number, isPlainFile: boolean): void {
    this.end();
    const { source, fileName } = this.archive;
    this.#bytes += size;
    if (++this.#files > this.limits.maxFiles) throw overLimit(source, this.limits, 'maxFiles');
    if (this.#bytes > this.limits.maxUnpackedMegabytes * MEGABYTE) {
      throw overLimit(source, this.limits, 'maxUnpackedMegabytes');
    }
    const all = entryPath.split(/[/\\]/).filter((segment) => segment && segment !== '.');
    // All archives but wheels hold one top folder.
    const segments = fileName.endsWith('.whl') || all.length === 1 ? all : all.slice(1);
    this.paths.add(segments.join('/'));
    const isSafe = !all.some((name) => UNSAFE_SEGMENT.test(name) || STEERING_NAME.test(name));
    if (isPlainFile && isSafe && !/^[/\\]/.test(entryPath)) this.#descriptor = create(join(this.folder, ...segments));
    if (this.#descriptor === undefined) this.leftOut.push(segments.join('/'));
  }

  write(chunk: Uint8Array): void {
    if (this.#descriptor !== undefined) writeFileSync(this.#descriptor, chunk);
  }

  end(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}

/** Undefined if this file system cannot hold the name, as when two differ only in case. */
function create(path: string): number | undefined {
  try {
    mkdirSync(dirname(path), { recursive: true });
    return openSync(path, 'wx', 0o600);
  } catch (error) {
    if (UNWRITABLE_NAME_CODES.includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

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
      if (!isFolder) guarded(() => writer.begin(entry.path, entry.size, TAR_FILE_TYPES.includes(entry.type)));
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

async function unpackZip(file: string, writer: TreeWriter, signal: AbortSignal): Promise<void> {
  const { default: yauzl } = await import('yauzl');
  const bytes = await readFile(file);
  // Content that passes its stated size fails, on either route.
  const zip = await yauzl.fromBufferPromise(bytes);
  for await (const entry of zip.eachEntry()) {
    signal.throwIfAborted();
    if (entry.fileName.endsWith('/')) continue;
    const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE_BITS) === LINK_TYPE;
    writer.begin(entry.fileName, entry.uncompressedSize, !isLink);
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

export interface Unpacked {
  /** Links, devices, and names that are unsafe or would steer the tools. */
  leftOut: string[];
  /** The source's files that neither the archive nor its origin gave. Undefined if they are unknown. */
  lacking?: string[];
}

export async function unpack(
  file: string,
  folder: string,
  archive: Archive,
  limits: Limits,
  signal: AbortSignal,
): Promise<Unpacked> {
  const writer = new TreeWriter(folder, archive, limits);
  mkdirSync(folder);
  try {
    await (/\.(whl|zip)$/.test(archive.fileName) ? unpackZip : unpackTar)(file, writer, signal);
    const add = (path: string, content: Uint8Array): void => {
      writer.begin(`top/${path}`, content.length, true);
      writer.write(content);
    };
    const lacking = archive.complete
      ? await archive.complete({ has: (path) => writer.paths.has(path), add }, signal)
      : [];
    signal.throwIfAborted();
    return { leftOut: writer.leftOut, lacking };
  } catch (error) {
    if (error instanceof ToolError) throw error;
    throw new ToolError('upstream', `The archive of ${archive.source} cannot be unpacked: ${messageOf(error)}`);
  } finally {
    writer.end();
  }
}
