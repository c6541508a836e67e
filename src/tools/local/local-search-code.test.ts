import { execFileSync } from 'node:child_process';
import { symlinkSync, utimesSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dispatch } from '../../registry/dispatch.js';
import { type Files, openProject, temporaryFolder } from '../../testing/project.js';
import { CREDENTIALS_NOTICE } from '../../files/credential-files.js';
import { localSearchCode } from './local-search-code.js';

function open(files: Files) {
  const project = openProject(files);
  const search = (query: object) => project.call('localSearchCode', query);
  return {
    ...project,
    search,
    show: (query: object) => project.text('localSearchCode', query),
    paths: async (query: object) =>
      (await search(query)).data.files.map((file: any) => relative(project.root, file.path).replaceAll(sep, '/')),
    values: async (query: object) =>
      (await search(query)).data.files.flatMap((file: any) => file.matches.map((match: any) => match.value)),
  };
}

const nextCall = (hint = '') => JSON.parse(hint.slice(hint.indexOf('{"')));

test('a match has its place in lines, bytes and characters, and its symbol', async () => {
  const { search, show, root } = open({
    'a.py': '# é\nclass Cart:\n    def total(self):\n        return tax()\ntax()\n',
  });
  const { data } = await search({ pattern: 'tax' });
  expect(data).toMatchObject({ totalMatches: 2, totalFiles: 1, path: root, cwd: root, searchEngine: 'rg' });
  expect(data.files[0].matches[0]).toEqual({
    value: '        return tax()',
    line: 4,
    column: 15,
    location: { byteOffset: 38, byteLength: 3, charOffset: 37, charLength: 3 },
    symbol: 'Cart.total',
  });
  expect(await show({ pattern: 'tax' })).toBe(
    `2 matches in 1 file; paths from ${root}\na.py\nin Cart.total\n4| return tax()\nat top level\n5| tax()`,
  );
});

test('matches on neighbouring lines give one contiguous, exact snippet', async () => {
  const { show, values } = open({ 'a.txt': 'one\nhit a\nhit b\n\nfive\n' });
  const query = { pattern: 'hit', context: 1, includeStats: false };
  expect(await show(query)).toBe('a.txt\n1| one\n2> hit a\n3> hit b\n4|');
  expect(await values(query)).toEqual(['one\nhit a\nhit b', 'hit a\nhit b\n']);
});

test.each([
  [{ pattern: '--force' }, ['run --force; `x`']],
  [{ pattern: '; `x`' }, ['run --force; `x`']],
  [{ pattern: 'foo(', fixedString: true }, ['foo(1)']],
  [{ pattern: 'foo' }, ['foo(1)', 'Foobar']],
  [{ pattern: 'Foo' }, ['Foobar']],
  [{ pattern: 'foo', smartCase: false }, ['foo(1)']],
  [{ pattern: 'FOO', caseInsensitive: true, wholeWord: true }, ['foo(1)']],
  [{ pattern: 'foo', caseInsensitive: true, caseSensitive: true }, ['foo(1)']],
  [{ pattern: 'foo.*r', lineRegexp: true }, ['Foobar']],
  [{ pattern: 'foo', invertMatch: true }, ['run --force; `x`']],
  [{ pattern: '(?<=foo)\\(', perlRegex: true }, ['foo(1)']],
  [{ pattern: 'foo(?!\\()' }, ['Foobar']],
  [{ pattern: '\\)\\nFoo', multiline: true }, ['foo(1)\nFoobar']],
  [{ pattern: '1.*bar', multiline: true, multilineDotall: true }, ['foo(1)\nFoobar']],
  [{ pattern: '1', afterContext: 1 }, ['foo(1)\nFoobar']],
  [{ pattern: '1', mode: 'detailed', afterContext: 0 }, ['run --force; `x`\nfoo(1)']],
  [{ pattern: 'run|bar', passthru: true }, ['run --force; `x`\nfoo(1)', 'Foobar']],
  [{ pattern: 'foo', maxResults: 1, threads: 2, mmap: true, noUnicode: true, debug: true }, ['foo(1)']],
  [{ pattern: 'foo', matchesPerPage: 1, matchPageNumber: 2 }, ['Foobar']],
  [{ pattern: 'foo', mode: 'discovery' }, []],
])('%j', async (query, expected) => {
  expect(await open({ 'a (1)/[id].txt': 'run --force; `x`\nfoo(1)\nFoobar\n' }).values(query)).toEqual(expected);
});

