import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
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

test('an empty file is an empty config', () => {
  const config = configOf('\n');
  expect(config.section('size', z.number().default(3))).toBe(3);
  config.save('size', 4);
  expect(config.section('size', z.number())).toBe(4);
});

test.runIf(existsSync('/dev/full'))('a full disk is named, and leaves the config as it was and no draft', () => {
  const config = configOf('{"size":1}');
  symlinkSync('/dev/full', `${config.path}.${process.pid}.tmp`);
  expect(() => config.save('size', 2)).toThrow(`Nothing was changed in ${config.path}: the disk is full.`);
  expect([readdirSync(join(config.path, '..')), config.section('size', z.number())]).toEqual([['config.json'], 1]);
});
