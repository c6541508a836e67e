import { extractTerms, type FileTerms } from '../../syntax/terms/extract-terms.js';
import { UnitReader } from '../../syntax/terms/unit-reader.js';
import type { IndexPart } from '../part.js';
import { TermWriter } from './term-writer.js';

// What a worker has read before never changes a result.
const reader = new UnitReader();

/**
 * Each version of a file is a new document, whose number is never used again. Segments are therefore never edited:
 * readers and merges pass over the postings of documents that are gone.
 */
export const termsPart: IndexPart<FileTerms> = {
  schema: `
    CREATE TABLE term_documents (
      id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL UNIQUE,
      role INTEGER NOT NULL, length INTEGER NOT NULL, unit_lengths BLOB NOT NULL
    );
    CREATE TABLE term_segments (
      id INTEGER PRIMARY KEY AUTOINCREMENT, first_document INTEGER NOT NULL, last_document INTEGER NOT NULL,
      documents INTEGER NOT NULL, live_documents INTEGER NOT NULL, block_bits INTEGER NOT NULL, bytes INTEGER NOT NULL
    );
    CREATE TABLE term_blocks (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE term_name_words (word TEXT PRIMARY KEY) WITHOUT ROWID;`,
  canWait: true,
  extract: ({ path, text, facts }) => extractTerms(path, text, facts?.symbols ?? [], reader),
  openWriter: (database) => new TermWriter(database),
};