test.each([
  [{ include: '["*.ts"]' }, ['lib/c.ts', 'src/a.ts']],
  [{ include: ['src'] }, ['src/a.ts', 'src/b.py']],
  [{ include: ['*.ts', '!lib'] }, ['src/a.ts']],
  [{ exclude: ['*.py'], excludeDir: ['lib'] }, ['src/a.ts']],
  [{ type: 'py' }, ['src/b.py']],
  [{ path: 'src/b.py' }, ['src/b.py']],
  [{ filesWithoutMatch: true }, ['none.txt']],
  [{ sortReverse: true, maxFiles: 2 }, ['src/b.py', 'src/a.ts']],
  [{ sort: 'modified', filesPerPage: 1 }, ['src/a.ts']],
  [{ showFileLastModified: true, filesPerPage: 2, filePageNumber: 2 }, ['src/a.ts']],
])('files chosen by %j', async (query, expected) => {
  const { paths, root } = open({
    'src/a.ts': 'hit',
    'src/b.py': 'hit',
    'lib/c.ts': 'hit',
    'none.txt': 'x',
    'gen.ts': 'hit',
    '.gitignore': 'gen.ts',
  });
  utimesSync(join(root, 'src/a.ts'), 1, 1);
  expect(await paths({ pattern: 'hit', ...query })).toEqual(expected);
});

test('the text forms', async () => {
  const { show } = open({ 'a.txt': 'x hit hit\n' });
  const query = { pattern: 'hit', includeStats: false };
  expect(await show({ ...query, count: true })).toBe('a.txt (1)');
  expect(await show({ ...query, countMatches: true })).toBe('a.txt (2)');
  expect(await show({ ...query, vimgrepFormat: true })).toBe('a.txt:1:3:x hit hit');
  expect(await show({ ...query, lineNumbers: false })).toBe('a.txt\nx hit hit');
  expect(JSON.parse(await show({ ...query, jsonOutput: true })).totalMatches).toBe(1);
});

test.each([
  [{ pattern: 'foo(' }, /unclosed group[^]*"fixedString":true/],
  [{ pattern: 'a\\nb' }, /"multiline":true/],
  [{ pattern: 'a', type: 'nonesuch' }, /unrecognized file type: nonesuch/],
  [{ pattern: 'a', encoding: 'nonesuch' }, /unknown encoding/],
  [{ pattern: 'a', fixedString: true, perlRegex: true }, /exclude each other/],
  [{ pattern: 'a\0' }, /NUL/],
])('%j is an error that names its cause', async (query, cause) => {
  const reply = await open({ 'a.txt': 'a' }).search(query);
  expect(reply.errorKind).toBe('invalid');
  expect(reply.data.error).toMatch(cause);
});

describe('an empty result', () => {
  const files = {
    '.github/ci.yml': 'one',
    'web/.gitignore': 'out/',
    'web/out/a.js': 'two',
    'blob.x': '\0three',
    '.env': 'four',
  };

  test.each([
    ['one', '.github/ci.yml'],
    ['two', 'web/out/a.js'],
    ['three', 'blob.x'],
  ])('names the filter that hid %s, with a call that finds it', async (pattern, path) => {
    const { search, paths } = open(files);
    const { status, hints } = await search({ pattern });
    expect(status).toBe('empty');
    expect(hints).toEqual([expect.stringContaining(`(${path})`)]);
    expect(await paths(nextCall(hints[0]))).toEqual([path]);
  });

  test('names no filter when none hid a match, and never a credential file', async () => {
    const { search } = open(files);
    expect((await search({ pattern: 'four' })).hints).toEqual([CREDENTIALS_NOTICE]);
    expect((await search({ pattern: 'four', hidden: true, noIgnore: true, include: ['.env'] })).status).toBe('empty');
  });

  const many = Object.fromEntries(Array.from({ length: 150 }, (_, number) => [`src/${number}.c`, 'x']));

  test('tries the binary files of a large tree too', async () => {
    const { hints } = await open({ ...many, 'a.bin': '\0needle' }).search({ pattern: 'needle' });
    expect(hints).toEqual([expect.stringContaining('binary files (a.bin)')]);
  });

  test('says so when rules ignore more than can be tried', async () => {
    const { hints } = await open({ ...many, '.gitignore': '/*' }).search({ pattern: 'absent' });
    expect(hints).toEqual([
      expect.stringMatching(/^Not searched: files that ignore rules hide \(src\).*"noIgnore":true/),
    ]);
  });
});

