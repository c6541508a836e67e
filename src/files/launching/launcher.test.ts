import { describe, expect, onTestFinished, test } from 'vitest';
import { Launcher } from './launcher.js';
import type { OnOutput } from './run-program.js';

const node = (script: string) => ({ command: process.execPath, args: ['-e', script], folder: '.', variables: {} });
const FOREVER = 'console.log(JSON.stringify([process.pid, process.ppid])); setInterval(() => {}, 1000)';

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function open(maxBytes: number) {
  const launcher = new Launcher(maxBytes);
  onTestFinished(() => launcher.close());
  const controller = new AbortController();
  const run = (program: ReturnType<typeof node>, onOutput: OnOutput = () => {}) =>
    launcher.run(program, onOutput, controller.signal);
  const startEndless = () =>
    new Promise<{ exit: ReturnType<typeof run>; pid: number; parent: number }>((resolve) => {
      const exit = run(node(FOREVER), (chunk) =>
        resolve({ exit, pid: JSON.parse(chunk)[0], parent: JSON.parse(chunk)[1] }),
      );
    });
  return { launcher, controller, run, startEndless };
}

describe.each([
  ['directly', Infinity],
  ['through the helper', 0],
])('%s', (_way, maxBytes) => {
  test('output arrives whole and in order, with the exit code', async () => {
    let output = '';
    const script = 'process.stdout.write("é订".repeat(200000)); console.error("note"); process.exitCode = 2';
    expect(await open(maxBytes).run(node(script), (chunk) => (output += chunk))).toEqual({
      exitCode: 2,
      stderr: 'note\n',
    });
    expect(output).toBe('é订'.repeat(200_000));
  });

  test('a program that cannot start is a rejection', async () => {
    await expect(open(maxBytes).run({ ...node(''), command: '/no/such/program' })).rejects.toThrow('ENOENT');
  });

  test('cancelling kills the program', async () => {
    const { controller, startEndless } = open(maxBytes);
    const { exit, pid } = await startEndless();
    controller.abort();
    expect([(await exit).exitCode, isAlive(pid)]).toEqual([null, false]);
  });
});

test('the helper and its programs end with the server', async () => {
  const { launcher, startEndless } = open(0);
  const { pid, parent } = await startEndless();
  launcher.close();
  await expect.poll(() => [isAlive(pid), isAlive(parent)], { timeout: 20_000 }).toEqual([false, false]);
});

test('a killed helper fails its runs, leaves no program behind, and is replaced', async () => {
  const { run, startEndless } = open(0);
  const { exit, pid, parent } = await startEndless();
  process.kill(parent, 'SIGKILL');
  expect((await exit).exitCode).toBeNull();
  await expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
  expect((await run(node(''))).exitCode).toBe(0);
});
