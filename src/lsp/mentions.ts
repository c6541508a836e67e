import { join } from 'node:path';
import { searchWithIndex } from '../snapshot/narrowing/indexed-search.js';
import type { CallContext } from '../platform/call-context.js';
import type { Root } from '../files/location.js';
import type { TextQuery } from '../files/text-search/query.js';

/** The absolute paths of the files under a folder of the root that hold `name` as a whole word. */
export async function filesMentioning(
  name: string,
  extensions: string[],
  root: Root,
  under: string,
  context: CallContext,
): Promise<string[]> {
  const folder = { root, absolutePath: join(root.path, under), relativePath: under, isFolder: true };
  const query: TextQuery = {
    pattern: name,
    syntax: 'literal',
    switches: ['--word-regexp', '--max-count=1'],
    include: extensions.map((extension) => `*${extension}`),
    hidden: true,
  };
  const { files } = await searchWithIndex(folder, query, context);
  return files.map(({ path }) => join(root.path, path));
}
