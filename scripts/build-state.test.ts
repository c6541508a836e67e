import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFolder } from '../src/platform/package-info.js';
import { gitIn } from '../src/testing/git.js';
import { temporaryFolder, writeFiles } from '../src/testing/project.js';

const own = (path: string) => [path, readFileSync(join(packageFolder, path), 'utf8')];

test.each([
  ['src/tools/deep/tool.ts', 'rebuilt'],
  ['package.json', 'rebuilt'],
  ['package-lock.json', 'rebuilt'],
  ['tsdown.config.ts', 'rebuilt'],
  ['README.md', 'as it was'],
])("after a pull that changes %s, a plugin's build is %s", (path, outcome) => {
  const origin = temporaryFolder({
    ...Object.fromEntries(['bin/code-research', 'scripts/build-state.mjs'].map(own)),
    'scripts/build-once.mjs': `import { writeFileSync } from 'node:fs'; writeFileSync('dist/code-research.js', 'console.log("rebuilt")');`,
    [path]: '{}',
    'package.json': '{"type":"module"}',
  });
  const { git, commit } = gitIn(origin);
  git('init', '--quiet');
  commit();
  const cwd = temporaryFolder();
  git('clone', '--quiet', origin, cwd);
  writeFiles(cwd, { 'node_modules/.keep': '', 'dist/code-research.js': 'console.log("as it was")' });
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const name of readdirSync(cwd, { recursive: true, encoding: 'utf8' }))
    utimesSync(join(cwd, name), yesterday, yesterday);

  writeFiles(origin, { [path]: '{"type":"module"}\n' });
  commit();
  gitIn(cwd).git('fetch', '--quiet');
  gitIn(cwd).git('merge', '--quiet', '--ff-only');
  expect(spawnSync(process.execPath, ['bin/code-research'], { cwd, encoding: 'utf8' }).stdout).toBe(`${outcome}\n`);
});
