import { chmodSync, mkdirSync, symlinkSync, utimesSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openProject, temporaryFolder } from '../../testing/project.js';

function open() {
  const project = openProject({
    '.env': 'x',
    'run.sh': '',
    'src/App.ts': 'x'.repeat(2048),
    'src/core/(a).py': 'x',
    'web/.gitignore': 'out/',
    'web/out/a.js': 'x',
  });
  const { root } = project;
  mkdirSync(join(root, 'void'));
  symlinkSync(temporaryFolder({ 'far.ts': 'x' }), join(root, 'link'));
  chmodSync(join(root, 'run.sh'), 0o750);
  utimesSync(join(root, 'src/App.ts'), 1, 1);
  return project;
}

const HAS_MODES = process.platform !== 'win32';

const manyFiles = Object.fromEntries(
  Array.from({ length: 1100 }, (_, number) => [`f${number}.txt`, number === 999 ? 'xx' : '']),
);

describe('localFindFiles', () => {
  test.each([
    [{ type: 'file' }, ['run.sh', 'src/App.ts', 'src/core/(a).py', 'web/.gitignore']],
    [{ type: 'd', maxDepth: 1, minDepth: 0 }, ['', 'src', 'void', 'web']],
    [{ type: 'l' }, ['link']],
    [{ pattern: '*.{ts,js}' }, ['src/App.ts']],
    [{ name: '*.js', noIgnore: true }, ['web/out/a.js']],
    [{ path: 'web/out' }, ['web/out/a.js']],
    [{ name: 'x', names: '["(a).py", "*.sh"]' }, ['run.sh', 'src/core/(a).py']],
    [{ iname: 'app.*' }, ['src/App.ts']],
    [{ name: 'src/**/*.ts' }, ['src/App.ts']],
    [{ pathPattern: '*/core/*' }, ['src/core/(a).py']],
    [{ regex: '.*/[[:upper:]]p+\\.(ts|js)' }, ['src/App.ts']],
    [{ regex: '.*(a)\\.\\(py\\|rb\\)', regexType: 'posix-basic' }, ['src/core/(a).py']],
    [{ minDepth: 2, excludeDir: ['core', 'web'] }, ['src/App.ts']],
    [{ modifiedBefore: '1m' }, ['src/App.ts']],
    [{ modifiedWithin: '1h', accessedWithin: '1d', path: 'src', type: 'f' }, ['src/core/(a).py']],
    [{ sizeGreater: '1k', sizeLess: '1M' }, ['src/App.ts']],
    ...(HAS_MODES
      ? [
          [{ permissions: '750' }, ['run.sh']],
          [{ permissions: '-u+x', type: 'f' }, ['run.sh']],
          [{ executable: true, readable: true, writable: true, type: 'f' }, ['run.sh']],
        ]
      : []),
    [{ empty: true }, ['run.sh', 'void']],
    [{ type: 'f', showFileLastModified: true, filesPerPage: 3, filePageNumber: 2 }, ['src/App.ts']],
    [{ type: 'f', charOffset: 1, charLength: 20 }, ['src/App.ts']],
  ])('%j', async (query, expected) => {
    const { call, root } = open();
    const { data } = await call('localFindFiles', query);
    expect(data.files.map(({ path }: any) => relative(root, resolve(root, path)).replaceAll(sep, '/'))).toEqual(
      expected,
    );
  });

  test('paths start as given, and the text is one short row each', async () => {
    const { call, text, root } = open();
    expect((await call('localFindFiles', { path: 'src', name: '*.ts' })).data.files).toEqual([
      { path: join('src', 'App.ts'), type: 'file', size: 2048, permissions: expect.stringMatching(/^6\d\d$/) },
    ]);
    expect(await text('localFindFiles', { name: '*.sh' })).toBe(
      `1 entry in ${root}\nrun.sh 0B${HAS_MODES ? ' 750' : ''}`,
    );
  });

  test('an empty result names what ignore rules hid', async () => {
    expect(await open().text('localFindFiles', { name: '*.js' })).toMatch(
      /ignore rules hide \(web\/out\/\).*"noIgnore":true/,
    );
  });

  test('a limit is taken after sorting and leaves the total true', async () => {
    const { data } = await openProject(manyFiles).call('localFindFiles', { sortBy: 'size', maxResults: 1 });
    expect(data).toMatchObject({ totalFiles: 1100, files: [{ path: expect.stringMatching(/f999.txt$/) }] });
  });

  test.each([{ modifiedWithin: 'today' }, { regex: '(' }, { path: 'run.sh' }, { minDepth: 3, maxDepth: 1 }])(
    '%j is refused',
    async (query) => {
      expect((await open().call('localFindFiles', query)).errorKind).toBe('invalid');
    },
  );
});

