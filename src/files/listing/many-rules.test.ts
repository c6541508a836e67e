import { expect, test } from 'vitest';
import { IgnoreFile } from './ignore-file.js';

test('each of a thousand rules applies, and one too long to compile costs only itself', () => {
  const names = Array.from({ length: 1000 }, (_, at) => `file${at}.o`);
  const rules = new IgnoreFile('', [...names, 'é'.repeat(50_000), '!file0.o'].join('\n'));
  expect(names.filter((name) => !rules.ignores(name, name, false))).toEqual(['file0.o']);
  expect(rules.ignores('other.o', 'other.o', false)).toBeUndefined();
});
