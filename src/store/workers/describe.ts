// Turns files into what the cluster stores of them. Nothing that it returns was made from unmasked text.
import { createHash } from 'node:crypto';
import { type Content, squeezed } from '../../cluster/contents.js';
import { gramsOfText } from '../../cluster/grams.js';
import { termFields } from '../../cluster/terms.js';
import { findSecrets, markOf, maskSecrets } from '../../files/secrets.js';
import { decodeText } from '../../files/text.js';
import { factsKey } from '../facts/key.js';
import { sourceOf } from '../file-content.js';
import { namesPart } from '../names-part.js';
import { isNamedAsSource, reasonToSkipPath } from '../skip-rules.js';
import { termsPart } from '../terms/part.js';
import { analyse, decode } from './analyse.js';
import type { DescribedFile, FilesTask, Folder, GivenFile, ParsedFile } from './tasks.js';

const ID_CHARS = 32;
/** A binary file this small may be little but a secret, which its hash would let be guessed. */
const GUESSABLE_BYTES = 4096;

/** A notebook's cells are JSON strings, in which a secret is escaped and split by line. */
function maskWhole(written: string, path: string): string {
  const source = sourceOf(written, path);
  let text = written;
  for (const secret of source === written ? [] : findSecrets(source, path)) {
    const lines = source.slice(secret.start, secret.end).split(/\r?\n/);
    for (const line of lines.filter((each) => each.trim()))
      text = text.replaceAll(JSON.stringify(line).slice(1, -1), markOf(secret));
  }
  return maskSecrets(text, path);
}

const decodeBytes = (file: GivenFile, bytes: Buffer): ParsedFile =>
  decode(file, { bytes, size: bytes.length, hash: '', stamp: 0 });

async function describe(folder: Folder, file: GivenFile): Promise<DescribedFile> {
  const { path } = file;
  const bytes = Buffer.from(file.bytes.buffer, file.bytes.byteOffset, file.bytes.length);
  const written = decodeText(bytes, isNamedAsSource(path));
  if (written === undefined) return { isClean: bytes.length > GUESSABLE_BYTES, size: bytes.length };
  const text = maskWhole(written, path);
  const [isClean, size] = [text === written, Buffer.byteLength(text)];
  const decoded = reasonToSkipPath(path, '') ? {} : decodeBytes(file, Buffer.from(text));
  const source = decoded.problem ? undefined : decoded.text;
  const key = source === undefined ? undefined : factsKey(path, source, folder.languages);
  const id = createHash('sha256')
    .update(key ?? '')
    .update(text)
    .digest('base64url')
    .slice(0, ID_CHARS);
  if (id === file.storedId) return { isClean, size, id };

  const { facts, failure } = await analyse(folder, path, decoded);
  const content: Content = { text };
  if (facts) {
    const { uses, ...outline } = facts;
    content.outline = squeezed(outline);
    content.uses = uses && squeezed(uses);
    content.factsKey = key && !failure ? Buffer.from(key).toString('base64') : undefined;
  }
  const parsed = facts && { path, text: source!, facts };
  const terms = parsed && termsPart.extract(parsed);
  const fields = {
    grams: gramsOfText(`${path}\n${text}`),
    ...(parsed && terms && { role: terms.role, names: namesPart.extract(parsed), ...termFields(terms) }),
  };
  return { isClean, size, id, length: terms?.length, content, fields };
}

export async function describeFiles({ folder, files, cursor }: FilesTask<GivenFile>): Promise<DescribedFile[]> {
  const described: DescribedFile[] = [];
  for (const [position, file] of files.entries()) {
    Atomics.store(cursor, 0, position);
    described.push(await describe(folder, file));
  }
  Atomics.store(cursor, 0, -1);
  return described;
}
