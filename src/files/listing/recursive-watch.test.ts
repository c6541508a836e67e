import { existsSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { readEnvironment } from '../../platform/environment.js';
import { type Files, isolatedVariables, temporaryFolder, writeFiles } from '../../testing/project.js';
import { UnrulyEvents } from '../../testing/unruly-events.js';
import { SystemEvents } from './event-source.js';
import { Listings } from './listings.js';
import { RecursiveWatch } from './recursive-watch.js';

function open(files: Files, random = () => 0.5) {
  const root = temporaryFolder(files);
  const events = new UnrulyEvents(random);
  const listings = new Listings(readEnvironment(isolatedVariables()), undefined, events);
  onTestFinished(() => listings.close());
  const sizes = async () => (await listings.current(root, '')).files().map(({ path, size }) => `${path} ${size}`);
  return { root, events, sizes, listings };
}

const REPOSITORY = { '.git/HEAD': '', 'a/one.ts': '1' };
const WORKTREE = { '.git': 'gitdir: ../main/.git/worktrees/side\n', 'a/one.ts': '1' };
const TREES = [
  ['a repository', REPOSITORY],
  ['a linked worktree', WORKTREE],
  ['a plain folder', { 'a/one.ts': '1' }],
] as const;

test.each(TREES.slice(0, 2))(
  '1,000 rounds of an edit and a question give no stale answer in %s',
  async (_kind, files) => {
    const draws = fc.sample(fc.noBias(fc.integer({ min: 0, max: 999_999 })), { seed: 22, numRuns: 5000 });
    let drawn = 0;
    const random = () => draws[drawn++ % draws.length]! / 1e6;
    const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)]!;
    const { root, events, sizes } = open(files, random);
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
    expect(readdirSync(root, { recursive: true }).filter((path) => path.includes('marker'))).toEqual([]);
  },
  // A timer of Windows ticks every 16 ms.
  300_000,
);

test.each(TREES)('a call in %s reads only what events name, and sweeps after a flood', async (_kind, files) => {
  const { root, events, sizes } = open(files);
  await sizes();
  writeFiles(root, { 'a/untold.ts': '22' });
  expect(await sizes()).toEqual(['a/one.ts 1']);
  for (let count = 0; count < 500; count++) events.wrote('.git/objects/pack');
  expect(await sizes()).toEqual(['a/one.ts 1', 'a/untold.ts 2']);
});

test.each(TREES)('%s is swept if its marker never returns', async (_kind, files) => {
  const { root, events, sizes } = open(files);
  await sizes();
  events.isDead = true;
  for (const size of [2, 3, 4, 5]) {
    writeFiles(root, { 'a/one.ts': 'x'.repeat(size) });
    expect(await sizes()).toEqual([`a/one.ts ${size}`]);
  }
});

test('a worktree is swept if no folder outside it keeps order with it', async () => {
  const { root, events, sizes } = open(WORKTREE);
  events.keepsOrder = () => false;
  await sizes();
  writeFiles(root, { 'a/one.ts': '22' });
  expect([await sizes(), events.watched]).toEqual([['a/one.ts 2'], []]);
});

test('the markers of a worktree never touch it, and their folder goes with the listing', async () => {
  const { root, events, sizes, listings } = open(WORKTREE);
  const { mtimeMs } = statSync(root);
  await sizes();
  const [tree, markers] = events.watched;
  expect([tree, statSync(root).mtimeMs, readdirSync(markers)]).toEqual([root, mtimeMs, []]);
  listings.close();
  expect([events.watched, existsSync(markers)]).toEqual([[], false]);
});

test('a download in the cache is not watched', async () => {
  const environment = readEnvironment(isolatedVariables());
  writeFiles(environment.cacheFolder, { 'entries/pump/a.ts': '' });
  const events = new UnrulyEvents(() => 0.5);
  const listings = new Listings(environment, undefined, events);
  onTestFinished(() => listings.close());
  const listing = await listings.current(join(environment.cacheFolder, 'entries/pump'), '');
  expect([listing.files().length, events.watched]).toEqual([1, []]);
});

// The markers still return then, so they cannot tell that the tree's own stream is deaf.
test.each(['its stream ends', 'another folder takes its place'])('a worktree is watched anew when %s', async (how) => {
  const { root, events, sizes } = open(WORKTREE);
  await sizes();
  if (how === 'its stream ends') events.end(root);
  else renameSync(root, join(temporaryFolder(), 'moved'));
  writeFiles(root, { ...WORKTREE, 'a/one.ts': '22' });
  expect(await sizes()).toEqual(['a/one.ts 2']);
  writeFiles(root, { 'a/one.ts': '333', 'a/untold.ts': '' });
  events.wrote('a/one.ts', true);
  expect(await sizes()).toEqual(['a/one.ts 3']);
});

// Linux has no recursive watch of its own.
test.skipIf(process.platform === 'linux').each(TREES)("the system's events keep %s current", async (_kind, files) => {
  const root = temporaryFolder(files);
  const watch = new RecursiveWatch(root, new SystemEvents());
  onTestFinished(() => watch.close());
  const named = new Set<string>();
  watch.open(join(root, 'a'), (name) => named.add(name));
  await watch.barrier();
  const { doubts } = watch;
  for (let round = 1; round <= 100; round++) {
    writeFiles(root, { [`a/${round}.ts`]: '' });
    await watch.barrier();
    expect([...named]).toContain(`${round}.ts`);
  }
  expect(watch.doubts - doubts).toBeLessThan(5);
});
