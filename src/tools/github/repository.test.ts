import { describe, expect, test } from 'vitest';
import { openGitHub, problem, type Routes, sample } from '../../testing/github.js';
import { hintedCall } from '../../testing/hints.js';

const repo = 'acme/pump';
const REPOSITORY = { '/repos/{owner}/{repo}': { body: sample('full-repository', { default_branch: 'master' }) } };

describe('githubGetFileContent', () => {
  const big = Array.from({ length: 120_000 }, (_, line) => `line ${line + 1} é`).join('\n');
  const files: Record<string, Buffer> = {
    'src/a b#.ts': Buffer.from('// Keep me.\nconst a = 1;\nconst b = 2;\n'),
    'wide.ts': Buffer.from('\ufeffconst é = 1;\r\n', 'utf16le'),
    'big.txt': Buffer.from(big, 'latin1'),
    'logo.png': Buffer.from([137, 0, 0, 1]),
    'empty.ts': Buffer.alloc(0),
    link: Buffer.from('KEY=k9x'),
  };
  const routes: Routes = {
    ...REPOSITORY,
    '/repos/{owner}/{repo}/commits/{ref}': ({ params }) =>
      params.ref === 'master' ? { body: 'a'.repeat(40) } : { status: 422, body: sample('validation-error') },
    '/repos/{owner}/{repo}/commits': { body: [sample('commit', { commit: { author: { name: 'Ann' } } })] },
    '/repos/{owner}/{repo}/contents/{path}': ({ params: { path }, query, headers }) => {
      const bytes = files[path!];
      if (path === 'src') return { body: [] };
      if (!bytes || (query.ref ?? 'master') !== 'master') return problem(404, 'Not Found');
      if (headers.accept!.includes('raw'))
        return { body: bytes, headers: { 'content-type': 'text/plain; charset=utf-8' } };
      const content = bytes.length > 2 ** 20 ? '' : bytes.toString('base64');
      return { body: sample('content-file', { path: path === 'link' ? '.env' : path, size: bytes.length, content }) };
    },
  };

  test('gives exact content, a range or a match', async () => {
    const { call, text } = await openGitHub(routes);
    const query = { owner: 'acme', repo: 'pump', path: '/src/a b#.ts' };
    expect((await call('githubGetFileContent', query)).data).toMatchObject({
      ...query,
      path: 'src/a b#.ts',
      branch: 'HEAD',
      content: files['src/a b#.ts']!.toString(),
      lastModifiedBy: 'Ann',
    });
    expect(await text('githubGetFileContent', { ...query, startLine: 3 })).toBe(
      'acme/pump@HEAD src/a b#.ts:3-3 of 3 lines\n3| const b = 2;',
    );
    expect((await call('githubGetFileContent', { ...query, matchString: 'absent' })).status).toBe('empty');
    expect(await text('githubGetFileContent', { repo, path: 'wide.ts' })).toContain('1| const é = 1;');
    expect(await text('githubGetFileContent', { repo, path: 'empty.ts' })).toContain('the file is empty');
  });

  test('a file over 1 MB is fetched raw, and comes in pages', async () => {
    const { call, text } = await openGitHub(routes);
    expect(await text('githubGetFileContent', { repo, path: 'big.txt', matchString: 'LINE 119999 ' })).toContain(
      '119999> line 119999 é',
    );
    const first = await call('githubGetFileContent', { repo, path: 'big.txt' });
    const second = await call(...hintedCall(first.hints, 'Next page')!);
    expect(second.data.startLine).toBe(first.data.endLine + 1);
    expect(big.startsWith(first.data.content + second.data.content)).toBe(true);
  });

  test('a missing main falls back to the default branch, and says so', async () => {
    const { call } = await openGitHub(routes);
    const reply = await call('githubGetFileContent', { repo, path: 'wide.ts', branch: 'main' });
    expect(reply).toMatchObject({ data: { branch: 'master' }, hints: [expect.stringContaining('no branch main')] });
  });

  test.each([
    [{ path: 'wide.ts', branch: 'v9' }, 'not_found'],
    [{ path: 'none.ts', branch: 'master' }, 'not_found'],
    [{ path: 'src' }, 'invalid'],
    [{ path: 'logo.png' }, 'invalid'],
    [{ path: '../../../user' }, 'invalid'],
    [{ path: 'a', repo: '../user' }, 'invalid'],
    [{ path: 'config/.env' }, 'forbidden'],
    [{ path: 'link' }, 'forbidden'],
  ])('%j is %s', async (query, errorKind) => {
    expect((await (await openGitHub(routes)).call('githubGetFileContent', { repo, ...query })).errorKind).toBe(
      errorKind,
    );
  });
});

describe('githubViewRepoStructure', () => {
  const trees: Record<string, string[]> = {
    master: ['.env', 'README.md', '__proto__/', 'src/'],
    ['__proto__']: ['x.js'],
    src: ['a.ts', 'deep/'],
    deep: ['b.ts'],
  };
  const entriesOf = (sha: string, isRecursive: boolean, prefix = ''): object[] =>
    trees[sha]!.flatMap((entry) => {
      const name = entry.replace('/', '');
      const below = isRecursive && name !== entry ? entriesOf(name, true, prefix + entry) : [];
      return [{ path: prefix + name, sha: name, type: name === entry ? 'blob' : 'tree' }, ...below];
    });
  const routes = (isTruncated: (recursive: boolean) => boolean): Routes => ({
    ...REPOSITORY,
    '/repos/{owner}/{repo}/git/trees/{tree_sha}': ({ params: { tree_sha: sha }, query }) => {
      if (!trees[sha!]) return problem(404, 'Not Found');
      const [all, truncated] = [entriesOf(sha!, 'recursive' in query), isTruncated('recursive' in query)];
      return { body: sample('git-tree', { truncated, tree: truncated ? all.slice(0, 2) : all }) };
    },
  });

  test.each([false, true])('lists the same when the recursive tree is truncated: %s', async (truncates) => {
    const { text } = await openGitHub(routes((recursive) => recursive && truncates));
    expect(await text('githubViewRepoStructure', { repo, depth: 2 })).toBe(
      [
        'acme/pump@master: 3 files, 3 folders',
        './: __proto__/, src/, README.md',
        '__proto__/: x.js',
        'src/: deep/, a.ts',
        'hint: Skipped 1 that may hold credentials.',
      ].join('\n'),
    );
  });

  test('says so when even one level is truncated', async () => {
    const { text } = await openGitHub(routes(() => true));
    expect(await text('githubViewRepoStructure', { repo })).toMatch(/at least 1 file[^]*Cut short/);
  });

  test('lists a folder by pages, from the default branch if the named one is missing', async () => {
    const { call } = await openGitHub(routes(() => false));
    const { data, hints } = await call('githubViewRepoStructure', {
      repo,
      branch: 'gone',
      path: 'src/',
      depth: 2,
      entriesPerPage: 2,
    });
    expect(data).toMatchObject({
      branch: 'master',
      path: 'src',
      structure: { '.': { files: ['a.ts'], folders: ['deep'] } },
      summary: { totalFiles: 2, totalFolders: 1, truncated: false },
      pagination: { currentPage: 1, totalPages: 2, hasMore: true, entriesPerPage: 2, totalEntries: 3 },
    });
    expect(hints[0]).toContain('no branch gone');
    expect((await call(...hintedCall(hints, 'Next page')!)).data.structure).toEqual({ deep: { files: ['b.ts'] } });
    expect((await call('githubViewRepoStructure', { repo, path: 'nope' })).errorKind).toBe('not_found');
  });
});
