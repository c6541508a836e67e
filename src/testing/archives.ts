import { crc32, deflateRawSync, gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** A file's text, or a link. */
export type Entries = Record<string, string | { symlink: string } | { hardlink: string }>;

/** Written entry by entry, since no packer will write the hostile ones. */
export function tarball(entries: Entries): Buffer {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const content = Buffer.from(typeof entry === 'string' ? entry : '');
    const type = typeof entry === 'string' ? 'File' : 'symlink' in entry ? 'SymbolicLink' : 'Link';
    const linkpath = typeof entry === 'string' ? undefined : Object.values(entry)[0];
    const header = new Header({ path, type, linkpath, size: content.length, mode: 0o755, mtime: new Date(0) });
    header.encode();
    return [header.block!, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

function littleEndian(...fields: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

export function zipFile(entries: Entries): Buffer {
  let files = Buffer.alloc(0);
  let directory = Buffer.alloc(0);
  for (const [path, entry] of Object.entries(entries)) {
    const [name, content] = [
      Buffer.from(path),
      Buffer.from(typeof entry === 'string' ? entry : Object.values(entry)[0]!),
    ];
    const mode = typeof entry === 'string' ? 0o100644 : 0o120777;
    const packed = deflateRawSync(content);
    const common = littleEndian(
      [2, 20],
      [2, 0x800],
      [2, 8],
      [4, 0],
      [4, crc32(content)],
      [4, packed.length],
      [4, content.length],
      [4, name.length],
    );
    const place = littleEndian([6, 0], [4, mode * 0x10000], [4, files.length]);
    directory = Buffer.concat([directory, littleEndian([4, 0x02014b50], [2, 0x314]), common, place, name]);
    files = Buffer.concat([files, littleEndian([4, 0x04034b50]), common, name, packed]);
  }
  const count = Object.keys(entries).length;
  const end = littleEndian([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, directory.length], [6, files.length]);
  return Buffer.concat([files, directory, end]);
}
