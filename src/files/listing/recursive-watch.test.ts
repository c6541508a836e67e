import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readEnvironment } from '../../platform/environment.js';
import { type Files, isolatedVariables, temporaryFolder, writeFiles } from '../../testing/project.js';
import { UnrulyEvents } from '../../testing/unruly-events.js';
import { Listings } from './listings.js';

function open(files: Files, random = () => 0.5) {
  const root = temporaryFolder(files);
  const events = new UnrulyEvents(random);
  const listings = new Listings(readEnvironment(isolatedVariables()), undefined, events);
  onTestFinished(() => listings.close());
  const sizes = async () => (await listings.current(root, '')).files().map(({ path, size }) => `${path} ${size}`);
  return { root, events, sizes };
}

const REPOSITORY = { '.git/HEAD': '', 'a/one.ts': '1' };

test('1,000 rounds of an edit and a question give no stale answer', async () => {
  const draws = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999_999 })), { seed: 22, numRuns: 5000 });
  let drawn = 0;
  const random = () => draws[drawn++ % draws.length]! / 1e6;
  const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)]!;
  const { root, events, sizes } = open(REPOSITORY, random);
  const onDisk = () =>
    readdirSync(root, { recursive: true, encoding: 'utf8' })
      .map((path) => ({ path: path.replaceAll('\\', '/'), stats: statSync(join(root, path)) }))
      .flatMap(({ path, stats }) => (stats.isFile() && !path.startsWith('.git') ? `${path} ${stats.size}` : []));
  for (let round = 1; round <= 1000; round++) {
    const folder = pick('a', 'b', 'a/c', 'b/d/e');
    const [path, other] = [`${folder}/${pick('x.ts', 'y.ts')}`, pick('m', 'n')];
    const action = existsSync(join(root, path)) ? pick('edit', 'edit', 'delete', 'move') : 'create';
    if (action === 'delete') rmSync(join(root, path));
    if (action === 'edit' || action === 'create') writeFiles(root, { [path]: 'x'.repeat(round) });
    if (action === 'move') {
      rmSync(join(root, other), { recursive: true, force: true });
      renameSync(join(root, folder), join(root, other));
      events.wrote(other);
    }
    events.wrote(action === 'move' ? folder : path, action === 'edit');
    expect((await sizes()).sort(), `round ${round}`).toEqual(onDisk().sort());
  }
  expect(readdirSync(join(root, '.git'))).toEqual(['HEAD']);
});

test('a call reads only what events name, and sweeps after a flood', async () => {
  const { root, events, sizes } = open(REPOSITORY);
  await sizes();
  writeFiles(root, { 'a/untold.ts': '22' });
  expect(await sizes()).toEqual(['a/one.ts 1']);
  for (let count = 0; count < 500; count++) events.wrote('.git/objects/pack');
  expect(await sizes()).toEqual(['a/one.ts 1', 'a/untold.ts 2']);
});

test.each([
  ['its marker never returns', REPOSITORY],
  ['it has no place for a marker', { 'a/one.ts': '1' }],
])('a tree is swept if %s', async (_why, files) => {
  const { root, events, sizes } = open(files);
  await sizes();
  events.isDead = true;
  for (const size of [2, 3, 4, 5]) {
    writeFiles(root, { 'a/one.ts': 'x'.repeat(size) });
    expect(await sizes()).toEqual([`a/one.ts ${size}`]);
  }
});
