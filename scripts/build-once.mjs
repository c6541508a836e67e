// Installs and builds a plugin's clone. Of several that start together, one builds and the others wait.
import { exec } from 'node:child_process';
import { mkdirSync, rmSync, utimesSync } from 'node:fs';
import { clearInterval, setInterval } from 'node:timers';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { buildMarker, checkout, isBuilt, modifiedAt } from './build-state.mjs';

const HEARTBEAT_MS = 1000;
const ABANDONED_MS = 15_000;

function claimBuild() {
  const lastBeat = modifiedAt(buildMarker);
  if (lastBeat && Date.now() - lastBeat > ABANDONED_MS) rmSync(buildMarker, { recursive: true, force: true });
  // A recursive mkdir returns a path only to the one process that made the folder.
  return mkdirSync(buildMarker, { recursive: true }) !== undefined;
}

async function build() {
  const heartbeat = setInterval(() => utimesSync(buildMarker, new Date(), new Date()), HEARTBEAT_MS);
  try {
    // Through a shell, because npm is a .cmd file on Windows.
    await promisify(exec)('npm run build', { cwd: checkout, windowsHide: true });
    rmSync(buildMarker, { recursive: true });
  } catch (error) {
    console.error(`code-research: "npm run build" failed in ${checkout}.\n${error.message}`);
    process.exitCode = 1;
  } finally {
    clearInterval(heartbeat);
  }
}

while (!isBuilt() && !process.exitCode) await (claimBuild() ? build() : setTimeout(HEARTBEAT_MS));
