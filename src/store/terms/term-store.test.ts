import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Terms } from '../../model/terms.js';
import { Pace } from '../../platform/pace.js';
import { FILES_SCHEMA } from '../stored-file.js';
import { keyOf } from '../../syntax/terms/words.js';
import { termsPart } from './part.js';
import { TermReader } from './term-reader.js';

/** How often each file holds a word. */
function counts(terms: Terms, word: string) {
  const postings = terms.postings(keyOf(word));
  return new Map(postings.slots.map((slot, row) => [terms.documents[slot]!.fileId, postings.textCount(row)]));
}

function openStore() {
  const database = new DatabaseSync(':memory:');
  database.exec(termsPart.schema);
  database.exec(FILES_SCHEMA);
  const reader = new TermReader(database);
  const terms = async () =>
    new Terms({
      documents: await reader.documents(new Pace()),
      fileOf: () => undefined,
      entriesOf: (key) => reader.entriesOf(key),
      nameWords: () => '',
    });
  return {
    commit(changes: Map<number, string | null>) {
      const writer = termsPart.openWriter(database);
      for (const id of changes.keys()) writer.remove(id);
      for (const [id, text] of changes) {
        if (text !== null) writer.insert(id, termsPart.extract({ path: 'x.c', text, facts: undefined }));
      }
      writer.flush!();
    },
    terms,
    stored: () => database.prepare('SELECT count(*) AS segments, sum(bytes) AS bytes FROM term_segments').get(),
  };
}

test('postings match the files as they are now, through any edits and merges', async () => {
  const words = ['cart', 'tax', 'price'];
  const text = fc.array(fc.constantFrom(...words), { maxLength: 6 }).map((some) => some.join('\n'.repeat(20)));
  const commits = fc.array(fc.array(fc.tuple(fc.nat(30), fc.option(text))), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(commits, async (all) => {
      const [store, files] = [openStore(), new Map<number, string | null>()];
      for (const changes of all) {
        store.commit(new Map(changes));
        for (const [id, content] of changes) files.set(id, content);
        for (const word of words) {
          const expected = [...files].map(([id, content]) => [id, (content ?? '').split(word).length - 1] as const);
          expect(counts(await store.terms(), word)).toEqual(new Map(expected.filter(([, count]) => count > 0)));
        }
      }
    }),
    { seed: 11, numRuns: 25 },
  );
});

test('a segment of many blocks finds each of its keys', async () => {
  const store = openStore();
  const numbers = Array.from({ length: 20_000 }, (_, number) => String(number + 10));
  store.commit(new Map([[1, numbers.join(' ')]]));
  const terms = await store.terms();
  expect(numbers.filter((number, at) => at % 20 === 0 && counts(terms, number).get(1) !== 1)).toEqual([]);
  expect(counts(terms, '99999').size).toBe(0);
});

test('terms that were read before a merge still find the files that have not changed', async () => {
  const store = openStore();
  store.commit(
    new Map([
      [1, 'cart cart'],
      [2, 'cart'],
    ]),
  );
  const early = await store.terms();
  for (let edit = 0; edit < 40; edit++) store.commit(new Map([[2 + edit, 'cart tax']]));
  expect(store.stored().segments).toBeLessThan(20);
  expect(counts(early, 'cart')).toEqual(new Map([[1, 2]]));
});

test('edits leave neither segments nor old postings to pile up', () => {
  const store = openStore();
  for (let edit = 0; edit < 300; edit++) store.commit(new Map([[edit % 20, 'cart tax price']]));
  expect(store.stored().segments).toBeLessThan(9);
  expect(store.stored().bytes).toBeLessThan(1500);
});
