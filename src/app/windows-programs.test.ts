// How Windows finds and starts programs, played on any system.
import { ChildProcess } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { runProgram } from '../files/launching/run-program.js';
import { findGitHubToken } from '../github/settings.js';
import { readEnvironment } from '../platform/environment.js';
import { findExecutables } from '../platform/executables.js';
import { freePort } from '../testing/cli.js';
import { openForServers } from '../testing/language-servers.js';
import { temporaryFolder } from '../testing/project.js';
import { describeTakenPort } from './port-holder.js';

const PYTHON = { 'a.py': 'def rate(): pass\nrate()\n' };
const RATE = { uri: 'a.py', symbolName: 'rate', lineHint: 2 };

// `which` chooses its rules as it loads.
beforeAll(async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  await import('which');
  platform.mockRestore();
});

function folderOfPrograms(...names: string[]) {
  const folder = temporaryFolder(Object.fromEntries(names.map((name) => [name, ''])));
  for (const name of names) chmodSync(join(folder, name), 0o755);
  return folder;
}

/** Notes every program that this process starts. Like Node.js on Windows, it throws at a batch file. */
function watchLaunches(refused = /\.(bat|cmd)$/i) {
  const launches: { file: string; cwd?: string; windowsHide?: boolean; detached?: boolean }[] = [];
  const prototype = ChildProcess.prototype as any;
  const { spawn } = prototype;
  prototype.spawn = function (options: any) {
    launches.push(options);
    if (refused.test(options.file)) throw Object.assign(new Error('spawn EINVAL'), { code: 'EINVAL' });
    return spawn.call(this, options);
  };
  onTestFinished(() => void (prototype.spawn = spawn));
  return launches;
}

test("a repository's own git.exe is not found, though Windows looks in the working folder first", async () => {
  const [repository, installed] = [folderOfPrograms('git.exe'), folderOfPrograms('git.exe')];
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(repository);
  onTestFinished(() => cwd.mockRestore());
  const { default: which } = await import('which');
  expect(which.sync('git', { path: installed }).toLowerCase()).toBe(join(repository, 'git.exe').toLowerCase());
  const found = await findExecutables(['git'], readEnvironment({ PATH: installed }));
  expect(new Set(found.map((path) => join(path, '..')))).toEqual(new Set([installed]));
});

test('a program that is started by its bare name is started away from the project', async () => {
  const launches = watchLaunches(/./);
  await describeTakenPort(await freePort());
  await findGitHubToken(readEnvironment({})).catch(() => undefined);
  expect(launches.map(({ cwd }) => cwd ?? process.cwd())).toEqual(Array(2).fill(expect.not.toBeOneOf([process.cwd()])));
});

test("pyenv-win's batch files are passed over, and a Python that cannot start costs no answer", async () => {
  const PATH = [folderOfPrograms('python.bat', 'python3.bat'), folderOfPrograms('python.exe')].join(delimiter);
  const project = openForServers(PYTHON);
  const { variables } = project.services.environment;
  for (const name of Object.keys(variables)) if (/^path$/i.test(name)) variables[name] = PATH;
  const launches = watchLaunches(/python3?\.\w+$/i);
  expect(await project.places('lspGotoDefinition', RATE)).toEqual(['a.py:1']);
  const pythons = launches.map(({ file }) => basename(file).toLowerCase()).filter((name) => name.startsWith('python'));
  expect(pythons).toEqual(['python.exe']);
});

// The shared server has no console, so Windows would open a window for each program that has one.
test('every program is started hidden, or with no console', async () => {
  const project = openForServers(PYTHON, { variables: { PATH: folderOfPrograms('python.exe') } });
  const launches = watchLaunches();
  await project.call('grep_search', { query: 'rate' });
  await project.call('lspGotoDefinition', RATE);
  await project.call('query_artifact_metadata', { statement: 'SELECT 1' });
  await findGitHubToken(project.services.environment);
  const program = { command: process.execPath, args: ['-v'], folder: project.root, variables: {} };
  await runProgram(program, () => undefined, new AbortController().signal);
  expect(launches.length).toBeGreaterThanOrEqual(6);
  expect(launches.filter(({ windowsHide, detached }) => !windowsHide && !detached)).toEqual([]);
});
