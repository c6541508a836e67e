/** The files that a symbol is looked for in. */
import { indexOf } from '../../index/indexes.js';
import { readParsed } from '../../index/parse-file.js';
import type { ParsedFile } from '../../index/workers/tasks.js';
import type { CallContext } from '../../platform/call-context.js';
import { nameParts } from '../../syntax/lookup.js';
import { isUnder } from '../../workspace/listing/entry.js';
import type { Location } from '../../workspace/location.js';

export interface Candidate {
  path: string;
  parsed: ParsedFile;
  /** The text that the facts were computed on. */
  read(): string | undefined;
}

/** A file is parsed at once. In a folder, the index says which files define the name. */
export async function candidatesFor(name: string, location: Location, context: CallContext): Promise<Candidate[]> {
  if (!location.isFolder) {
    const parsed = await readParsed(location, context);
    return [{ path: location.relativePath, parsed, read: () => parsed.text }];
  }
  const index = await indexOf(location, context);
  const spellings = new Set([name, nameParts(name).at(-1) ?? name]);
  return [...new Set([...spellings].flatMap((spelling) => index.filesDefining(spelling)))]
    .filter(({ path }) => isUnder(path, location.relativePath))
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map((file) => ({ path: file.path, parsed: { facts: index.facts(file) }, read: () => index.source(file) }));
}
