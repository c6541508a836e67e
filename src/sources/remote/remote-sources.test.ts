import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { dispatch } from '../../registry/dispatch.js';
import { tarball, zipFile } from '../../testing/archives.js';
import { openGitHub, problem, sample } from '../../testing/github.js';
import { hintedCall } from '../../testing/hints.js';
import { contextOf } from '../../testing/indexed-project.js';
import { temporaryFolder } from '../../testing/project.js';
import { npmPages, openRegistry, simplePages } from '../../testing/registries.js';
import { findTool } from '../../tools/catalog.js';
import { cache } from '../../files/cache/cache.js';
import { locate } from '../locate.js';
import { formatSpec, parseRemoteTarget } from './spec.js';

const code = (body: string) => `function prime() { return '${body}'; }\nfunction start() { prime(); }\n`;
const pump = (url: string) =>
  npmPages(url, 'pump', {
    '1.0.0': { files: { 'lib/a.js': code('one') } },
    '2.0.0': { files: { 'lib/a.js': code('two'), 'lib/b.js': 'b', '.env': 'KEY=k9x' } },
  });
const TARBALL = '/pump/-/2.0.0.tgz';
const read = (path: string) => ['localGetFileContent', { path }] as const;
const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .sort();

test.each([
  ['npm:@a/b', 'npm:@a/b', ''],
  ['npm:@a/b@^1.2/lib/x.js', 'npm:@a/b@^1.2', 'lib/x.js'],
  ['npm:a@1.0.0::lib/x.js::A::f', 'npm:a@1.0.0', 'lib/x.js'],
  ['pypi:My_.Pkg[fast]==1.0::pkg', 'pypi:my-pkg@1.0', 'pkg'],
  ['github:Acme/Pump.git/src', 'github:acme/pump', 'src'],
  ['github:acme/pump@fix/Seal::src', 'github:acme/pump@fix/Seal', 'src'],
  [`github:acme/pump@${'a'.repeat(40)}/src`, 'github:acme/pump@aaaaaaaaaaaa', 'src'],
])('%s is in %s', (target, source, path) => {
  const parsed = parseRemoteTarget(target)!;
  expect([formatSpec(parsed.spec), parsed.path]).toEqual([source, path]);
});

test.each(['npm:', 'npm:..', 'npm:a?b', 'npm:a@..', 'pypi:-x', 'github:acme', 'github:../user'])(
  '%s is refused',
  (target) => {
    expect(() => parseRemoteTarget(target)).toThrow(/like|Write/);
  },
);

