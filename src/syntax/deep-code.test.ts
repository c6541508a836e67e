import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';

test.each([
  ['a.ts', (count: number) => `function aim() {}\nif (0) {}\n${'else if (0) { aim(); }\n'.repeat(count)}`],
  ['a.py', (count: number) => `def aim(): pass\nx = (0\n${'  + aim()\n'.repeat(count)})\n`],
])('a chain in %s gives all of its calls, or says that some may be missing', async (path, chainOf) => {
  const { call, write } = openProject({ [path]: chainOf(1500) });
  const callers = () => call('smart_callers', { symbol_name: 'aim' });
  expect((await callers()).hints.join()).toMatch(new RegExp(`Not analysed[^]*${path}:\\d+ \\(partly parsed\\)`));
  write({ [path]: chainOf(300) });
  const { data, hints } = await callers();
  expect(data.targets[0].totalCalls).toBe(300);
  expect(hints.join()).not.toContain('partly parsed');
});
