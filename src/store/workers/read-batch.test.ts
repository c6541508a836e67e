import { expect, test } from 'vitest';
import { openIndexedProject } from '../../testing/indexed-project.js';

test('only a file that was read and had nothing to mask is clean, also after a restart', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const { index, restart, write } = openIndexedProject({
    'plain.ts': 'export const one = 1;\n',
    'secret.ts': `export const token = '${token}';\n`,
    'yarn.lock': `${token}\n`,
    'z.lock': 'one\n',
  });
  const cleanPaths = async () => (await index()).files().flatMap(({ path, isClean }) => (isClean ? path : []));
  expect(await cleanPaths()).toEqual(['plain.ts', 'z.lock']);
  write({ 'plain.ts': `export const one = '${token}';\n`, 'secret.ts': 'export const token = 1;\n' });
  expect(await cleanPaths()).toEqual(['secret.ts', 'z.lock']);
  await restart();
  expect(await cleanPaths()).toEqual(['secret.ts', 'z.lock']);
});
