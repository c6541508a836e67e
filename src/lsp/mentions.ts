import { join } from 'node:path';
import { listingOf } from '../files/listing/listings.js';
import { Scope } from '../files/text-search/scope.js';
import { searchWithIndex } from '../snapshot/narrowing/indexed-search.js';
import type { CallContext } from '../platform/call-context.js';
import type { Root } from '../files/location.js';
import { countIn } from '../files/text-search/masked-count.js';
import { binaryFiles } from '../files/text-search/unmatchable.js';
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
  const scope = new Scope(folder, await listingOf(folder, context), query, context);
  const [{ files }, withNul] = await Promise.all([
    searchWithIndex(folder, query, context),
    binaryFiles(scope, context).then((paths) => countIn(scope, { ...query, binaryFiles: 'text' }, paths, context)),
  ]);
  return [...files, ...withNul].map(({ path }) => join(root.path, path));
}
