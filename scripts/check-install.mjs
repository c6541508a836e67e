// Installs the last commit outside the checkout by every documented route, and searches with each copy on each Node.js.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkout } from './build-state.mjs';

const NODE_MAJORS = [20, 24];

const scratch = mkdtempSync(join(tmpdir(), 'code-research-install-'));
const run = (command, args, options) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: ['pipe', 'pipe', 'inherit'], ...options });
const npm = (cwd, ...args) => run('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { cwd });

function folderWith(name, files = { 'package.json': '{"private":true}' }) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, file), text);
  return folder;
}

/** The folder of a Node.js of this major version: the running one, or the build published on npm. */
function nodeFolder(major) {
  if (process.versions.node.startsWith(`${major}.`)) return dirname(process.execPath);
  const folder = folderWith(`node-${major}`);
  const name = `node-${process.platform === 'darwin' && process.arch === 'arm64' ? 'bin-' : ''}${process.platform}-${process.arch}`;
  npm(folder, 'install', '--ignore-scripts', `${name}@${major}`);
  return join(folder, 'node_modules', name, 'bin');
}

/** Each route's folder of bins. */
function installEveryWay() {
  const clone = join(scratch, 'clone');
  run('git', ['clone', '--quiet', checkout, clone]);
  // The plugin's launcher installs and builds a fresh clone, with nothing on stdout but its answer.
  assert.match(run(join(clone, 'bin/code-research'), ['--version']), /^[\d.]+\n$/);

  const packed = folderWith('packed', {});
  npm(clone, 'pack', '--pack-destination', packed);
  const tarball = join(packed, readdirSync(packed)[0]);
  const [fromTarball, fromGit, prefix] = [folderWith('from tarball'), folderWith('from-git'), folderWith('global', {})];
  npm(fromTarball, 'install', '--ignore-scripts', tarball);
  npm(fromGit, 'install', `git+${pathToFileURL(clone)}`);
  npm(scratch, 'install', '--global', '--prefix', prefix, tarball);
  return {
    'plugin clone': join(clone, 'bin'),
    'npm pack': join(fromTarball, 'node_modules/.bin'),
    'git URL': join(fromGit, 'node_modules/.bin'),
    'global install': join(prefix, 'bin'),
  };
}

async function checkCopy(bins, node, cwd) {
  const env = {
    ...process.env,
    PATH: [node, process.env.PATH].join(delimiter),
    CODE_RESEARCH_HOME: mkdtempSync(join(scratch, 'home-')),
    CODE_RESEARCH_PORT: '0',
    CODE_RESEARCH_EMBEDDINGS: 'off',
  };
  const cli = (...args) => run(join(bins, 'code-research'), args, { cwd, env });
  try {
    const [url] = /http:\/\/[^,]+/.exec(cli('up'));
    assert.match(cli('search', 'retry delay'), /retry\.ts:1 function retryDelayMs/);
    const reply = await fetch(`${url}/tools/call/localSearchCode`, {
      method: 'POST',
      body: '{"pattern":"1000","path":"."}',
    });
    assert.equal((await reply.json()).data.totalMatches, 1);
    for (const file of ['', 'assets/main.js']) assert.equal((await fetch(`${url}/${file}`)).status, 200);
    const input = '{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"make-plan"}}\n';
    assert.match(run(join(bins, 'code-research'), ['mcp'], { cwd, env, input }), /# Make a plan/);
    return JSON.parse(cli('doctor', '--json')).find(({ part }) => part === 'Node.js').detail;
  } finally {
    cli('stop');
  }
}

try {
  const project = folderWith('project', { 'retry.ts': 'export function retryDelayMs() { return 1000; }\n' });
  const routes = installEveryWay();
  for (const major of NODE_MAJORS) {
    const node = nodeFolder(major);
    for (const [route, bins] of Object.entries(routes)) {
      const version = await checkCopy(bins, node, project);
      assert.ok(version.startsWith(`${major}.`), `${route} ran on ${version}`);
      console.log(`ok: ${route}, Node.js ${version}`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
