import { describe, expect, test } from 'vitest';
import { repositoryLink } from '../../packages/repository-link.js';
import { zipFile } from '../../testing/archives.js';
import { openProject } from '../../testing/project.js';
import { npmPages, openRegistry, registryVariables, serveRegistry, simplePages } from '../../testing/registries.js';

const pump = (url: string) =>
  npmPages(url, '@acme/pump', {
    '1.2.0': { deprecated: 'Use 2.' },
    '2.0.0': {
      description: 'Pumps.',
      main: 'index.js',
      license: { type: 'of an old shape' },
      author: { name: 'Ann' },
      dependencies: { seal: '^1' },
      repository: { url: 'git+ssh://git@github.com/acme/tools.git', directory: 'packages/pump' },
    },
  });

describe('npm', () => {
  test('an exact name gives the repository, the folder and the installed version, from one small request', async () => {
    const installed = { 'node_modules/@acme/pump/package.json': '\ufeff{"name":"@acme/pump","version":"1.2.0"}' };
    const { call, text, requests } = await openRegistry(pump, installed);
    expect((await call('packageSearch', { name: '@acme/pump' })).data).toMatchObject({
      totalFound: 1,
      packages: [{ path: '@acme/pump', version: '2.0.0', owner: 'acme', repo: 'tools', mainEntry: 'index.js' }],
    });
    expect(requests.map(({ path }) => path)).toEqual(['/@acme%2fpump/latest']);
    expect(await text('packageSearch', { name: '@acme/pump', npmFetchMetadata: true })).toMatchInlineSnapshot(`
      "@acme/pump@2.0.0 (2024-05-01) Pumps.
        installed: 1.2.0
        repository: https://github.com/acme/tools, folder packages/pump
        main: index.js
        author: Ann
        dependencies: seal ^1
      hint: Its code: give explore, or any local tool, the path "npm:@acme/pump@1.2.0"."
    `);
  });

  test('a range, a deprecation and a miss', async () => {
    const { text, call } = await openRegistry(pump);
    expect(await text('packageSearch', { name: '@acme/pump@^1' })).toMatch(
      /^@acme\/pump@1.2.0\n {2}deprecated: Use 2./,
    );
    expect(await text('packageSearch', { name: '@acme/pump@3.0.0' })).toMatch(/no version 3.0.0.*latest is 2.0.0/);
    expect(await call('packageSearch', { name: 'nope' })).toMatchObject({
      status: 'empty',
      hints: [expect.stringContaining('Search instead')],
    });
  });

  test('words are searched for, with the true total', async () => {
    const objects = ['@acme/pump', 'unpublished'].map((name) => ({ package: { name, version: '2.0.0' } }));
    const { call, requests } = await openRegistry((url) => ({
      ...pump(url),
      '/-/v1/search': { body: { total: 77, objects } },
    }));
    const { data } = await call('packageSearch', { name: 'water pump&size=1', searchLimit: 3 });
    expect(requests[0]!.query).toEqual({ text: 'water pump&size=1', size: '3' });
    expect(data).toMatchObject({ totalFound: 77, packages: [{ directory: 'packages/pump' }] });
  });

  test.each([
    [503, 'upstream', 3],
    [429, 'rate_limited', 1],
    [401, 'forbidden', 1],
  ])('HTTP %i is no miss', async (status, errorKind, attempts) => {
    const { call, requests } = await openRegistry(() => ({ '/pump/latest': { status } }));
    expect((await call('packageSearch', { name: 'pump' })).errorKind).toBe(errorKind);
    expect(requests).toHaveLength(attempts);
  });

  test("follows the user's settings, never the project's, and keeps a token to its own host", async () => {
    const store = await serveRegistry(pump);
    const [own, general, planted] = await Promise.all([
      serveRegistry((url) => ({ ...pump(store.url), ...npmPages(url, '@acme/moved', { '1.0.0': {} }) })),
      serveRegistry((url) => npmPages(url, 'seal', { '1.0.0': {} })),
      serveRegistry(() => ({})),
    ]);
    store.pages['/moved'] = own.pages['/@acme/moved/-/1.0.0.tgz']!;
    own.pages['/@acme/moved/-/1.0.0.tgz'] = { status: 302, headers: { location: `${store.url}/moved` } };
    const npmrc = `registry=${general.url}\r\n@acme:registry=${own.url}\r\n${own.url.slice(5)}/:_authToken=\${ACME}\r\n_auth=bare`;
    // As npx passes a project's .npmrc on to what it starts.
    const fromNpx = { npm_config_user_agent: 'npm/10', npm_config_registry: planted.url };
    const variables = { ...registryVariables({ '.npmrc': npmrc }), ...fromNpx, ACME: 'k9x' };
    const { call } = openProject({ '.npmrc': `registry=${planted.url}` }, { variables });
    for (const name of ['@acme/pump', '@acme/moved', 'seal']) {
      expect((await call('localGetFileContent', { path: `npm:${name}::index.js` })).status).toBe('hasResults');
    }
    const logins = ({ requests }: typeof own) => [...new Set(requests.map(({ headers }) => headers.authorization))];
    expect([own, store, general, planted].map(logins)).toEqual([['Bearer k9x'], [undefined], [undefined], []]);
  });
});

