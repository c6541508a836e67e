import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';
import { decodeText } from './text.js';

const SOURCE = 'def load():\n    pass\n\ndef save():\n    load()\n    load()\n';
const withCr = (text: string) => text.replaceAll('\n', '\r');

test.each([
  ['a\rb\r', 'a\nb\n'],

  ['a\r\nb\r\n', 'a\r\nb\r\n'],
  ['10%\r100%\ndone\n', '10%\r100%\ndone\n'],
])('a CR ends a line only in a file that has no other line ends: %j', (saved, read) => {
  expect(decodeText(Buffer.from(saved))).toBe(read);
});

test.each([
  ['smart_outline', { file_path: 'a.py' }],
  ['smart_unfold', { symbol_name: 'save' }],
  ['smart_callers', { symbol_name: 'load' }],
  ['localGetFileContent', { path: 'a.py', startLine: 4, endLine: 5 }],
  ['localGetFileContent', { path: 'large.log', startLine: 150_000, endLine: 150_001 }],
])('%s reads a file whose lines end in CR alone as it does with LF: %j', async (tool, query) => {
  const log = Array.from({ length: 160_000 }, (_, line) => `line ${line}\n`).join('');
  const [clean, old] = [String, withCr].map((save) => openProject({ 'a.py': save(SOURCE), 'large.log': save(log) }));
  const expected = await clean.text(tool, query);
  expect(expected).toMatch(/save|line 150000/);
  expect(await old.text(tool, query)).toBe(expected);
});
