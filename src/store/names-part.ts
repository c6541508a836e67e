import { marksOf } from '../syntax/keys/facts.js';
import { componentNameOf, FILE_NAME } from '../syntax/uses/file-name.js';
import type { IndexPart } from './part.js';

export type NameRole = 'defines' | 'mentions';

/** A hash stands for the name: it is short, keeps case, and holds nothing that the tokenizer would split. */
export function tokenOf(role: NameRole, name: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return role[0] + (hash >>> 2).toString(32);
}

/** Name to files. FTS5 serves as a compact inverted list that takes writes in any order. */
export const namesPart: IndexPart<string> = {
  schema: `CREATE VIRTUAL TABLE names USING fts5(
    tokens, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii')`,
  extract({ path, facts }) {
    const defined = facts?.symbols.map(({ name }) => tokenOf('defines', name)) ?? [];
    const mentioned =
      facts?.uses?.names.map((name) => tokenOf('mentions', name === FILE_NAME ? componentNameOf(path) : name)) ?? [];
    const marked = facts?.keys ? marksOf(facts.keys).map((mark) => tokenOf('mentions', mark)) : [];
    return defined.concat(mentioned, marked).join(' ');
  },
  openWriter(database) {
    const insert = database.prepare('INSERT INTO names (rowid, tokens) VALUES (?, ?)');
    const remove = database.prepare('DELETE FROM names WHERE rowid = ?');
    return { insert: (id, tokens) => tokens && insert.run(id, tokens), remove: (id) => remove.run(id) };
  },
};
