import { existsSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';
import { cache } from './cache.js';

test('the least recently used entries go until the rest fit, and one in use stays', async () => {
  const store = openProject({}, { config: { cache: { maxMegabytes: 2.5 } } }).services.get(cache);
  const keys = ['in use', 'oldest', 'older', 'newest'];
  for (const [age, key] of keys.entries()) {
    const entry = (await store.claim(key, 'shared'))!;
    writeFileSync(join(entry.folder, 'data'), Buffer.alloc(2 ** 20));
    if (key !== 'in use') entry.release();
    utimesSync(`${entry.folder}.lock`, age, age);
  }
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
  await setImmediate();
  await store.trim();
  expect(keys.filter((key) => store.has(key))).toEqual(['in use', 'newest']);
});

test('an exclusive claim rules out every other until it is released', async () => {
  const store = openProject({}).services.get(cache);
  const held = await store.claim('key', 'exclusive');
  expect([await store.claim('key', 'exclusive'), await store.claim('key', 'shared')]).toEqual([undefined, undefined]);
  held!.release();
  expect([await store.claim('key', 'shared'), await store.claim('key', 'shared')]).not.toContain(undefined);
});

test('a cache that cannot be written is stood in for until the server stops', async () => {
  const { services } = openProject({});
  writeFileSync(services.environment.cacheFolder, 'not a folder');
  const entry = (await services.get(cache).claim('key', 'exclusive'))!;
  writeFileSync(join(entry.folder, 'data'), '');
  entry.release();
  await services.close();
  expect(existsSync(entry.folder)).toBe(false);
});
