import type { IndexedFile } from '../index/indexed-file.js';
import type { FileRole } from '../syntax/terms/file-role.js';
import { isUnder } from '../workspace/listing/entry.js';

/** Which files to rank. Paths are from the root. Word frequencies are counted within it. */
export interface Scope {
  /** A folder or a file; empty for the whole root. */
  under?: string;
  /** A start of the path, which need not end at a slash. */
  prefix?: string;
  /** A part of the path, in any case, with `*` for any text. */
  filePattern?: string;
  /** Folders or files to leave out. */
  exclude?: string[];
  /** Ids of languages to keep. */
  languages?: string[];
  /** Kinds of file to keep. */
  roles?: FileRole[];
}

export function filterOf(scope: Scope): (file: IndexedFile, role: FileRole) => boolean {
  const { under = '', prefix = '', filePattern = '', exclude = [], languages, roles } = scope;
  const parts = filePattern.toLowerCase().split('*').filter(Boolean);
  return ({ path, language }, role) =>
    (!roles || roles.includes(role)) &&
    isUnder(path, under) &&
    path.startsWith(prefix) &&
    !exclude.some((folder) => isUnder(path, folder)) &&
    (!languages || languages.includes(language ?? '')) &&
    (parts.length === 0 || holdsInOrder(path.toLowerCase(), parts));
}

function holdsInOrder(text: string, parts: string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = text.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