test('thousands of hits give a bounded page, true totals and a way on', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 40 }, (_, number) => [`d${number % 2}/${number}.txt`, 'hit\n'.repeat(100)]),
  );
  const { search, show } = open(files);
  const { data, hints } = await search({ pattern: 'hit' });
  expect(data).toMatchObject({ totalMatches: 4000, totalFiles: 40, pagination: { totalPages: 4, hasMore: true } });
  expect(data.files[0]).toMatchObject({ matchCount: 100, pagination: { totalMatches: 100, totalPages: 10 } });
  expect((await search(nextCall(hints[0]))).data.pagination.currentPage).toBe(2);
  expect((await search(nextCall(hints[1]))).data.files[0].matches[0].line).toBe(11);
  const small = await show({ pattern: 'hit', max_tokens: 300 });
  expect(small.match(/ of 100 shown/g)).toHaveLength(10);
  expect(small).toContain('Lines not shown in 30 more files:\nd0/26.txt (100)');
  expect(await show({ pattern: 'hit', filePageNumber: 2 })).toContain('Most matches: d0 2000, d1 2000');
});

test('a hit in a one-line bundle is a short window', async () => {
  const [value] = await open({ 'a.min.js': `${'é;'.repeat(500_000)}needle${';b'.repeat(500_000)}` }).values({
    pattern: 'needle',
  });
  expect(value).toMatch(/^\.\.\..*needle.*\.\.\.$/);
  expect(value).toHaveLength(200);
});

test('secrets are masked, even where only part of one is shown', async () => {
  const { show, values } = open({ 'a.yml': 'password: k9xk9xk9xk9xk9x\nsecret: |\n  one\n  two\n  k9x\n' });
  expect(await values({ pattern: 'k9x' })).toEqual([]);
  expect(await values({ pattern: '^password: .|^  ' })).toEqual([
    'password: [REDACTED-PASSWORD]',
    ...Array(3).fill('  [REDACTED-SECRET]'),
  ]);
  expect(await show({ pattern: '.$', matchContentLength: 12 })).not.toContain('k9');
});

test.each([
  ['CRLF', Buffer.from('one\r\nle café\r\n')],
  ['a byte order mark', Buffer.from('\ufeffone\nle café\n')],
  ['UTF-16', Buffer.from('\ufeffone\r\nle café\r\n', 'utf16le')],
  ['UTF-16, big end first', Buffer.from('\ufeffone\nle café\n', 'utf16le').swap16()],
  ['Latin-1', Buffer.from('one\nle café\n', 'latin1')],
])('a file saved with %s is searched like a clean one', async (_form, bytes) => {
  const { values } = open({ 'a.txt': bytes, 'b.txt': 'le cafe\n' });
  expect(await values({ pattern: 'caf[é]$' })).toEqual(['le café']);
  expect(await values({ pattern: '^one$' })).toEqual(['one']);
  expect(await values({ pattern: 'one\nle', fixedString: true, path: 'a.txt' })).toEqual(['one\nle café']);
});

test('another encoding can be named', async () => {
  const { values } = open({ 'a.txt': Buffer.from([0x93, 0xfa, 0x96, 0x7b]) });
  expect(await values({ pattern: '日', encoding: 'shift_jis' })).toEqual(['日本']);
});

test('followed links stay inside the root and away from credentials', async () => {
  const { paths, search, root } = open({ 'real/a.txt': 'hit', '.env': 'hit' });
  symlinkSync(temporaryFolder({ 'b.txt': 'hit' }), join(root, 'out'));
  symlinkSync('real', join(root, 'alias'));
  symlinkSync('..', join(root, 'real/loop'));
  symlinkSync('.env', join(root, 'settings'));
  expect(await paths({ pattern: 'hit' })).toEqual(['real/a.txt']);
  expect(await paths({ pattern: 'hit', followSymlinks: true })).toEqual(['alias/a.txt', 'real/a.txt']);
  expect((await search({ pattern: 'hit', path: 'out' })).errorKind).toBe('forbidden');
});

