// Lets `npm start` and `npm test` work on a fresh clone, and after a pull that changes dependencies.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json')) {
  const npm = [process.env.npm_execpath, 'ci', '--ignore-scripts', '--include=dev'];
  process.exitCode = spawnSync(process.execPath, npm, { stdio: ['ignore', 2, 2] }).status ?? 1;
}
