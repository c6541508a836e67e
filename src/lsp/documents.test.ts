import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder, writeFiles } from '../testing/project.js';
import type { Client } from './client.js';
import { Documents } from './documents.js';

test('a query does not count on a file that another opens after it began', () => {
  const root = temporaryFolder();
  writeFiles(root, { 'a.ts': 'export {};\n' });
  const path = join(root, 'a.ts');
  const sent: string[] = [];
  const client = { notify: (method: string) => void sent.push(method) } as unknown as Client;
  const documents = new Documents(client, { '.ts': 'typescript' }, root);
  const [first, second] = [documents.forQuery(), documents.forQuery()];

  first.open(path);
  expect([first, second, documents.forQuery()].map((query) => query.isOpen(path))).toEqual([true, false, true]);
  second.open(path);
  expect(second.isOpen(path)).toBe(true);
  expect(sent).toEqual(['textDocument/didOpen']);
});
