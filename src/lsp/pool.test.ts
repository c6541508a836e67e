import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { upstreams } from '../platform/upstreams.js';
import { descendantsOf, isRunning, openForServers, openScripted, placesIn } from '../testing/language-servers.js';
import { temporaryFolder } from '../testing/project.js';
import { listLanguageServers } from './servers/choose.js';

const PATIENT = { timeout: 30_000 };
const files = {
  'a.ts': 'export function rate() {}\nrate();\n',
  'a.py': 'def rate(): pass\nrate()\n',
};
const inTypeScript = { uri: 'a.ts', symbolName: 'rate', lineHint: 1 };
const inPython = { uri: 'a.py', symbolName: 'rate', lineHint: 1 };

const pidsOf = (pattern: RegExp, ancestor = process.pid) =>
  descendantsOf(ancestor).flatMap(({ pid, command }) => (pattern.test(command) ? [pid] : []));
const startsIn = (file: string) => readFileSync(file, 'utf8').trim().split('\n').map(Number);

/** These watch processes through `ps`. */
const withoutPs = process.platform === 'win32';

describe.skipIf(withoutPs)('keeping servers', () => {
  test('one server answers calls made at once, and the calls after them', async () => {
    const project = openForServers(files);
    await Promise.all([1, 2, 3].map(() => project.places('lspFindReferences', inTypeScript)));
    const [first, ...others] = pidsOf(/tsc --lsp/);
    project.write({ 'b.ts': "import { rate } from './a';\n" });
    await project.places('lspGotoDefinition', inTypeScript);
    expect(others).toEqual([]);
    expect(pidsOf(/tsc --lsp/)).toEqual([first]);
  });

  test('an idle server stops, and the next call starts another', async () => {
    const project = openForServers(files, { config: { lsp: { idleSeconds: 0.05 } } });
    await project.places('lspFindReferences', inTypeScript);
    await expect.poll(() => pidsOf(/tsc --lsp|kill -s/), PATIENT).toEqual([]);
    expect(await project.places('lspFindReferences', inTypeScript)).toEqual(['a.ts:1', 'a.ts:2']);
  });

  test('past the cap, the least recently used server makes way', async () => {
    const project = openForServers(files, { config: { lsp: { maxServers: 1 } } });
    await project.places('lspFindReferences', inTypeScript);
    await project.places('lspFindReferences', inPython);
    await expect.poll(() => pidsOf(/tsc --lsp/), PATIENT).toEqual([]);
    expect(pidsOf(/pyright/)).toHaveLength(1);
  });

  test('SIGKILL to our process leaves no server behind, nor anything that a server started', async () => {
    const project = openScripted(files, 'clings');
    const env = { ...project.services.environment.variables, CODE_RESEARCH_SERVER: 'off' };
    const bin = bundledFile('code-research.js');
    const product = spawn(process.execPath, [bin, 'mcp', '--toolset', 'all'], { cwd: project.root, env });
    onTestFinished(() => void product.kill('SIGKILL'));
    const send = (message: object) => product.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    const clientInfo = { name: 'test', version: '1' };
    send({ id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
    [inTypeScript, inPython].forEach((query, at) => {
      send({ id: at + 1, method: 'tools/call', params: { name: 'lspFindReferences', arguments: query } });
    });
    let replies = '';
    product.stdout.on('data', (chunk) => (replies += chunk));
    await expect.poll(() => replies.match(/2 references to rate/g), PATIENT).toHaveLength(2);
    const pids = pidsOf(/./, product.pid);
    expect(pidsOf(/tsc --lsp|^sleep/, product.pid)).toHaveLength(2);

    product.kill('SIGKILL');
    await once(product, 'exit');
    await expect.poll(() => pids.filter(isRunning), PATIENT).toEqual([]);
  });
});

describe('failing servers', () => {
  test.skipIf(withoutPs)('a server that was killed is replaced, and the answer is whole', async () => {
    const project = openForServers(files);
    await project.places('lspFindReferences', inTypeScript);
    process.kill(pidsOf(/tsc --lsp/)[0]!, 'SIGKILL');
    expect(await project.places('lspFindReferences', inTypeScript)).toEqual(['a.ts:1', 'a.ts:2']);
  });

  test('a server that keeps crashing is restarted a bounded number of times, and never reads as no references', async () => {
    const project = openScripted(files, 'crashes');
    project.config.save('upstreams', { lsp: { delayMs: 0, openMs: 600_000 } });
    const replies = [];
    for (let call = 0; call < 5; call++) replies.push(await project.call('lspFindReferences', inPython));

    for (const { data } of replies) expect([data.lspMode, placesIn(data)]).toEqual(['fallback', ['a.py:1', 'a.py:2']]);
    expect(replies[0]!.hints[0]).toContain('exited with code 3');
    expect(replies[4]!.hints[0]).toContain('circuit breaker is open');
    expect(startsIn(project.starts)).toHaveLength(9);
    expect(project.services.get(upstreams).health().lsp?.state).toBe('open');
  });

  test.skipIf(withoutPs)('a server that dies under a live wrapper is found out and replaced', async () => {
    const wrapper = join(temporaryFolder({ wrapper: '#!/bin/sh\n"$@"\nsleep 600\n' }), 'wrapper');
    chmodSync(wrapper, 0o755);
    const project = openForServers(files, { config: { lsp: { hangSeconds: 3 } } });
    const { path } = (await listLanguageServers(project.services))[0]!;
    project.config.save('languageServers', {
      '.ts': { command: wrapper, args: [path, '--lsp', '--stdio'], languageId: 'typescript' },
    });
    project.trust();
    await project.places('lspFindReferences', inTypeScript);
    const [wrapperPid] = pidsOf(/wrapper/);
    process.kill(descendantsOf(wrapperPid!)[0]!.pid, 'SIGKILL');

    expect(await project.places('lspFindReferences', inTypeScript)).toEqual(['a.ts:1', 'a.ts:2']);
    expect(isRunning(wrapperPid!)).toBe(false);
  });

  test.each([
    ['goes-blank', 'cannot resolve rate', {}],
    ['chatters', 'not the protocol', {}],
    ['hangs', 'still loading', { waitSeconds: 0.5 }],
    ['loads-forever', 'still loading', { waitSeconds: 0.5 }],
  ])('when a server %s, the call graph answers and says why', async (behaviour, reason, settings) => {
    const project = openScripted(files, behaviour, settings);
    const { data, hints } = await project.call('lspFindReferences', inPython);
    expect([data.lspMode, placesIn(data)]).toEqual(['fallback', ['a.py:1', 'a.py:2']]);
    expect(hints[0]).toContain(reason);
  });
});

describe('the protocol', () => {
  test('an answer given while loading began again is thrown away, as is "content modified"', async () => {
    expect(await openScripted(files, 'reloads').places('lspFindReferences', inPython)).toEqual(['a.py:1', 'a.py:2']);
  });

  test('every request of a server is answered, and edits are declined', async () => {
    const { data } = await openScripted(files, 'asks').call('lspHover', inPython);
    expect(JSON.parse(data.contents)).toEqual([[null, null], null, null, null, false, 1, -32601]);
  });
});
