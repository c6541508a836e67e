// Lets `npm start` and `npm test` work on a fresh clone, and after a pull that changes dependencies.
import { spawnSync } from 'node:child_process';
import { lstatSync, statSync } from 'node:fs';

const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

const isStale = modifiedAt('node_modules/.package-lock.json') < modifiedAt('package-lock.json');

if (isStale && lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
  // `npm ci` would empty the folder that it leads to, which belongs to another checkout.
  console.error('node_modules is a link, and may be out of date. Run "npm ci" in the checkout that it leads to.');
} else if (isStale) {
  const npm = [process.env.npm_execpath, 'ci', '--ignore-scripts', '--include=dev'];
  process.exitCode = spawnSync(process.execPath, npm, { stdio: ['ignore', 2, 2] }).status ?? 1;
}