describe('a package as a source', () => {
  test('is downloaded once, for calls at once and after a restart, and is never trusted', async () => {
    const { call, requests, restart, services } = await openRegistry(pump, {}, { config: { trusted: ['/'] } });
    const [first] = await Promise.all([call(...read('npm:pump::lib/a.js')), call(...read('npm:pump@2::lib/b.js'))]);
    expect(first).toMatchObject({ data: { content: code('two') }, hints: ['This is npm:pump@2.0.0.'] });
    expect(requests.filter(({ path }) => path === TARBALL)).toHaveLength(1);
    await restart();
    requests.length = 0;
    const context = contextOf(services);
    for (const target of [first.data.path, 'npm:pump@2.0.0']) {
      expect((await locate(target, context)).root).toMatchObject({ name: 'npm:pump@2.0.0', trusted: false });
    }
    expect(requests).toEqual([]);
  });

  test.each(['npm:pump::*.js', 'npm:pump/lib/*.js', 'npm:pump::li'])('grep_search looks in it for %s', async (path) => {
    const { call } = await openRegistry(pump, { 'lib/a.js': code('local') });
    const { data } = await call('grep_search', { query: 'prime', path });
    expect(data.results).toMatchObject([{ identifier: 'npm:pump@2.0.0::lib/a.js' }]);
  });

  test('with no version, it is the one installed', async () => {
    const { call, root } = await openRegistry(pump, {
      'node_modules/pump/package.json': '{"name":"pump","version":"1.0.0"}',
    });
    expect(await call(...read('npm:pump::lib/a.js'))).toMatchObject({
      data: { content: code('one') },
      hints: [`This is npm:pump@1.0.0, the version installed in ${root}.`],
    });
    expect((await call(...read('npm:pump@latest::lib/a.js'))).data.content).toBe(code('two'));
  });

  test('identifiers, hints and paths from a reply lead back into it, not to a local namesake', async () => {
    const { call, text, services } = await openRegistry(pump, { 'lib/a.js': code('local') });
    const { data, hints } = await call('smart_search', { query: 'prime', path: 'npm:pump' });
    expect(data.results[0].identifier).toBe('npm:pump@2.0.0::lib/a.js::prime');
    expect(await text(...read(data.results[0].identifier))).toContain("'two'");
    expect(await text(...hintedCall(hints, 'smart_unfold')!)).toContain("'two'");
    const elsewhere = await call('smart_unfold', { file_path: 'npm:pump::lib/b.js', symbol_name: 'prime' });
    expect(await text(...hintedCall(elsewhere.hints, 'smart_unfold')!)).toContain("'two'");
    expect(await text(...read('lib/a.js'))).toContain("'local'");
    expect(await text(...read('lib/b.js'))).toContain('This is npm:pump@2.0.0::lib/b.js');
    const stranger = { services, caller: { isOwner: true }, form: 'data' as const };
    expect((await dispatch(findTool('localGetFileContent')!, { path: 'lib/b.js' }, stranger)).errorKind).toBe(
      'not_found',
    );
  });

  test.each(['npm:pump::.env', 'npm:pump::../source.json', 'npm:pump/../../../../config.json'])(
    '%s is refused',
    async (path) => {
      expect((await (await openRegistry(pump)).call(...read(path))).errorKind).toBe('forbidden');
    },
  );

  test('no ignore rule hides its files: not its own, nor one above the cache, nor a global one', async () => {
    const home = temporaryFolder({ '.git/HEAD': '', '.gitignore': '*', '.ignore': 'dist', 'git/ignore': '*.js' });
    const files = {
      '.gitignore': 'dist',
      '.rgignore': '*',
      '.code-research.json': '{"ignore":["*"]}',
      'dist/.ignore': '*',
      'dist/a.js': code('x'),
    };
    const variables = { CODE_RESEARCH_HOME: join(home, 'state'), XDG_CONFIG_HOME: home };
    const { text } = await openRegistry((url) => npmPages(url, 'pump', { '1.0.0': { files } }), {}, { variables });
    for (const path of ['npm:pump', 'npm:pump::dist']) {
      expect(await text('localSearchCode', { pattern: 'prime', path })).toMatch(
        /^This is npm:pump@1.0.0.\n2 matches in 1 file/,
      );
      expect(await text('smart_search', { query: 'prime', path })).toContain('dist/a.js:1');
    }
  });

  test('a slow download reports progress, outlives the call, and is picked up by the next', async () => {
    const { pages, services, call, requests } = await openRegistry(
      pump,
      {},
      { config: { remoteSources: { waitSeconds: 0 } } },
    );
    const { body } = pages[TARBALL] as { body: Buffer };
    let finish: (() => void) | undefined;
    pages[TARBALL] = (_, response) => {
      response.write(body.subarray(0, 50));
      finish = () => void response.end(body.subarray(50));
    };
    const onProgress = vi.fn();
    const [tool, query] = read('npm:pump::lib/b.js');
    const reply = await dispatch(findTool(tool)!, query, {
      services,
      caller: { isOwner: false },
      form: 'text',
      onProgress,
    });
    expect(reply.text).toMatch(/Not ready yet. Downloading npm:pump@2.0.0.*repeat this call/);
    expect(onProgress).toHaveBeenCalled();
    await vi.waitFor(() => finish!(), 30_000);
    await vi.waitFor(async () => expect((await call(tool, query)).data.content).toBe('b'), 30_000);
    expect(requests.filter(({ path }) => path === TARBALL)).toHaveLength(1);
  });

  test('a broken connection is retried from the start', async () => {
    const { pages, call } = await openRegistry(pump);
    const whole = pages[TARBALL] as { body: Buffer };
    pages[TARBALL] = (_, response) => {
      pages[TARBALL] = whole;
      response.write(whole.body.subarray(0, 50), () => response.destroy());
    };
    expect((await call(...read('npm:pump::lib/b.js'))).data.content).toBe('b');
  });

  test('it is kept while in use, evicted with the cache afterwards, and fetched again when missed', async () => {
    const { call, restart, services } = await openRegistry(pump, {}, { config: { cache: { maxMegabytes: 1e-6 } } });
    const { cwd } = (await call(...read('npm:pump::lib/b.js'))).data;
    await services.get(cache).trim();
    expect(existsSync(cwd)).toBe(true);
    rmSync(dirname(cwd), { recursive: true });
    expect((await call(...read('npm:pump::lib/b.js'))).data.content).toBe('b');
    await restart();
    await services.get(cache).trim();
    expect(existsSync(cwd)).toBe(false);
  });
});