test('an index changes no result', async () => {
  const { call, paths, write } = open({
    'a.ts': 'rareName',
    '.hid/b.ts': 'rareName',
    '.kept': 'rareName',
    '.gitignore': '!.kept',
    'c.ts': '',
  });
  await call('smart_index');
  for (const query of [{}, {}, { exclude: ['c.ts'] }])
    expect(await paths({ pattern: 'rareName', ...query })).toEqual(['.kept', 'a.ts']);
  expect((await call('localSearchCode', { pattern: 'absent[z-a]' })).errorKind).toBe('invalid');
  write({ 'c.ts': 'rareName' });
  expect(await paths({ pattern: 'rareName', hidden: true, include: ['*.ts'] })).toEqual(['.hid/b.ts', 'a.ts', 'c.ts']);
});

test.skipIf(process.platform !== 'linux')('cancelling a search ends ripgrep', async () => {
  const { services } = open({ 'a.txt': `${'a'.repeat(22)}!b\n`.repeat(100_000) });
  const pattern = `^(a|aa)+(?=b)|${process.pid}`;
  const isRunning = () => execFileSync('ps', ['-ww', '-eo', 'args='], { encoding: 'utf8' }).includes(pattern);
  const client = new AbortController();
  const options = { services, caller: { isOwner: false }, form: 'data', signal: client.signal } as const;
  const reply = dispatch(localSearchCode, { pattern, perlRegex: true }, options);
  await expect.poll(isRunning, { timeout: 10_000 }).toBe(true);
  client.abort();
  expect((await reply).errorKind).toBe('cancelled');
  await expect.poll(isRunning).toBe(false);
});

test('brackets in a glob match a class of characters, and themselves', async () => {
  const { call } = openProject({ 'app/[id]/a.ts': 'x', 'app/i/a.ts': 'x', 'app/[[...all]]/a.ts': 'x' });
  const folders = async (filter: object) =>
    (await call('localSearchCode', { pattern: 'x', ...filter })).data.files.map(({ path }: any) =>
      path.split(sep).at(-2),
    );
  expect(await folders({ include: ['app/[id]/*'] })).toEqual(['[id]', 'i']);
  expect(await folders({ include: ['app/[[...all]]/*.ts'] })).toEqual(['[[...all]]']);
  expect(await folders({ excludeDir: ['[id]'] })).toEqual(['[[...all]]']);
});

test('an empty answer says that credential files were left out, whatever they hold', async () => {
  const { text } = openProject({ '.env': 'API_KEY=1', 'src/a.ts': '' });
  const notice = 'Not searched: files that may hold credentials';
  expect(await text('localSearchCode', { pattern: 'API_KEY' })).toContain(notice);
  expect(await text('grep_search', { query: 'absent' })).toContain(notice);
  expect(await text('localFindFiles', { name: '.env' })).toContain(notice);
  expect(await text('localSearchCode', { pattern: 'API_KEY', path: 'src' })).not.toContain(notice);
  expect(await text('localSearchCode', { pattern: 'API_KEY', include: ['*.ts'] })).not.toContain(notice);
});

test('a first page that is too long for its budget gets fewer files, and the next page skips none', async () => {
  const names = Array.from({ length: 10 }, (_, number) => `f${number}.txt`);
  const { text } = openProject(Object.fromEntries(names.map((name) => [name, name.padEnd(190, 'x')])));
  let reply = await text('localSearchCode', { pattern: 'x', max_tokens: 300 });
  const seen: string[] = [];
  for (;;) {
    seen.push(...reply.match(/^f\d.txt(?=\n1\|)/gm)!);
    const next = /Next page: localSearchCode (.*)/.exec(reply)?.[1];
    if (!next) break;
    reply = await text('localSearchCode', JSON.parse(next));
  }
  expect(seen).toEqual(names);
});

test('a file that gave up matches to share a page is offered whole, not a match at a time', async () => {
  const content = (last: string) => `${'x'.repeat(190)}${last}\n`.repeat(8);
  const { text } = openProject({ 'a.txt': content('a'), 'b.txt': content('b'), 'c.txt': content('c') });
  const reply = await text('localSearchCode', { pattern: 'x', max_tokens: 300 });
  const next = JSON.parse(/More of one file: localSearchCode (.*)/.exec(reply)![1]!);
  expect((await text('localSearchCode', next)).match(/^\d\| x/gm)).toHaveLength(8);
});
