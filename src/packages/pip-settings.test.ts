import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEnvironment } from '../platform/environment.js';
import { temporaryFolder } from '../testing/project.js';
import { pipIndexes } from './pip-settings.js';

function indexesIn(content: string | Buffer) {
  const PIP_CONFIG_FILE = join(temporaryFolder({ 'pip.conf': content }), 'pip.conf');
  return pipIndexes(readEnvironment({ PIP_CONFIG_FILE })).map(({ url }) => url);
}

test.each([
  '[global]\rindex-url = https://m.test/simple\r',
  '[global]\nindex-url = https://m.test/simple  # Ours\n',
  '[install]\nindex-url = https://m.test/simple\n[global]\nindex-url = https://weaker.test\n',
  Buffer.from('\ufeff[global]\r\nindex-url: https://m.test/simple/\r\n', 'utf16le'),
])('settings as people save them never fall back to the public index: %#', (content) => {
  expect(indexesIn(content)).toEqual(['https://m.test/simple/']);
});

test('an address that pip could not use either is an error', () => {
  expect(() => indexesIn('[global]\nindex-url = "https://m.test"')).toThrow('Check your npm and pip settings');
});
