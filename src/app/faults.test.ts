// The built server, in a process of its own, while its surroundings fail.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { freePort } from '../testing/cli.js';
import { descendantsOf, isRunning } from '../testing/language-servers.js';
import { type Files, isolatedVariables, temporaryFolder, writeFiles } from '../testing/project.js';

const shop = (caller: string) => ({
  'cart.ts': 'export function total() {}\n',
  'src/pay.ts': `import { total } from '../cart';\nexport function ${caller}() { total(); }\n`,
});
const BULK = Object.fromEntries(
  Array.from({ length: 40 }, (_, file) => [
    `bulk${file}.ts`,
    Array.from({ length: 200 }, (_, at) => `export function step${file}x${at}() {}\n`).join(''),
  ]),
);

/** `mounts` is a shell script, run in a mount namespace of the server's own. */
async function serve(files: Files, mounts?: string) {
  const root = join(temporaryFolder(), 'shop');
  writeFiles(root, files);
  const port = await freePort();
  const env = { ...isolatedVariables(), CODE_RESEARCH_PORT: String(port), TMPDIR: temporaryFolder() };
  const command = [process.execPath, bundledFile('code-research.js'), 'serve', root];
  const [program, ...args] = mounts
    ? ['unshare', '-rm', 'sh', '-ec', `${mounts}; exec "$@"`, 'sh', ...command]
    : command;
  const server = spawn(program!, args, { env, stdio: 'ignore' });
  const exited = once(server, 'exit');
  onTestFinished(async () => void (server.kill('SIGKILL'), await exited));
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/health`), 30_000);

  async function call(tool: string, query: object) {
    const url = `http://127.0.0.1:${port}/tools/call/${tool}?format=text`;
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(query) });
    return `${response.status} ${await response.text()}`;
  }
  return {
    root,
    call,
    callers: () => call('smart_callers', { symbol_name: 'total' }),
    references: () => call('lspFindReferences', { uri: 'cart.ts', symbolName: 'total', lineHint: 1 }),
    grep: () => call('grep_search', { query: 'total' }),
    async expectCleanStop() {
      const children = descendantsOf(server.pid!);
      server.kill();
      expect(await exited).toEqual([0, null]);
      await expect.poll(() => children.filter(({ pid }) => isRunning(pid)), { timeout: 20_000 }).toEqual([]);
    },
  };
}

const tmpfs = (variable: string, options: string) => `mount -t tmpfs -o ${options} none "$${variable}"`;
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

describe.runIf(canMount)('a home', () => {
  test.each([
    ['that is read-only', tmpfs('CODE_RESEARCH_HOME', 'ro')],
    ['that is full', `${tmpfs('CODE_RESEARCH_HOME', 'size=4k')}; echo > "$CODE_RESEARCH_HOME/filler"`],
    ['that fills up during a build', tmpfs('CODE_RESEARCH_HOME', 'size=300k')],
  ])('%s costs no answer', async (_, mounts) => {
    const server = await serve({ ...shop('pay'), ...BULK }, mounts);
    for (const ask of [server.callers, server.references, server.grep]) expect(await ask()).toMatch(/^200 .*pay\(\)/s);
    await server.expectCleanStop();
  });

  test('that is full along with the temporary folder is named, and an index is built once one fits', async () => {
    const mounts = ['CODE_RESEARCH_HOME', 'TMPDIR'].map((variable) => tmpfs(variable, 'size=400k')).join('; ');
    const server = await serve({ ...shop('pay'), ...BULK }, mounts);
    expect(await server.callers()).toMatch(/^503 .*disk is full.*Free some space/);
    expect(await server.grep()).toMatch(/^200 .*pay\(\)/s);
    expect(await server.call('smart_outline', { file_path: 'src/pay.ts' })).toMatch(/^200 .*pay\(\)/s);
    for (const path of Object.keys(BULK)) rmSync(join(server.root, path));
    expect(await server.callers()).toMatch(/^200 .*pay\(\)/s);
    await server.expectCleanStop();
  });
});

describe.skipIf(process.platform === 'win32')('a root', () => {
  test.each<[string, (root: string) => void, boolean]>([
    ['deleted, asked about and made again', (root) => rmSync(root, { recursive: true }), true],
    ['deleted and made again between two calls', (root) => rmSync(root, { recursive: true }), false],
    ['moved away and replaced', (root) => renameSync(root, `${root}.old`), false],
  ])('%s is answered from its new files', async (_, remove, isAsked) => {
    const server = await serve(shop('pay'));
    const questions = [server.callers, server.references, server.grep];
    for (const ask of questions) expect(await ask()).toMatch(/^200 .*pay\(\)/s);
    remove(server.root);
    for (const ask of isAsked ? questions : []) expect(await ask()).toMatch(/^404 .*The root shop no longer exists/);
    writeFiles(server.root, { ...shop('refund'), 'src/more.ts': shop('audit')['src/pay.ts'] });
    for (const ask of questions) {
      const answer = await ask();
      expect(answer).toMatch(/^200 (?=.*refund\(\))(?=.*audit\(\))/s);
      expect(answer).not.toMatch(/pay\(\)|call graph answered/);
    }
    await server.expectCleanStop();
  });
});
