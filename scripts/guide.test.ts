import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { bundledFile } from '../src/platform/package-info.js';
import { openCli } from '../src/testing/cli.js';
import { temporaryFolder } from '../src/testing/project.js';

const GUIDE = 'docs/GUIDE.md';
const CONSOLE_BLOCK = /(?<=```console\n)[^]*?(?=```)/g;
const WHO = { NAME: 'You', EMAIL: 'you@example.test', DATE: '2027-01-04T12:00:00Z' };

/** `npm test -- scripts/guide -u` writes the current output into the guide. */
test.skipIf(process.platform === 'win32')(
  "the guide's commands print what it shows",
  async () => {
    const { root, variables } = await openCli();
    const shop = join(root, 'shop');
    cpSync('examples/shop', shop, { recursive: true });
    const bin = temporaryFolder();
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${bundledFile('code-research.js')}" "$@"\n`;
    writeFileSync(join(bin, 'code-research'), launcher, { mode: 0o755 });
    const people = ['AUTHOR', 'COMMITTER'].flatMap((role) =>
      Object.entries(WHO).map(([field, value]) => [`GIT_${role}_${field}`, value]),
    );
    const git = { ...Object.fromEntries(people), GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
    const env = { ...variables, ...git, PATH: bin + delimiter + variables.PATH };
    const outputOf = (command: string) =>
      new Promise<string>((resolve) =>
        execFile('sh', ['-c', command], { cwd: shop, env }, (_error, stdout, stderr) => resolve(stdout + stderr)),
      );

    const guide = readFileSync(GUIDE, 'utf8');
    const sessions: string[] = [];
    for (const [block] of guide.matchAll(CONSOLE_BLOCK)) {
      let session = '';
      for (const [line, command] of block.matchAll(/^\$ (.*)\n/gm)) session += line + (await outputOf(command!));
      sessions.push(session.replaceAll(shop, '/home/you/shop'));
    }
    expect(sessions.join('')).not.toContain('Error:');
    await expect(guide.replace(CONSOLE_BLOCK, () => sessions.shift()!)).toMatchFileSnapshot(join('..', GUIDE));
  },
  120_000,
);
