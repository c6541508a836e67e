import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFolder } from '../src/platform/package-info.js';
import { temporaryFolder } from '../src/testing/project.js';

test('npm ci runs for a stale checkout, but never through a link to the packages of another', () => {
  const cwd = temporaryFolder({ 'package-lock.json': '{}', 'npm.js': 'console.log("installing")' });
  const env = { ...process.env, npm_execpath: join(cwd, 'npm.js') };
  const script = join(packageFolder, 'scripts/ensure-installed.mjs');
  const run = () => spawnSync(process.execPath, [script], { cwd, env, encoding: 'utf8' });
  expect(run().stderr).toBe('installing\n');
  symlinkSync(temporaryFolder(), join(cwd, 'node_modules'), 'junction');
  expect(run()).toMatchObject({ status: 0, stderr: expect.stringMatching(/^node_modules is a link/) });
});
