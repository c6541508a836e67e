import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { pool } from '../lsp/pool.js';
import { projectOf } from '../lsp/project.js';
import { locate } from '../sources/locate.js';
import { contextOf, openIndexedProject } from '../testing/indexed-project.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as () => void;

async function isCollected(reference: WeakRef<object>) {
  for (let round = 0; round < 5; round++) await setImmediate().then(() => collect());
  return reference.deref() === undefined;
}

test("a language server's answer is not kept", async () => {
  const context = contextOf(openIndexedProject({ 'a.ts': 'const a = 1;' }).services);
  const project = await projectOf(await locate('a.ts', context), context);
  const ask = async () => new WeakRef(await context.services.get(pool).use(project, context, async () => ({})));
  const first = await ask();
  await ask();
  expect(await isCollected(first)).toBe(true);
});

test('the facts of a replaced file last only as long as a call holds the file', async () => {
  const { index, write } = openIndexedProject({ 'a.ts': 'function before() {}' });
  const open = await index();
  const held = [open.file('a.ts')!];
  const facts = new WeakRef(open.facts(held[0]!)!);
  write({ 'a.ts': 'function after() {}' });
  await index();
  expect(open.facts(held.pop()!)!.symbols[0]!.name).toBe('before');
  expect(await isCollected(facts)).toBe(true);
});
