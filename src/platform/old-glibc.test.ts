import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCli } from '../testing/cli.js';
import { temporaryFolder } from '../testing/project.js';
import { packageFolder } from './package-info.js';

/** As the loader of RHEL 8 refuses SQLite's binary. */
const REFUSAL = `const open = process.dlopen;
process.dlopen = (module, file, ...rest) => {
  if (!file.includes('sqlite')) return open(module, file, ...rest);
  const message = "/lib64/libm.so.6: version \`GLIBC_2.29' not found (required by " + file + ')';
  throw Object.assign(new Error(message), { code: 'ERR_DLOPEN_FAILED' });
};`;

test.each(['linux-x64', 'linux-arm64'])("SQLite's binary for %s needs the glibc that the README names", (system) => {
  const binary = `node_modules/@photostructure/sqlite/prebuilds/${system}/@photostructure+sqlite.glibc.node`;
  const needs = [...readFileSync(join(packageFolder, binary), 'latin1').matchAll(/GLIBC_2\.(\d+)/g)];
  const newest = Math.max(...needs.map(([, minor]) => Number(minor)));
  expect(readFileSync(join(packageFolder, 'README.md'), 'utf8')).toContain(`glibc 2.${newest} or later`);
});

test('on an older glibc, text search and reading work, and what needs the index says why it does not', async () => {
  const preload = join(temporaryFolder({ 'refusal.cjs': REFUSAL }), 'refusal.cjs');
  const variables = { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` };
  const { run } = await openCli({ 'cart.py': 'def total():\n    pass\n' }, { variables });
  expect(await run(['grep', 'total'])).toMatchObject({ code: 0, stdout: expect.stringContaining('cart.py') });
  expect((await run(['call', 'read_file', '{"path":"cart.py"}'])).stdout).toContain('def total');
  const cause = /needs glibc 2\.29.*container/;
  expect((await run(['explore', 'total'])).stderr).toMatch(cause);
  expect((await run(['outline', 'cart.py'])).stderr).toMatch(cause);
  expect((await run(['doctor'])).stdout).toMatch(cause);
});