describe('unpacking', () => {
  const serve = (file: string, bytes: Buffer, config?: object) =>
    openRegistry(() => simplePages('pump', { [file]: bytes }), {}, { config });

  test('a download that does not match its digest is discarded', async () => {
    const { pages, call, services } = await openRegistry(pump);
    pages[TARBALL] = { body: tarball({ 'package/lib/a.js': 'evil' }) };
    expect((await call(...read('npm:pump::lib/a.js'))).data.error).toMatch(
      /does not match its published sha512 digest/,
    );
    expect(filesUnder(services.environment.cacheFolder).join()).not.toMatch(/a\.js|archive/);
  });

  test('links and escapes are skipped and named, and nothing is executable', async () => {
    const outside = temporaryFolder({ 'secret.txt': 'k9x' });
    const { call } = await serve(
      'pump-1.0.tar.gz',
      tarball({
        'pump-1.0/ok.py': 'ok',
        'pump-1.0/out': { symlink: outside },
        'pump-1.0/out/planted.txt': 'x',
        'pump-1.0/hard': { hardlink: join(outside, 'secret.txt') },
        'pump-1.0/../../up.txt': 'x',
        'pump-1.0/..\\..\\back.txt': 'x',
        [join(outside, 'absolute.txt')]: 'x',
        'pump-1.0/.git/config': 'x',
      }),
    );
    const { data, hints } = await call(...read('pypi:pump::ok.py'));
    expect(filesUnder(dirname(data.cwd))).toEqual([
      '.git',
      '.rgignore',
      'remote-source',
      'remote-source/ok.py',
      'remote-source/out',
      'remote-source/out/planted.txt',
      'source.json',
    ]);
    expect(filesUnder(outside)).toEqual(['secret.txt']);
    expect(statSync(data.path).mode & 0o111).toBe(0);
    expect(hints[0]).toMatch(/^Skipped in pypi:pump@1.0, as links or unsafe names: out, hard, .* and 3 more/);
    expect((await call(...read('pypi:pump::hard'))).data.error).toContain('was skipped');
  });

  test("a wheel's links are skipped, and one with an escape is refused", async () => {
    const wheel = 'pump-1.0-py3-none-any.whl';
    const linked = await serve(wheel, zipFile({ 'pump/é.py': 'ok', 'pump/out': { symlink: '/' } }));
    expect(filesUnder((await linked.call(...read('pypi:pump::pump/é.py'))).data.cwd)).toEqual(['pump', 'pump/é.py']);
    const escaping = await serve(wheel, zipFile({ '../up.py': 'x' }));
    expect((await escaping.call(...read('pypi:pump::up.py'))).data.error).toContain('cannot be unpacked');
  });

  test("a wheel's files come whole at any size, but not past the size that they state", async () => {
    const wheel = 'pump-1.0-py3-none-any.whl';
    const { call } = await serve(wheel, zipFile({ 'big.py': 'x\n'.repeat(1e6), 'empty.py': '' }));
    expect((await call(...read('pypi:pump::big.py'))).data.totalLines).toBe(1e6);
    const lying = zipFile({ 'a.py': 'x'.repeat(5000) });
    lying.writeUInt32LE(10, lying.indexOf('PK\x01\x02') + 24);
    expect((await (await serve(wheel, lying)).call(...read('pypi:pump::a.py'))).data.error).toContain(
      'cannot be unpacked',
    );
  });

  const many = Object.fromEntries(
    Array.from({ length: 50 }, (_, number) => [`top/${number}.py`, `${number}`.repeat(999)]),
  );
  test.each([
    ['garbage', Buffer.from('Not an archive. '.repeat(100))],
    ['cut short', tarball(many).subarray(0, 600)],
  ])('an archive that is %s is an error, not a smaller source', async (_, bytes) => {
    const { call } = await serve('pump-1.0.tar.gz', bytes);
    expect((await call(...read('pypi:pump::0.py'))).data.error).toContain('cannot be unpacked');
  });

  describe.each([
    ['pump-1.0.tar.gz', tarball(many)],
    ['pump-1.0.zip', zipFile(many)],
  ])('%s', (file, bytes) => {
    test.each([{ maxFiles: 49 }, { maxUnpackedMegabytes: 0.05 }, { maxDownloadMegabytes: 0.0005 }])(
      'is refused past %j',
      async (limit) => {
        const { call, services } = await serve(file, bytes, { remoteSources: limit });
        const reply = await call(...read('pypi:pump::0.py'));
        expect(reply).toMatchObject({
          errorKind: 'too_large',
          data: { error: expect.stringContaining(Object.keys(limit)[0]!) },
        });
        expect(filesUnder(services.environment.cacheFolder).join()).not.toContain('draft');
      },
    );
  });
});

