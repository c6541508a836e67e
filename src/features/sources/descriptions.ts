import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { defineService, type Services } from '../../platform/services.js';
import { summaryOfFolder } from '../../syntax/summary.js';
import { readEntry } from '../../files/listing/entry.js';
import { PolledFiles } from '../../files/listing/small-files.js';

interface Described {
  stamp: number;
  files: PolledFiles;
  description?: string;
}

const described = defineService({ create: () => new Map<string, Described>() });

/** A link may lead out of the repository. */
function plainFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isFile() ? entry.name : []));
  } catch {
    return [];
  }
}

/** What a repository's manifest or README says that it is. It needs no listing and no index. */
export function descriptionOf(root: string, services: Services): string | undefined {
  const stamp = readEntry(root, '', '')?.stamp ?? NaN;
  const known = services.get(described).get(root);
  if (known?.stamp === stamp && !known.files.haveChanged()) return known.description;
  const files = new PolledFiles();
  const description = summaryOfFolder(plainFilesIn(root), (name) => files.read(join(root, name)));
  services.get(described).set(root, { stamp, files, description });
  return description;
}
