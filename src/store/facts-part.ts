import { type PackedOutline, type PackedUses, packOutline, packUses } from './packing.js';
import type { IndexPart } from './part.js';

/** A file's facts, with the uses apart: outlines and search do not read those. */
export const factsPart: IndexPart<{ outline: PackedOutline; uses?: PackedUses } | undefined> = {
  schema: `CREATE TABLE outlines (id INTEGER PRIMARY KEY, outline BLOB NOT NULL);
    CREATE TABLE uses (id INTEGER PRIMARY KEY, json TEXT NOT NULL, integers BLOB NOT NULL)`,
  extract({ facts }) {
    if (!facts) return undefined;
    const { uses, ...outline } = facts;
    return { outline: packOutline(outline), uses: uses && packUses(uses) };
  },
  openWriter(database) {
    const insertOutline = database.prepare('INSERT INTO outlines VALUES (?, ?)');
    const insertUses = database.prepare('INSERT INTO uses VALUES (?, ?, ?)');
    const removals = ['outlines', 'uses'].map((table) => database.prepare(`DELETE FROM ${table} WHERE id = ?`));
    return {
      insert(id, row) {
        if (row) insertOutline.run(id, row.outline);
        if (row?.uses) insertUses.run(id, ...row.uses);
      },
      remove: (id) => removals.forEach((removal) => removal.run(id)),
    };
  },
};
