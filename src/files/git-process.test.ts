import { expect, test, vi } from 'vitest';
import { openRepository } from '../testing/git.js';
import { launcher } from './launching/launcher.js';

test.each([0, 1, 2])('a call whose git is killed at step %i is run again', async (step) => {
  const { services, text } = openRepository({ 'a.ts': 'export function alpha() {}\n' });
  const programs = services.get(launcher);
  const run = programs.run.bind(programs);
  let started = 0;
  vi.spyOn(programs, 'run').mockImplementation((program, ...rest) =>
    /git(\.exe)?$/i.test(program.command) && started++ === step
      ? Promise.resolve({ exitCode: null, stderr: '' })
      : run(program, ...rest),
  );
  expect(await text('history', { file_path: 'a.ts' })).toContain('a.ts: 1 commit');
  expect(started).toBeGreaterThan(step + 1);
});
