import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Pace } from '../platform/pace.js';
import { trail } from '../registry/trail.js';
import { graphOf } from '../snapshot/graphs.js';
import { readAhead } from '../snapshot/read-ahead.js';
import { locate } from '../sources/locate.js';
import { contextOf } from '../testing/indexed-project.js';
import { openProject, writeFiles } from '../testing/project.js';
import { serveProject } from '../testing/server.js';

vi.mock('../snapshot/read-ahead.js', { spy: true });

const maker = (type: string) => `from shapes import *\ndef make_shape(): return ${type}()\n`;
const files = {
  'shapes.py': `class Box:\n  def area_of(self): pass\nclass Cube(Box):\n  def area_of(self): pass\nclass Disc:\n  def area_of(self): pass\n`,
  'make.py': maker('Box'),
  'use.py': 'from make import make_shape\ndef report():\n  make_shape().area_of()\n',
};

test('a pause resolves the project, leaves no trace, and an edit to another file still changes a call', async () => {
  const { root, state, send } = await serveProject(files, { warmsUp: true });
  const callers = async (symbol_name: string) =>
    (await send('/tools/call/smart_callers?format=text', { body: { symbol_name } })).text;
  expect(await callers('Disc.area_of')).toContain('no calls');
  await expect.poll(() => vi.mocked(readAhead).mock.settledResults[0]?.type, { timeout: 50_000 }).toBe('fulfilled');
  expect(state.services.get(trail).visibleTo({ isOwner: true })).toHaveLength(1);
  writeFiles(root, { 'make.py': maker('Disc') });
  expect(await callers('Disc.area_of')).toContain('use.py:3');
  expect(await callers('Box.area_of')).toContain('no calls');
});

test('replies are the same however much was read ahead', async () => {
  const [warm, cold] = [openProject(files), openProject(files)];
  const context = contextOf(warm.services);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom('Box', 'Cube', 'Disc', 'dict'), fc.nat(12), async (type, slices) => {
      for (const { write } of [warm, cold]) write({ 'make.py': maker(type) });
      const graph = await graphOf(await locate(undefined, context), context);
      const signal = { throwIfAborted: () => expect(slices--).toBeGreaterThan(0) } as unknown as AbortSignal;
      await readAhead(graph, new Pace(signal, -1)).catch(() => undefined);
      for (const [tool, symbol_name] of [
        ['smart_callers', 'area_of'],
        ['smart_callees', 'report'],
      ] as const)
        expect(await warm.text(tool, { symbol_name })).toBe(await cold.text(tool, { symbol_name }));
    }),
    { seed: 3, numRuns: 15 },
  );
});
