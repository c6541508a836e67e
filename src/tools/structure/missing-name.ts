// What to tell a caller whose name matched nothing in a folder.
import { snapshotOf } from '../../snapshot/indexes.js';
import type { CallContext } from '../../platform/call-context.js';
import { qualifiedName, type SymbolFacts } from '../../syntax/facts.js';
import { nameParts } from '../../syntax/lookup.js';
import type { Location } from '../../files/location.js';
import { isUnder } from '../../files/paths.js';

/** The index keeps names only as hashes, so near ones are looked for in the facts of this many files. */
const MAX_FILES_FOR_NEAR_NAMES = 1000;

export const namesOf = (symbols: SymbolFacts[]): string[] => symbols.map((_, index) => qualifiedName(symbols, index));

/** The files that define a part of the name, such as its class, come first. */
export async function namesInFolder(name: string, folder: Location, context: CallContext): Promise<string[]> {
  const index = await snapshotOf(folder, context);
  return [...new Set([...nameParts(name).flatMap((part) => index.filesDefining(part)), ...index.files()])]
    .filter(({ path }) => isUnder(path, folder.relativePath))
    .slice(0, MAX_FILES_FOR_NEAR_NAMES)
    .flatMap((file) => namesOf(index.facts(file)?.symbols ?? []));
}
