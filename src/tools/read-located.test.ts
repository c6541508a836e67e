import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';

const saved = (hex: string) =>
  Buffer.concat([Buffer.from('def greet():\n    return "'), Buffer.from(hex, 'hex'), Buffer.from('"\n')]);

test.each([
  ['shift_jis', '93fa967b8cea', '日本語'],
  ['GBK', 'd6d0cec4', '中文'],
  ['cp1251', 'eff0e8e2e5f2', 'привет'],
])('a file in %s is said not to be UTF-8, and is read with its encoding', async (encoding, hex, word) => {
  const { text, call } = openProject({ 'a.py': saved(hex), 'b.py': '# Ünï ✓\n\nx = 1\n' });
  const notice = 'Not UTF-8: a.py.';
  expect(await text('read_file', { path: 'a.py' })).toContain(notice);
  expect(await text('smart_unfold', { symbol_name: 'greet' })).toContain(notice);
  expect(await text('grep_search', { query: word })).toContain(notice);
  expect(await text('grep_search', { query: 'return' })).toContain(notice);
  expect(await text('grep_search', { query: 'def greet' })).not.toContain(notice);
  expect(await call('read_file', { path: 'a.py', encoding })).toMatchObject({
    data: { content: `def greet():\n    return "${word}"` },
    hints: [],
  });
});

test('one stray byte does not garble a UTF-8 file', async () => {
  const { text } = openProject({ 'a.txt': Buffer.concat([Buffer.from('naïve 日本語\ncaf'), Buffer.from([0xe9])]) });
  expect(await text('read_file', { path: 'a.txt' })).toMatch(/1\| naïve 日本語\n2\| caf\ufffd\nhint: Not UTF-8/);
  expect(await text('grep_search', { query: 'naïve' })).toContain('1| naïve 日本語');
});

test('UTF-16 without a mark is read when it is named, and no encoding unmasks a secret', async () => {
  const secret = 'password: k9xZq81mw\n';
  const { text } = openProject({ 'wide.yaml': Buffer.from(secret, 'utf16le'), 'plain.yaml': secret });
  for (const path of ['wide.yaml', 'plain.yaml']) {
    for (const encoding of ['utf-16le', 'utf-16be', 'utf-8', 'gbk'])
      expect(await text('read_file', { path, encoding })).toMatch(/1\| password: (?!k9x)/);
  }
  expect(await text('read_file', { path: 'plain.yaml', encoding: 'klingon' })).toContain('"klingon" is no encoding.');
});
