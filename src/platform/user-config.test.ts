import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { temporaryFolder, writeFiles } from '../testing/project.js';
import { UserConfig } from './user-config.js';

const configOf = (content: string | Uint8Array) =>
  new UserConfig(join(temporaryFolder({ 'config.json': content }), 'config.json'));

test('saving one section keeps the others, known or not', () => {
  const config = configOf('{"later":{"a":1},"trusted":["/x"]}');
  config.save('trusted', []);
  expect(JSON.parse(readFileSync(config.path, 'utf8'))).toEqual({ version: 1, later: { a: 1 }, trusted: [] });
});

test('an edit is seen with no restart', () => {
  const config = configOf('{"size":1}');
  expect(config.section('size', z.number())).toBe(1);
  writeFiles(join(config.path, '..'), { 'config.json': '{"size":22}' });
  expect(config.section('size', z.number())).toBe(22);
});

test('a byte order mark and CRLF change nothing', () => {
  expect(configOf('\ufeff{\r\n"size": 3\r\n}\r\n').section('size', z.number())).toBe(3);
});

test('a broken file is named, and never overwritten', () => {
  const config = configOf('{"sources": [');
  expect(() => config.save('trusted', [])).toThrow(config.path);
  expect(readFileSync(config.path, 'utf8')).toBe('{"sources": [');
});

test('a wrong section is named', () => {
  expect(() => configOf('{"size":"big"}').section('size', z.number())).toThrow(/Mend "size" in .*config\.json/);
});