describe('localViewStructure', () => {
  test('lists a tree with true totals, and says what it left out', async () => {
    const { data, hints } = await open().call('localViewStructure', { depth: 2 });
    expect(data.structuredOutput.split('\n')).toEqual([
      '[LINK] link',
      '[FILE] run.sh (0B) .sh',
      '[DIR]  src/',
      '  [FILE] src/App.ts (2.0KB) .ts',
      '  [DIR]  src/core/',
      '[DIR]  void/',
      '[DIR]  web/',
    ]);
    expect(data).toMatchObject({ totalFiles: 3, totalDirectories: 4, totalSize: 2048 });
    expect(hints).toEqual([
      '"hidden": true adds web/.gitignore.',
      '"noIgnore": true adds what ignore rules hide: web/out/.',
    ]);
  });

  test.each([
    [{ directoriesOnly: true, reverse: true, limit: 2 }, '[DIR]  web/\n[DIR]  void/'],
    [{ recursive: true, extensions: ['ts'], humanReadable: false }, '  [FILE] src/App.ts (2048B) .ts'],
    [
      { recursive: true, pattern: 'APP', showFileLastModified: true },
      '  [FILE] src/App.ts (2.0KB) .ts 1970-01-01T00:00:01.000Z',
    ],
    [{ path: 'web', showHidden: true, filesOnly: true }, '[FILE] .gitignore (4B)'],
    [{ path: 'src', sortBy: 'time', entriesPerPage: 1 }, '[DIR]  core/'],
    [
      { pattern: '*.SH', details: true },
      expect.stringMatching(`^\\[FILE\\] run.sh \\(0B\\) .sh ${HAS_MODES ? 750 : 666} \\d{4}-`),
    ],
    [{ charLength: 5 }, '[LINK] link'],
  ])('%j', async (query, expected) => {
    expect((await open().call('localViewStructure', query)).data.structuredOutput).toEqual(expected);
  });

  test('a large folder is paged unasked, and a page shrinks to the budget', async () => {
    const { call, text } = openProject(manyFiles);
    expect((await call('localViewStructure')).data.pagination).toMatchObject({ totalEntries: 1100, totalPages: 55 });
    const small = await text('localViewStructure', { entriesPerPage: 500, max_tokens: 300 });
    expect(small).toContain(`"entriesPerPage":${small.match(/\[FILE\]/g)?.length},"entryPageNumber":2`);
  });
});

test.each([
  ['localSearchCode', { pattern: 'x' }, 'path'],
  ['localGetFileContent', {}, 'path'],
  ['localFindFiles', {}, 'path'],
  ['localViewStructure', {}, 'path'],
  ['grep_search', { query: 'x' }, 'paths'],
  ['read_file', {}, 'path'],
])('%s stays inside the root and out of credential files', async (tool, query, field) => {
  const { call, root } = open();
  for (const path of [`${root}2/x`, '../x', 'link/far.ts', '.env']) {
    expect((await call(tool, { ...query, [field]: path })).errorKind).toBe('forbidden');
  }
});