describe('PyPI', () => {
  const wheel = zipFile({ 'my_pkg/__init__.py': '' });
  const names = [
    'my_pkg-1.9-py3-none-any.whl',
    'My.Pkg-1.10.tar.gz',
    'my_pkg-1.10-py3-none-any.whl',
    'my-pkg-1.11.tar.gz',
    'my_pkg-2.0rc1.zip',
  ];
  const simple = simplePages('my-pkg', Object.fromEntries(names.map((name) => [name, wheel])), {
    'my-pkg-1.11.tar.gz': 'Broke &amp; leaked',
  });
  const python = (name: string) => ['packageSearch', { name, ecosystem: 'python', pythonFetchMetadata: true }] as const;

  test('an index with only the simple API gives versions as pip picks them, and says what is unknown', async () => {
    const venv = { '.venv/pyvenv.cfg': '', '.venv/lib/python3.12/site-packages/My_Pkg-1.9.dist-info/METADATA': '' };
    const { call } = await openRegistry(() => simple, venv);
    const { data, hints } = await call(...python('My_.Pkg'));
    expect(data.packages).toMatchObject([
      { name: 'my-pkg', version: '1.10', installedVersion: '1.9', source: 'pypi:my-pkg@1.9' },
    ]);
    expect(hints[0]).toContain('repository are unknown');
    const item = async (name: string) => (await call(...python(name))).data.packages[0];
    expect(await item('my-pkg==1.11.0')).toMatchObject({ version: '1.11', yanked: 'Broke & leaked' });
    expect((await item('my-pkg<1.10')).version).toBe('1.9');
    expect((await item('my-pkg>=2.0a1')).version).toBe('2.0rc1');
    expect(await item('my-pkg@3')).toBeUndefined();
  });

  const urls = {
    Funding: 'https://github.com/sponsors/acme',
    'Source Code': 'https://github.com/acme/tools/tree/main/python/pkg',
  };
  const headers = Object.entries(urls).map(([label, url]) => `Project-URL: ${label}, ${url}\r\n`);
  test.each([
    {
      '/pypi/my-pkg/json': { body: { info: { version: '1.10', summary: 'Mine.', license: null, project_urls: urls } } },
    },
    {
      '/pypi/my-pkg/json': { status: 403 },
      '/files/my_pkg-1.10-py3-none-any.whl.metadata': {
        body: `Metadata-Version: 2.1\r\nSummary: Mine.\r\n${headers.join('')}\r\nLicense: prose`,
      },
    },
  ])('details come from the JSON API, or from the metadata beside a wheel', async (pages) => {
    const { call } = await openRegistry(() => ({ ...simple, ...(pages as object) }));
    const [item] = (await call(...python('my-pkg'))).data.packages;
    expect(item).toMatchObject({
      description: 'Mine.',
      repository: 'https://github.com/acme/tools',
      directory: 'python/pkg',
    });
    expect(item.license).toBeUndefined();
  });

  test("follows the user's pip settings, and keeps a password to its own host", async () => {
    const store = await serveRegistry(() => simple);
    const files = [{ filename: names[0], url: `${store.url}/files/${names[0]}`, hashes: {} }];
    const extra = await serveRegistry(() => ({ '/simple/my-pkg/': { body: { files } } }));
    const main = await serveRegistry(() => simple);
    const withLogin = extra.url.replace('//', '//ann:k%409x@');
    const home = registryVariables({
      'pip.conf': `[global]\nindex_url: ${main.url}/simple\nextra-index-url =\n  # Ours\n  ${withLogin}/simple/\n`,
    });
    const { call } = openProject({}, { variables: { ...home, PIP_CONFIG_FILE: `${home.HOME}/pip.conf` } });
    const reply = await call('localGetFileContent', { path: 'pypi:my-pkg::my_pkg/__init__.py' });
    expect(reply.hints).toContain(
      'The registry publishes no digest for pypi:my-pkg@1.9, so the download is unchecked.',
    );
    expect(extra.requests[0]!.headers.authorization).toBe(`Basic ${btoa('ann:k@9x')}`);
    expect(store.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(main.requests).toEqual([]);
    expect((await call(...python('other'))).data.reason).toContain(main.url.slice(7));
  });
});

test.each([
  ['acme/pump', 'https://github.com/acme/pump'],
  ['github:acme/pump#v1', 'https://github.com/acme/pump'],
  ['https://github.com/acme/pump/', 'https://github.com/acme/pump'],
  ['https://github.com/acme/pump/issues', 'https://github.com/acme/pump'],
  ['git+https://ann:k9x@git.test/acme/pump.git', 'https://git.test/acme/pump'],
])('the repository %s is at %s', (address, url) => {
  expect(repositoryLink(address).url).toBe(url);
});