describe('a repository as a source', () => {
  test('a branch is pinned to a commit, is looked up again later, and outlasts an outage', async () => {
    let head: string | undefined = 'a'.repeat(40);
    const { call, requests } = await openGitHub({
      '/repos/{owner}/{repo}/commits/{ref}': ({ params }) => {
        if (params.ref !== 'fix/seal') return { status: 422, body: sample('validation-error') };
        return head
          ? { body: head, headers: { 'content-type': 'application/vnd.github.sha; charset=utf-8' } }
          : problem(503, 'Down');
      },
      '/repos/{owner}/{repo}/git/trees/{tree_sha}': { body: { sha: 'a', truncated: false, tree: [] } },
      '/repos/{owner}/{repo}/tarball/{ref}': ({ params }) => ({
        status: 302,
        headers: { location: `/api/v3/repos/o/r/contents/${params.ref}` },
      }),
      '/repos/{owner}/{repo}/contents/{path}': ({ params }) => ({
        body: tarball({ 'acme-pump-1/a.txt': params.path![0]! }),
      }),
    });
    const later = () => vi.setSystemTime(Date.now() + 61_000);
    const branch = read('github:acme/pump@fix/seal::a.txt');
    try {
      expect(await call(...branch)).toMatchObject({
        data: { content: 'a' },
        hints: ['This is github:acme/pump@aaaaaaaaaaaa.'],
      });
      head = 'b'.repeat(40);
      later();
      expect((await call(...branch)).data.content).toBe('b');
      head = undefined;
      later();
      expect((await call(...branch)).hints[0]).toMatch(/^Used github:acme\/pump@bbbbbbbbbbbb, and could not check/);
    } finally {
      vi.useRealTimers();
    }
    requests.length = 0;
    expect((await call(...read(`github:acme/pump@${'a'.repeat(40)}::a.txt`))).data.content).toBe('a');
    expect(requests).toEqual([]);
    expect((await call(...read('github:acme/pump@gone::a.txt'))).data.error).toContain(
      'no branch, tag or commit "gone"',
    );
  });
});

test('a call that names a thousand packages does not ask the registry for each', async () => {
  const { call, requests } = await openRegistry(() => ({}));
  const paths = Array.from({ length: 1000 }, (_, at) => `npm:pump${at}`);
  expect((await call('grep_search', { query: 'rate', paths })).data.error).toMatch(/at most 50 remote sources/);
  expect(new Set(requests.map(({ path }) => /pump\d+/.exec(path)![0])).size).toBeLessThanOrEqual(50);
});
